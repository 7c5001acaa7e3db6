package attachment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
)

// ownerPurpose keeps the tags of the gateway's owner apart from the object's own in status.writes.
const ownerPurpose = "gatewayOwner"

func (c routeChange) beginsMove() bool { return c.named && c.operation == disassociate }

// route binds a change to its call. current is the move that is under way, if there is one.
func (e *external) route(c routeChange, current move) action {
	a := action{
		Operation: string(c.operation),
		Request:   routeDigest(*e.id(), c.table),
		Summary:   c.String(),
		Send:      func(ctx context.Context, _ *memory) error { return explainWrite(e.sendRoute(ctx, c)) },
	}
	switch {
	case c.operation == createTags || c.operation == deleteTags:
		a.Purpose, a.Request = ownerPurpose, digest.Of(c.tags)
	case c.beginsMove():
		a.RecordIntent = func(m *memory) { m.Association.LeavingAt, m.Move = e.Now, move{From: c.table, To: c.joins, At: e.Now} }
	case c.operation == associate && current.open():
		// The request differs for each move, so that earlier ones do not delay it while the VPC is cut off.
		a.Request, a.Send = digest.Of(a.Request, current.At), e.endMove(c)
		if c.fallback {
			a.RecordIntent = func(m *memory) { m.Move.Fallback = c.table }
		}
	case c.named && (c.operation == enablePropagation || c.operation == disablePropagation):
		a.Purpose = c.table
	}
	if c.named && c.operation == enablePropagation {
		var before []string
		a.RecordIntent = func(m *memory) {
			before = m.Propagation.Enabled
			m.Propagation.enable(c.table, e.Now)
		}
		a.Send = func(ctx context.Context, m *memory) error {
			err := e.sendRoute(ctx, c)
			if err != nil && !awsclient.Ambiguous(err) {
				m.Propagation.Enabled = before
			}
			return explainWrite(err)
		}
	}
	return a
}

// endMove returns the call that associates the attachment during a move. It notes a refusal, so that the
// next reconcile tries another table.
func (e *external) endMove(c routeChange) func(context.Context, *memory) error {
	return func(ctx context.Context, m *memory) error {
		err := e.sendRoute(ctx, c)
		mayPass := awsclient.Transient(err) || notNow(err) && e.Now.Sub(m.Move.At) < deferralPatience
		if err != nil && !mayPass && !slices.Contains(m.Move.Refused, c.table) {
			m.Move.Refused = append(slices.Clone(m.Move.Refused), c.table)
		}
		return explainWrite(err)
	}
}

func (c routeChange) String() string {
	switch {
	case c.operation == createTags:
		return "as the gateway's owner, set the tags that are missing or differ: " + strings.Join(c.tags.Keys(), ", ")
	case c.operation == deleteTags:
		return "as the gateway's owner, remove the tags that are no longer in the spec: " + strings.Join(c.tags.Keys(), ", ")
	case c.fallback:
		return "associate the attachment with " + c.table + ", so that its move does not leave it in no route table"
	case c.operation == accept:
		return "accept the attachment as the gateway's owner"
	case !c.named:
		return "change the attachment's use of the default route table " + c.table + ", as AWS differs in " + c.field
	case c.operation == associate:
		return fmt.Sprintf("associate the attachment with %s, as %s asks", c.table, c.field)
	case c.operation == disassociate:
		return fmt.Sprintf("leave %s, to move to %s as %s asks", c.table, c.joins, c.field)
	case c.operation == enablePropagation:
		return fmt.Sprintf("propagate to %s, as %s asks", c.table, c.field)
	default:
		return fmt.Sprintf("stop propagating to %s, which %s has dropped", c.table, c.field)
	}
}

func (e *external) sendRoute(ctx context.Context, c routeChange) (err error) {
	client, id, table := e.SecondAWS.EC2, e.id(), &c.table
	switch c.operation {
	case createTags:
		err = e.setTags(ctx, client, c.tags.Set)
	case deleteTags:
		err = e.removeTags(ctx, client, c.tags.Remove)
	case accept:
		_, err = client.AcceptTransitGatewayVpcAttachment(ctx, &ec2.AcceptTransitGatewayVpcAttachmentInput{TransitGatewayAttachmentId: id})
	case associate:
		_, err = client.AssociateTransitGatewayRouteTable(ctx,
			&ec2.AssociateTransitGatewayRouteTableInput{TransitGatewayAttachmentId: id, TransitGatewayRouteTableId: table})
	case disassociate:
		if err = e.mayAssociate(ctx, c.joins); err == nil {
			_, err = client.DisassociateTransitGatewayRouteTable(ctx,
				&ec2.DisassociateTransitGatewayRouteTableInput{TransitGatewayAttachmentId: id, TransitGatewayRouteTableId: table})
		}
	case enablePropagation:
		_, err = client.EnableTransitGatewayRouteTablePropagation(ctx,
			&ec2.EnableTransitGatewayRouteTablePropagationInput{TransitGatewayAttachmentId: id, TransitGatewayRouteTableId: table})
	case disablePropagation:
		_, err = client.DisableTransitGatewayRouteTablePropagation(ctx,
			&ec2.DisableTransitGatewayRouteTablePropagationInput{TransitGatewayAttachmentId: id, TransitGatewayRouteTableId: table})
	}
	return err
}

// mayAssociate asks IAM before a move begins, which could otherwise never end.
func (e *external) mayAssociate(ctx context.Context, table string) error {
	if table == "" {
		return nil
	}
	_, err := e.SecondAWS.EC2.AssociateTransitGatewayRouteTable(ctx,
		&ec2.AssociateTransitGatewayRouteTableInput{TransitGatewayAttachmentId: e.id(), TransitGatewayRouteTableId: &table, DryRun: new(true)})
	if awsclient.Denied(err) || awsclient.Transient(err) {
		return err
	}
	return nil
}
