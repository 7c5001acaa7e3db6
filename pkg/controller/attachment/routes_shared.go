package attachment

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
)

// sharedPolls is for how many polls the read of a gateway or a route table serves all its attachments.
const sharedPolls = 10

// confirmRoutes reports whether reads that many attachments share agree with status.
func (e *external) confirmRoutes(ctx context.Context, want *desired, caller string) (bool, error) {
	current := &e.Object.Status.AtProvider
	if !e.Poll.Shares() {
		return false, nil
	}
	listed, ok, err := e.associations.Get(ctx, e.Shared("", current.ID, routedID), e.readAssociations)
	if err != nil || !ok || listed != associationOf(current) {
		return false, err
	}

	shown := *current.TransitGateway
	g, err := sharedRead(e, current.TransitGatewayID, func() (gateway, error) { return e.describeGateway(ctx) })
	if err != nil {
		return false, err
	}
	if g.OwnerID = cmp.Or(g.OwnerID, shown.OwnerID); g != shown {
		// The shared answer may be the old one, and costs only one call to replace.
		e.gatewayReads.Forget(e.sharedKey(current.TransitGatewayID))
		return false, nil
	}
	if shown.OwnerID != caller || !managesPropagations(want.parameters) {
		return true, nil
	}

	tables := slices.Concat(want.propagation.Values, propagatedTables(current))
	if (want.TransitGatewayDefaultRouteTablePropagation != nil || shown.DefaultRouteTablePropagation == enable) && shown.PropagationDefaultRouteTableID != "" {
		tables = append(tables, shown.PropagationDefaultRouteTableID)
	}
	for _, table := range slices.Compact(slices.Sorted(slices.Values(tables))) {
		// A table's answer lists all its attachments. So it is kept even if it is too old for this
		// attachment, which then reads its own propagations until the answer expires.
		states, err := sharedRead(e, table, func() (map[string]string, error) { return e.propagationsTo(ctx, table) })
		switch {
		case err != nil:
			return false, err
		case states == nil && e.Poll.Tenth:
			// The table cannot be read, so each attachment is read at its own tenth poll.
			return false, nil
		case states != nil && states[current.ID] != propagationState(current, table):
			return false, nil
		}
	}
	return true, nil
}

// routedID returns an attachment's ID if its route tables are read, or "".
func routedID(a *ec2v1alpha1.TransitGatewayVPCAttachment) string {
	if a.Status.AtProvider.TransitGateway == nil {
		return ""
	}
	return a.Status.AtProvider.ID
}

// sharedRead reads a gateway or a route table once for all attachments that have the same
// credentials and poll interval.
func sharedRead[V any](e *external, id string, read func() (V, error)) (V, error) {
	value, err := expiring.Get(e.gatewayReads, e.sharedKey(id), sharedPolls*e.Poll.Interval, read)
	return value, e.asOwner(err)
}

func (e *external) sharedKey(id string) string { return digest.Of(e.SecondAWS.ID, id, e.Poll.Interval) }

func (e *external) readAssociations(ctx context.Context, ids []string) (map[string]association, error) {
	associations := make(map[string]association, len(ids))
	for chunk := range slices.Chunk(ids, maxFilterValues) {
		found, err := e.describeAssociations(ctx, &ec2.DescribeTransitGatewayAttachmentsInput{
			Filters: filter("transit-gateway-attachment-id", chunk...), MaxResults: new(int32(pageSize)),
		})
		if err != nil {
			return nil, err
		}
		for i := range found {
			associations[aws.ToString(found[i].TransitGatewayAttachmentId)] = toAssociation(found[i].Association)
		}
	}
	return associations, nil
}

// propagationsTo returns the state of each attachment that propagates to a table, or nil
// if AWS refuses to say.
func (e *external) propagationsTo(ctx context.Context, table string) (map[string]string, error) {
	states := map[string]string{}
	in := &ec2.GetTransitGatewayRouteTablePropagationsInput{TransitGatewayRouteTableId: &table, MaxResults: new(int32(pageSize))}
	pages := ec2.NewGetTransitGatewayRouteTablePropagationsPaginator(e.SecondAWS.EC2, in)
	for page, err := range awsclient.Pages(ctx, pages, func(p *ec2.GetTransitGatewayRouteTablePropagationsOutput) *string { return p.NextToken }) {
		if awsclient.Transient(err) {
			return nil, err
		}
		if err != nil {
			return nil, nil //nolint:nilnil // A refusal is an answer, and worth keeping.
		}
		for _, p := range page.TransitGatewayRouteTablePropagations {
			states[aws.ToString(p.TransitGatewayAttachmentId)] = toPropagationState(p.State)
		}
	}
	return states, nil
}

// readOwnerTags reads the tags that the gateway's owner sees. A routine poll shares that read.
func (e *external) readOwnerTags(ctx context.Context) error {
	current := &e.Object.Status.AtProvider
	if e.Poll.Shares() {
		listed, ok, err := e.ownerTags.Get(ctx, e.Shared(e.SecondAWS.ID, current.ID, e.taggedID), e.listOwnerTags)
		if err != nil || ok && maps.Equal(listed, current.GatewayOwnerTags) {
			return err
		}
	}
	view, err := e.ownersView(ctx)
	if view != nil {
		current.GatewayOwnerTags = view.Tags
	}
	return err
}

// taggedID returns an attachment's ID if it has gatewayOwner.tags under the same config as this one, or "".
func (e *external) taggedID(a *ec2v1alpha1.TransitGatewayVPCAttachment) string {
	if owner := a.Spec.ForProvider.GatewayOwner; owner == nil || owner.Tags == nil || owner.ProviderConfigRef != e.gatewayOwner().ProviderConfigRef {
		return ""
	}
	return a.Status.AtProvider.ID
}

func (e *external) listOwnerTags(ctx context.Context, ids []string) (map[string]map[string]string, error) {
	return describeEach(ctx, e.SecondAWS.EC2, ids, func(o *observation) map[string]string { return o.Tags })
}
