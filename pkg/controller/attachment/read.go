package attachment

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

const (
	codeNotFound  = "InvalidTransitGatewayAttachmentID.NotFound"
	codeMalformed = "InvalidTransitGatewayAttachmentID.Malformed"

	// EC2 takes fewer than 200 filter values in one call.
	maxFilterValues = 199
	pageSize        = 1000
)

func (e *external) Read(ctx context.Context, name identity.Name, _ memory) (identity.Resource, error) {
	id, current := name.ID, &e.Object.Status.AtProvider
	e.previous = previous{}
	if e.Poll.Shares() && current.ID == id {
		listed, ok, err := e.stateDigests.Get(ctx, e.Shared("", id, (*ec2v1alpha1.TransitGatewayVPCAttachment).GetObservedID), e.readStateDigests)
		if err != nil || ok && listed == stateDigest(current) {
			return liveResource(current), err
		}
	}

	// By ID, not by filter: only then does AWS say in words that there is none.
	found, err := describeAttachments(ctx, e.AWS.EC2, &ec2.DescribeTransitGatewayVpcAttachmentsInput{TransitGatewayAttachmentIds: []string{id}})
	switch code := awsclient.Code(err); {
	case code == codeNotFound || code == codeMalformed:
		return identity.Resource{}, nil
	case err != nil:
		return identity.Resource{}, err
	case len(found) != 1 || found[0].ID != id || found[0].State == "":
		return identity.Resource{}, lifecycle.Incomplete("DescribeTransitGatewayVpcAttachments")
	case dead(found[0].State):
		e.previous = previous{id: id, state: found[0].State}
		return identity.Resource{Presence: identity.Dead}, nil
	}

	observed := found[0]
	observed.ARN = e.arnOf(&observed)
	if current.ID == id {
		// These come from other calls, which are not made on every poll.
		observed.TransitGatewayDefaultRouteTableAssociation = current.TransitGatewayDefaultRouteTableAssociation
		observed.TransitGatewayDefaultRouteTablePropagation = current.TransitGatewayDefaultRouteTablePropagation
		observed.TransitGateway, observed.Association, observed.Propagations = current.TransitGateway, current.Association, current.Propagations
		observed.GatewayOwnerTags = current.GatewayOwnerTags
	}
	if err := e.addZones(ctx, &observed, current.Subnets); err != nil {
		return identity.Resource{Ready: e.readiness(&observed)}, err
	}
	*current = observed
	return liveResource(current), nil
}

// arnOf builds an attachment's ARN, which EC2 does not return.
func (e *external) arnOf(o *observation) string {
	return arn.ARN{Partition: e.AWS.Partition, Service: "ec2", Region: e.AWS.Region, AccountID: o.VPCOwnerID, Resource: "transit-gateway-attachment/" + o.ID}.String()
}

func liveResource(o *observation) identity.Resource {
	return identity.Resource{Presence: identity.Live, Tags: o.Tags, OwnerAccount: o.VPCOwnerID}
}

func (e *external) Ready() xpv2.Condition { return e.readiness(&e.Object.Status.AtProvider) }

func (e *external) readiness(have *observation) xpv2.Condition {
	return readiness(&e.Object.Spec.ForProvider, have, e.Object.GetCondition(xpv2.TypeReady))
}

func (e *external) Forget() {
	e.Object.Status.AtProvider, e.Object.Status.Move = observation{State: e.previous.state}, nil
}

// describeAttachments reads every page, since even an empty one can have another after it.
func describeAttachments(ctx context.Context, client *awsclient.EC2, in *ec2.DescribeTransitGatewayVpcAttachmentsInput) ([]observation, error) {
	var found []observation
	pages := ec2.NewDescribeTransitGatewayVpcAttachmentsPaginator(client, in)
	for page, err := range awsclient.Pages(ctx, pages, func(p *ec2.DescribeTransitGatewayVpcAttachmentsOutput) *string { return p.NextToken }) {
		if err != nil {
			return nil, err
		}
		for i := range page.TransitGatewayVpcAttachments {
			found = append(found, toObservation(&page.TransitGatewayVpcAttachments[i]))
		}
	}
	return found, nil
}

func describeBy(ctx context.Context, client *awsclient.EC2, name string, values ...string) ([]observation, error) {
	return describeAttachments(ctx, client, &ec2.DescribeTransitGatewayVpcAttachmentsInput{Filters: filter(name, values...), MaxResults: new(int32(pageSize))})
}

// describeEach returns a part of each attachment, by ID. It filters, because one unknown ID would fail
// a call by IDs.
func describeEach[V any](ctx context.Context, client *awsclient.EC2, ids []string, part func(*observation) V) (map[string]V, error) {
	parts := make(map[string]V, len(ids))
	for chunk := range slices.Chunk(ids, maxFilterValues) {
		found, err := describeBy(ctx, client, "transit-gateway-attachment-id", chunk...)
		if err != nil {
			return nil, err
		}
		for i := range found {
			parts[found[i].ID] = part(&found[i])
		}
	}
	return parts, nil
}

