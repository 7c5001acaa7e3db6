package attachment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient/batch"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// external gathers what plan needs, and binds its decisions to EC2's calls.
type external struct {
	reconcileInput

	stateDigests *batch.Reader[string]
	vpcSubnets   *batch.Reader[[]subnet]
	associations *batch.Reader[association]
	ownerTags    *batch.Reader[map[string]string]
	// gatewayReads has the gateways, and what propagates to each route table.
	gatewayReads *expiring.Cache

	// What Read and Find saw in place of the attachment.
	previous previous
	others   []observation
}

func (e *external) Plan(ctx context.Context, m identity.Memory[memory], refs *lifecycle.References) (lifecycle.Plan[memory], error) {
	want, have, err := e.gather(ctx, m.Kind, refs)
	if err != nil {
		return lifecycle.Plan[memory]{}, err
	}
	d := plan(want, have, m.Kind, e.Now)

	p := e.bind(want, &d)
	p.Fields = managedFields(want, have, d.memory, m.Managed)
	return p, nil
}

var _ lifecycle.Finisher[memory] = &external{}

func (e *external) PlanFinish(ctx context.Context, m identity.Memory[memory]) lifecycle.Plan[memory] {
	want := &desired{parameters: &parameters{}, account: e.AWS.Account.ID(ctx)}
	if owner := e.gatewayOwner(); owner != nil {
		want.GatewayOwner = &ec2v1alpha1.GatewayOwner{ProviderConfigRef: owner.ProviderConfigRef}
	}
	have := &observed{observation: &e.Object.Status.AtProvider}
	e.gatherRoutes(ctx, want, have, memory{Move: m.Kind.currentMove()})
	d := planFinish(want, have, m.Kind, e.Now)
	return e.bind(want, &d)
}

// bind turns a decision's requests into calls, and shows its move in status.
func (e *external) bind(want *desired, d *decision) lifecycle.Plan[memory] {
	p := lifecycle.Plan[memory]{Verdict: d.Verdict, Memory: d.memory}
	if d.create != nil {
		p.Creation = e.create(want, d.create)
	}
	for _, change := range d.routing {
		p.Actions = append(p.Actions, e.route(change, d.memory.Move))
	}
	if d.modify != nil {
		p.Actions = append(p.Actions, e.modify(d.modify))
	}
	e.showMove(d.memory.Move)
	return p
}

func (e *external) showMove(m move) {
	owner := e.gatewayOwner()
	if e.Object.Status.Move = nil; m.open() {
		e.Object.Status.Move = &ec2v1alpha1.Move{From: m.From, To: m.To}
		if owner != nil {
			e.Object.Status.Move.ProviderConfigRef = new(owner.ProviderConfigRef)
		}
	}
}

// gatewayOwner returns that of the spec, unless a move has begun with another config and has yet to end.
func (e *external) gatewayOwner() *ec2v1alpha1.GatewayOwner {
	owner, move := e.Object.Spec.ForProvider.GatewayOwner, e.Object.Status.Move
	if move != nil && move.ProviderConfigRef != nil && (owner == nil || owner.ProviderConfigRef != *move.ProviderConfigRef) {
		return &ec2v1alpha1.GatewayOwner{ProviderConfigRef: *move.ProviderConfigRef}
	}
	return owner
}

func (e *external) gather(ctx context.Context, m memory, refs *lifecycle.References) (*desired, *observed, error) {
	want := &desired{
		parameters: new(e.Object.Spec.ForProvider), vpc: e.resolveVPC(ctx, refs), account: e.AWS.Account.ID(ctx),
		uid: string(e.Object.UID), retryToken: e.RetryToken(), mayUpdate: e.Policies.ShouldUpdate(),
	}
	want.gateway, want.GatewayOwner = e.resolveGateway(ctx, refs), e.gatewayOwner()
	if owner := want.GatewayOwner; owner != nil && e.SecondAWS != nil {
		if want.ownTags = tags.Merge(e.AWS.DefaultTags, want.Tags); owner.Tags != nil {
			want.ownerTags = tags.Merge(e.SecondAWS.DefaultTags, *owner.Tags)
		}
	}

	have := &observed{observation: &e.Object.Status.AtProvider, previous: e.previous, others: e.others}
	err := e.selectSubnets(ctx, refs, want, have)
	e.resolveRouteTables(ctx, refs, want)
	if err == nil {
		e.gatherRoutes(ctx, want, have, m)
	}
	return want, have, err
}

func (e *external) gatherRoutes(ctx context.Context, want *desired, have *observed, m memory) {
	have.routes = e.readRoutes(ctx, want, m)
	if tables, needed := needsClearance(want, have, m); needed {
		have.routes.clearance = e.readClearance(ctx, tables)
	}
}

func (e *external) resolveVPC(ctx context.Context, refs *lifecycle.References) reference.Result {
	return refs.Resolve(ctx, vpcQuery(&e.Object.Spec.ForProvider, &e.Object.Status.AtProvider))
}

func (e *external) resolveGateway(ctx context.Context, refs *lifecycle.References) reference.Result {
	return refs.Resolve(ctx, gatewayQuery(&e.Object.Spec.ForProvider, &e.Object.Status.AtProvider))
}

