package attachment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// readRoutes brings the gateway and the route tables in status up to date. A failure is a
// finding, as it must not keep the subnets from being changed.
func (e *external) readRoutes(ctx context.Context, want *desired, m memory) *routes {
	current := &e.Object.Status.AtProvider
	current.TransitGatewayDefaultRouteTableAssociation, current.TransitGatewayDefaultRouteTablePropagation = nil, nil
	early := namesTables(want.parameters) || awaitsAcceptance(want.parameters, current) || m.currentMove().open()
	tagged := tagsAsOwner(want.parameters, m)
	if !tagged {
		current.GatewayOwnerTags = nil
	}
	if current.ID == "" || !early && !tagged && !managesTables(want.parameters) {
		current.TransitGateway, current.Association, current.Propagations = nil, nil, nil
		return nil
	}
	available := current.State == stateAvailable
	if !available && !early && current.TransitGateway == nil {
		return nil
	}

	r := &routes{}
	var err error
	switch r.caller, err = e.caller(ctx, want); {
	case !available && !early:
	case err == nil:
		if err = e.refreshRoutes(ctx, want, r.caller); err == nil && tagged && available {
			err = e.asOwner(e.readOwnerTags(ctx))
		}
	default:
		// Ready still follows what the spoke can see. The owner's failure is the one to tell.
		_, _ = e.readAssociation(ctx)
	}
	if err != nil {
		// Without a gateway in status, the next reconcile reads all again.
		current.TransitGateway, r.failure = nil, routeFailure(err, current)
		return r
	}
	have := &observed{observation: current, routes: r}
	current.TransitGatewayDefaultRouteTableAssociation = defaultAssociation(have).shown(want.TransitGatewayDefaultRouteTableAssociation)
	current.TransitGatewayDefaultRouteTablePropagation = defaultPropagation(have).shown(want.TransitGatewayDefaultRouteTablePropagation)
	return r
}

// caller returns the account that makes the route table calls.
func (e *external) caller(ctx context.Context, want *desired) (string, error) {
	switch {
	case want.GatewayOwner == nil:
		// Where STS is out of reach, that is the likeliest.
		return cmp.Or(want.account, e.Object.Status.AtProvider.VPCOwnerID), nil
	case e.SecondHold != nil:
		return "", e.SecondHold
	}
	if account := e.SecondAWS.Account.ID(ctx); account != "" {
		return account, nil
	}
	// If the credentials are at fault, a call says how.
	if _, err := e.describeGateway(ctx); err != nil {
		return "", e.asOwner(err)
	}
	return "", outcome.Failuref(v1alpha1.ReasonAWSUnavailable, "STS has not confirmed the account of the credentials in gatewayOwner, so the provider does not use them; let the provider reach STS")
}

// asOwner says which of two configs a call has failed under.
func (e *external) asOwner(err error) error {
	if err == nil || e.gatewayOwner() == nil {
		return err
	}
	return fmt.Errorf("with the config in gatewayOwner: %w", err)
}

func routeFailure(err error, have *observation) *outcome.Hold {
	if awsclient.Code(err) == codeNotFound {
		err = lifecycle.WaitFor("the gateway's side to show "+have.ID, err)
	}
	hold := lifecycle.HoldFor(err)
	if hold != nil && hold.Reason != v1alpha1.ReasonAWSRefused {
		return hold
	}
	if have.State == statePendingAcceptance {
		return outcome.Failuref(ec2v1alpha1.ReasonAcceptanceBlocked, "%v; fix that, or remove the fields that need it", awsclient.Clean(err))
	}
	return outcome.Failuref(ec2v1alpha1.ReasonRouteTableBlocked, "%v; fix that, or remove the route table fields", awsclient.Clean(err))
}

func (e *external) refreshRoutes(ctx context.Context, want *desired, caller string) error {
	current := &e.Object.Status.AtProvider
	if e.Poll.Routine && current.TransitGateway != nil {
		if current.State != stateAvailable {
			return nil
		}
		if confirmed, err := e.confirmRoutes(ctx, want, caller); confirmed || err != nil {
			return err
		}
	}

	owner, err := e.readAssociation(ctx)
	if err != nil {
		return err
	}
	g, err := e.describeGateway(ctx)
	if err != nil {
		return e.asOwner(err)
	}
	g.OwnerID = cmp.Or(g.OwnerID, owner)
	current.TransitGateway = &g

	switch {
	case g.OwnerID != caller || !managesPropagations(want.parameters):
		current.Propagations = nil
	case carriesTraffic(current.State):
		return e.asOwner(e.readPropagations(ctx))
	}
	return nil
}

// readAssociation also returns the gateway's owner. The spoke sees both, even of a gateway
// that is no longer shared.
func (e *external) readAssociation(ctx context.Context) (owner string, _ error) {
	current := &e.Object.Status.AtProvider
	found, err := e.describeAssociations(ctx, &ec2.DescribeTransitGatewayAttachmentsInput{TransitGatewayAttachmentIds: []string{current.ID}})
	if err != nil {
		return "", err
	}
	if len(found) != 1 {
		return "", lifecycle.Incomplete("DescribeTransitGatewayAttachments")
	}
	if current.Association = new(toAssociation(found[0].Association)); *current.Association == (association{}) {
		current.Association = nil
	}
	return aws.ToString(found[0].TransitGatewayOwnerId), nil
}