func (e *external) readStateDigests(ctx context.Context, ids []string) (map[string]string, error) {
	return describeEach(ctx, e.AWS.EC2, ids, stateDigest)
}

// addZones asks only about subnets that are new to status: a zone never changes.
func (e *external) addZones(ctx context.Context, o *observation, known []ec2v1alpha1.Subnet) error {
	var unknown []string
	for _, id := range o.SubnetIDs {
		if i := slices.IndexFunc(known, func(s ec2v1alpha1.Subnet) bool { return s.ID == id }); i >= 0 {
			o.Subnets = append(o.Subnets, known[i])
		} else if !meta.WasDeleted(e.Object) {
			unknown = append(unknown, id)
		}
	}
	described, err := e.describeSubnets(ctx, "subnet-id", unknown)
	if err != nil {
		return err
	}
	for _, s := range described {
		o.Subnets = append(o.Subnets, s.Subnet)
	}
	slices.SortFunc(o.Subnets, func(a, b ec2v1alpha1.Subnet) int { return cmp.Compare(a.ID, b.ID) })
	for _, s := range o.Subnets {
		o.AvailabilityZones = append(o.AvailabilityZones, s.AvailabilityZone)
	}
	slices.Sort(o.AvailabilityZones)
	o.AvailabilityZones = slices.Compact(o.AvailabilityZones)
	return nil
}

// describeSubnets makes no call for no values, which would list the whole region.
func (e *external) describeSubnets(ctx context.Context, name string, values []string) ([]subnet, error) {
	var found []subnet
	for chunk := range slices.Chunk(values, maxFilterValues) {
		in := &ec2.DescribeSubnetsInput{Filters: filter(name, chunk...), MaxResults: new(int32(pageSize))}
		pages := ec2.NewDescribeSubnetsPaginator(e.AWS.EC2, in)
		for page, err := range awsclient.Pages(ctx, pages, func(p *ec2.DescribeSubnetsOutput) *string { return p.NextToken }) {
			if err != nil {
				return nil, err
			}
			for i := range page.Subnets {
				found = append(found, toSubnet(&page.Subnets[i]))
			}
		}
	}
	slices.SortFunc(found, func(a, b subnet) int { return cmp.Compare(a.ID, b.ID) })
	return found, nil
}

// subnetsOf returns all subnets of a VPC.
func (e *external) subnetsOf(ctx context.Context, vpc string) ([]subnet, error) {
	if e.Poll.Shares() {
		if subnets, ok, err := e.vpcSubnets.Get(ctx, e.Shared("", vpc, selectedVPC), e.readVPCSubnets); ok || err != nil {
			return subnets, err
		}
	}
	return e.describeSubnets(ctx, "vpc-id", []string{vpc})
}

// selectedVPC returns the VPC among whose subnets an attachment selects by tags, or "".
func selectedVPC(a *ec2v1alpha1.TransitGatewayVPCAttachment) string {
	if a.Spec.ForProvider.SubnetTagSelector == nil {
		return ""
	}
	return a.Status.AtProvider.VPCID
}

func (e *external) readVPCSubnets(ctx context.Context, vpcs []string) (map[string][]subnet, error) {
	found, err := e.describeSubnets(ctx, "vpc-id", vpcs)
	byVPC := make(map[string][]subnet, len(vpcs))
	for _, s := range found {
		byVPC[s.vpc] = append(byVPC[s.vpc], s)
	}
	return byVPC, err
}

// Find looks among the VPC's attachments for one with the object's tag. Failing that, it returns
// the attachment to the spec's gateway if another object has or had that, so that the identity
// rule can hand it over or say whose it is. It notes the rest, since one may be in the way.
func (e *external) Find(ctx context.Context, s identity.Search, refs *lifecycle.References) (string, error) {
	var vpcs []string
	if s.Pending != nil {
		vpcs = append(vpcs, s.Pending.Target)
	}
	var vpc, gateway string
	if !meta.WasDeleted(e.Object) {
		vpc, gateway = e.resolveVPC(ctx, refs).Value(), e.resolveGateway(ctx, refs).Value()
	}
	if vpc != "" {
		vpcs = append(vpcs, vpc)
	}
	e.others = nil
	if len(vpcs) == 0 {
		return "", nil
	}

	found, err := describeBy(ctx, e.AWS.EC2, "vpc-id", slices.Compact(vpcs)...)
	if err != nil {
		return "", err
	}
	for i := range found {
		switch a := &found[i]; {
		case dead(a.State):
		case a.Tags[v1alpha1.TagKeyUID] == s.Owner:
			return a.ID, nil
		default:
			e.others = append(e.others, *a)
		}
	}
	for _, other := range e.others {
		if other.VPCID != vpc || other.TransitGatewayID != gateway || ending(other.State) {
			continue
		}
		if other.Tags[v1alpha1.TagKeyUID] != "" || s.Known(other.ID) {
			return other.ID, nil
		}
		if owned, err := s.OwnedHere(ctx, e.arnOf(&other)); owned || err != nil {
			return other.ID, err
		}
	}
	return "", nil
}
