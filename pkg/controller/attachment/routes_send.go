package attachment

import (
	"context"
	"slices"
	"time"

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
		Operation:   string(c.operation),
		Request:     routeDigest(*e.id(), c.table),
		Summary:     c.String(),
		Destructive: c.destructive(),
		Send:        func(ctx context.Context, _ *memory) error { return explainWrite(e.sendRoute(ctx, c)) },
	}
	switch {
	case c.operation == createTags || c.operation == deleteTags:
		a.Purpose, a.Request = ownerPurpose, digest.Of(c.tags)
	case c.beginsMove():
		a.RecordIntent = func(m *memory) { m.Association.LeavingAt, m.Move = e.Now, move{From: c.table, To: c.joins, At: e.Now} }
		a.Send = e.beginMove(c, current)
	case c.operation == associate && current.open():
		// The request differs for each move, so that earlier ones do not delay it while the VPC is cut off.
		a.Purpose, a.Request, a.Send = c.table, digest.Of(a.Request, current.At), e.endMove(c)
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

// beginMove returns the call that leaves the old table. If AWS surely has not taken it, no move has begun.
func (e *external) beginMove(c routeChange, before move) func(context.Context, *memory) error {
	return func(ctx context.Context, m *memory) error {
		err := e.sendRoute(ctx, c)
		if err != nil && !awsclient.Ambiguous(err) && !notNow(err) && !before.open() {
			m.Association.LeavingAt, m.Move = time.Time{}, move{}
		}
		e.showMove(m.Move)
		return explainWrite(err)
	}
}

// endMove returns the call that associates the attachment during a move. It notes a refusal, so that the
// next reconcile tries another table.
func (e *external) endMove(c routeChange) func(context.Context, *memory) error {
	return func(ctx context.Context, m *memory) error {
		err := e.sendRoute(ctx, c)
		mayPass := awsclient.Transient(err) || notNow(err) && e.Now.Sub(m.Move.At) < deferralPatience
		if err != nil && !mayPass {
			m.Move.Refused = append(slices.DeleteFunc(slices.Clone(m.Move.Refused), func(table string) bool { return table == c.table }), c.table)
		}
		return explainWrite(err)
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
	return e.asOwner(err)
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