func (e *external) describeAssociations(ctx context.Context, in *ec2.DescribeTransitGatewayAttachmentsInput) ([]types.TransitGatewayAttachment, error) {
	var found []types.TransitGatewayAttachment
	pages := ec2.NewDescribeTransitGatewayAttachmentsPaginator(e.AWS.EC2, in)
	for page, err := range awsclient.Pages(ctx, pages, func(p *ec2.DescribeTransitGatewayAttachmentsOutput) *string { return p.NextToken }) {
		if err != nil {
			return nil, err
		}
		found = append(found, page.TransitGatewayAttachments...)
	}
	return found, nil
}

// describeGateway returns the zero value for a gateway that the caller cannot see.
func (e *external) describeGateway(ctx context.Context) (gateway, error) {
	return describeGateway(ctx, e.SecondAWS.EC2, e.Object.Status.AtProvider.TransitGatewayID)
}

func describeGateway(ctx context.Context, client *awsclient.EC2, id string) (gateway, error) {
	pages := ec2.NewDescribeTransitGatewaysPaginator(client, &ec2.DescribeTransitGatewaysInput{TransitGatewayIds: []string{id}})
	for page, err := range awsclient.Pages(ctx, pages, func(p *ec2.DescribeTransitGatewaysOutput) *string { return p.NextToken }) {
		switch {
		case awsclient.Code(err) == codeGatewayNotFound:
			return gateway{}, nil
		case err != nil:
			return gateway{}, err
		case len(page.TransitGateways) > 0 && page.TransitGateways[0].Options != nil:
			return toGateway(&page.TransitGateways[0]), nil
		}
	}
	return gateway{}, lifecycle.Incomplete("DescribeTransitGateways")
}

func (e *external) readPropagations(ctx context.Context) error {
	var found []ec2v1alpha1.Propagation
	pages := ec2.NewGetTransitGatewayAttachmentPropagationsPaginator(e.SecondAWS.EC2, &ec2.GetTransitGatewayAttachmentPropagationsInput{TransitGatewayAttachmentId: e.id()})
	for page, err := range awsclient.Pages(ctx, pages, func(p *ec2.GetTransitGatewayAttachmentPropagationsOutput) *string { return p.NextToken }) {
		if err != nil {
			return err
		}
		for _, p := range page.TransitGatewayAttachmentPropagations {
			if state := toPropagationState(p.State); state != "" {
				found = append(found, ec2v1alpha1.Propagation{RouteTableID: aws.ToString(p.TransitGatewayRouteTableId), State: state})
			}
		}
	}
	slices.SortFunc(found, func(a, b ec2v1alpha1.Propagation) int { return cmp.Compare(a.RouteTableID, b.RouteTableID) })
	e.Object.Status.AtProvider.Propagations = found
	return nil
}

func (e *external) readClearance(ctx context.Context, tables []string) *clearance {
	c := &clearance{}
	var err error
	if e.gatewayOwner() != nil {
		c.ownersView, err = e.ownersView(ctx)
	}
	if err == nil {
		c.tables, err = e.describeRouteTables(ctx, tables)
	}
	if err != nil {
		c.failure = routeFailure(e.asOwner(err), &e.Object.Status.AtProvider)
	}
	return c
}

// ownersView returns nil for an attachment that AWS does not show the owner yet.
func (e *external) ownersView(ctx context.Context) (*observation, error) {
	found, err := describeAttachments(ctx, e.SecondAWS.EC2, &ec2.DescribeTransitGatewayVpcAttachmentsInput{TransitGatewayAttachmentIds: []string{*e.id()}})
	if i := slices.IndexFunc(found, func(o observation) bool { return o.ID == *e.id() }); i >= 0 {
		return &found[i], nil
	}
	if awsclient.Code(err) == codeNotFound {
		err = nil
	}
	return nil, err
}

// describeRouteTables filters, because one unknown ID would fail a call by IDs.
func (e *external) describeRouteTables(ctx context.Context, ids []string) (map[string]routeTable, error) {
	tables := map[string]routeTable{}
	for chunk := range slices.Chunk(ids, maxFilterValues) {
		in := &ec2.DescribeTransitGatewayRouteTablesInput{Filters: filter("transit-gateway-route-table-id", chunk...)}
		pages := ec2.NewDescribeTransitGatewayRouteTablesPaginator(e.SecondAWS.EC2, in)
		for page, err := range awsclient.Pages(ctx, pages, func(p *ec2.DescribeTransitGatewayRouteTablesOutput) *string { return p.NextToken }) {
			if err != nil {
				return nil, err
			}
			for _, t := range page.TransitGatewayRouteTables {
				tables[aws.ToString(t.TransitGatewayRouteTableId)] = routeTable{gateway: aws.ToString(t.TransitGatewayId), state: string(t.State)}
			}
		}
	}
	return tables, nil
}