func (e *external) resolveRouteTables(ctx context.Context, refs *lifecycle.References, want *desired) {
	current := &e.Object.Status.AtProvider
	want.association = refs.Resolve(ctx, reference.Single(reference.TransitGatewayRouteTable, "associationRouteTableId",
		want.AssociationRouteTableID, want.AssociationRouteTableIDRef, want.AssociationRouteTableIDSelector, associationOf(current).RouteTableID))

	query := reference.Query{
		Target: reference.TransitGatewayRouteTable, Many: true,
		IDField: "propagationRouteTableIds", RefField: "propagationRouteTableIdRefs", SelectorField: "propagationRouteTableIdSelector",
		IDs: want.PropagationRouteTableIDs, Refs: want.PropagationRouteTableIDRefs, Selector: want.PropagationRouteTableIDSelector,
		Live: propagatedTables(current), LiveMayHaveMore: true,
	}
	if want.propagation = refs.Resolve(ctx, query); want.propagation.Source == reference.Unset && query.IDs != nil {
		want.propagation = reference.Result{Source: reference.FromIDs, Field: query.IDField}
	}
}

// selectSubnets resolves the subnets, and looks up those that are not attached.
func (e *external) selectSubnets(ctx context.Context, refs *lifecycle.References, want *desired, have *observed) (err error) {
	query := subnetQuery(want.parameters, have.observation)
	want.subnets = refs.Resolve(ctx, query)

	if want.SubnetTagSelector == nil {
		unattached := slices.DeleteFunc(slices.Clone(want.subnets.Values), have.attached)
		have.candidates, err = e.describeSubnets(ctx, "subnet-id", unattached)
		return err
	}
	vpc := vpcOf(want, have)
	if vpc != "" {
		have.candidates, err = e.subnetsOf(ctx, vpc)
	}
	want.subnets = selectByTags(want.SubnetTagSelector.MatchTags, vpc, have.candidates, want.subnets)
	refs.Report(query.IDField, want.subnets)
	return err
}

func (e *external) PlanDeletion(identity.Memory[memory]) lifecycle.Plan[memory] {
	if verdict := planDeletion(&e.Object.Status.AtProvider); verdict.Busy {
		return lifecycle.Plan[memory]{Verdict: verdict}
	}
	return lifecycle.Plan[memory]{Actions: []action{{
		Operation:   operationDelete,
		Request:     deleteDigest(*e.id()),
		Summary:     "deletes the attachment, which cuts the VPC off from the gateway",
		Destructive: true,
		Deletes:     true,
		Send: func(ctx context.Context, _ *memory) error {
			_, err := e.AWS.EC2.DeleteTransitGatewayVpcAttachment(ctx, &ec2.DeleteTransitGatewayVpcAttachmentInput{TransitGatewayAttachmentId: e.id()})
			if awsclient.Code(err) == codeNotFound {
				return nil
			}
			return explainWrite(err)
		},
	}}}
}

func (e *external) id() *string { return new(e.Object.Status.AtProvider.ID) }

func (e *external) SetTags(ctx context.Context, set map[string]string) error {
	return e.setTags(ctx, e.AWS.EC2, set)
}

func (e *external) RemoveTags(ctx context.Context, keys []string) error {
	return e.removeTags(ctx, e.AWS.EC2, keys)
}

func (e *external) setTags(ctx context.Context, client *awsclient.EC2, set map[string]string) error {
	_, err := client.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{*e.id()}, Tags: toTags(set)})
	return err
}

// removeTags must get keys: without any, EC2 removes every tag.
func (e *external) removeTags(ctx context.Context, client *awsclient.EC2, keys []string) error {
	in := &ec2.DeleteTagsInput{Resources: []string{*e.id()}}
	for _, key := range keys {
		in.Tags = append(in.Tags, types.Tag{Key: &key})
	}
	_, err := client.DeleteTags(ctx, in)
	return err
}

// create has no token, and needs none: AWS refuses a second attachment of a VPC to a gateway.
func (e *external) create(want *desired, in *ec2.CreateTransitGatewayVpcAttachmentInput) *lifecycle.Creation {
	return &lifecycle.Creation{
		Operation:  "CreateTransitGatewayVpcAttachment",
		Request:    createDigest(in),
		Summary:    fmt.Sprintf("attaches %s to %s in %s, through %s", *in.VpcId, *in.TransitGatewayId, e.AWS.Region, strings.Join(in.SubnetIds, ", ")),
		Check:      func(ctx context.Context) error { return e.checkCreate(ctx, want) },
		Unique:     *in.VpcId + "/" + *in.TransitGatewayId,
		Target:     *in.VpcId,
		Repeatable: true,
		Send: func(ctx context.Context, _ string, set map[string]string) (string, error) {
			in.TagSpecifications = []types.TagSpecification{{ResourceType: types.ResourceTypeTransitGatewayAttachment, Tags: toTags(set)}}
			out, err := e.AWS.EC2.CreateTransitGatewayVpcAttachment(ctx, in)
			if err != nil || out.TransitGatewayVpcAttachment == nil {
				return "", explainCreate(err, in)
			}
			return toObservation(out.TransitGatewayVpcAttachment).ID, nil
		},
	}
}

func (e *external) modify(m *modification) action {
	in := &ec2.ModifyTransitGatewayVpcAttachmentInput{
		TransitGatewayAttachmentId: e.id(),
		AddSubnetIds:               m.add,
		RemoveSubnetIds:            m.remove,
		Options:                    (*types.ModifyTransitGatewayVpcAttachmentRequestOptions)(toOptions(m.options)),
	}
	return action{
		Operation:    "ModifyTransitGatewayVpcAttachment",
		Request:      modifyDigest(*e.id(), m),
		Summary:      m.String(),
		Destructive:  m.destructive(),
		RecordIntent: func(kept *memory) { kept.Guard = m.intent },
		Send: func(ctx context.Context, _ *memory) error {
			_, err := e.AWS.EC2.ModifyTransitGatewayVpcAttachment(ctx, in)
			return explainModify(err, m)
		},
	}
}
