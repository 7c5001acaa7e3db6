package awssim_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

const (
	noAttachment = "InvalidTransitGatewayAttachmentID.NotFound"
	duplicate    = "DuplicateTransitGatewayAttachment"
	sameZone     = "DuplicateSubnetsInSameZone"
	wrongState   = "IncorrectState"

	vpc, subnetA, subnetA2, subnetB, foreignSubnet = "vpc-00000001", "subnet-000000a1", "subnet-000000a2", "subnet-000000b1", "subnet-000000ff"
)

type network struct {
	*world
	gateway awssim.Gateway
}

func newNetwork(t *testing.T, b awssim.EC2Behavior) *network {
	t.Helper()
	w := newWorld(t, awssim.Behavior{EC2: b})
	w.here.AddSubnet(awssim.Subnet{ID: subnetA, VPCID: vpc, Zone: "us-east-1a"})
	w.here.AddSubnet(awssim.Subnet{ID: subnetA2, VPCID: vpc, Zone: "us-east-1a"})
	w.here.AddSubnet(awssim.Subnet{ID: subnetB, VPCID: vpc, Zone: "us-east-1b"})
	w.here.AddSubnet(awssim.Subnet{ID: foreignSubnet, Zone: "us-east-1c"})
	return &network{w, w.here.AddGateway(awssim.Gateway{})}
}

func filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

func (n *network) attach(subnets ...string) (string, error) {
	out, err := n.ec2.CreateTransitGatewayVpcAttachment(n.ctx, &ec2.CreateTransitGatewayVpcAttachmentInput{
		TransitGatewayId: &n.gateway.ID, VpcId: new(vpc), SubnetIds: subnets,
		TagSpecifications: []types.TagSpecification{{ResourceType: "transit-gateway-attachment", Tags: []types.Tag{{Key: new("k"), Value: new("<v>")}}}},
	})
	if err != nil {
		return "", err
	}
	return *out.TransitGatewayVpcAttachment.TransitGatewayAttachmentId, nil
}

func (n *network) attached() string {
	return must(n.here.AddAttachment(awssim.Attachment{GatewayID: n.gateway.ID, SubnetIDs: []string{subnetA}})).ID
}

func (n *network) describe(ids ...string) (*ec2.DescribeTransitGatewayVpcAttachmentsOutput, error) {
	return n.ec2.DescribeTransitGatewayVpcAttachments(n.ctx, &ec2.DescribeTransitGatewayVpcAttachmentsInput{TransitGatewayAttachmentIds: ids})
}

func (n *network) attachment(id string) types.TransitGatewayVpcAttachment {
	return must(n.describe(id)).TransitGatewayVpcAttachments[0]
}

func (n *network) state(id string) func() string {
	return func() string {
		out, err := n.describe(id)
		if err != nil {
			return code(out, err)
		}
		return string(out.TransitGatewayVpcAttachments[0].State)
	}
}

func (n *network) modify(id string, add, remove []string) string {
	return code(n.ec2.ModifyTransitGatewayVpcAttachment(n.ctx, &ec2.ModifyTransitGatewayVpcAttachmentInput{
		TransitGatewayAttachmentId: &id, AddSubnetIds: add, RemoveSubnetIds: remove,
	}))
}

func (n *network) detach(id string) string {
	return code(n.ec2.DeleteTransitGatewayVpcAttachment(n.ctx, &ec2.DeleteTransitGatewayVpcAttachmentInput{TransitGatewayAttachmentId: &id}))
}

func TestAttachmentLife(t *testing.T) {
	n := newNetwork(t, awssim.EC2Behavior{})
	n.equal("two in one zone", sameZone, code(n.attach(subnetA, subnetA2)))
	id := must(n.attach(subnetA))
	n.equal("again", duplicate, code(n.attach(subnetB)))
	n.equal("modify and delete while pending", []string{wrongState, wrongState}, []string{n.modify(id, []string{subnetB}, nil), n.detach(id)})
	n.sees("created", n.state(id), noAttachment, "pending", "available")

	must(n.ec2.ModifyTransitGatewayVpcAttachment(n.ctx, &ec2.ModifyTransitGatewayVpcAttachmentInput{
		TransitGatewayAttachmentId: &id, AddSubnetIds: []string{subnetA2}, RemoveSubnetIds: []string{subnetA},
		Options: &types.ModifyTransitGatewayVpcAttachmentRequestOptions{DnsSupport: "disable"},
	}))
	n.equal("subnets while modifying", 2, len(n.attachment(id).SubnetIds))
	a := n.attachment(id)
	n.equal("modified", []any{[]string{subnetA2}, types.DnsSupportValueDisable, types.SecurityGroupReferencingSupportValueEnable, "<v>", n.now()},
		[]any{a.SubnetIds, a.Options.DnsSupport, a.Options.SecurityGroupReferencingSupport, *a.Tags[0].Value, *a.CreationTime})

	n.equal("delete", "", n.detach(id))
	n.equal("create while deleting", duplicate, code(n.attach(subnetB)))
	n.sees("deleted", n.state(id), "deleting", "deleted", "deleted")
	n.equal("create beside a deleted one", "", code(n.attach(subnetB)))
	n.wait(2 * time.Hour)
	n.sees("later", n.state(id), noAttachment)
	n.sees("a name for an ID", n.state("spoke"), "InvalidTransitGatewayAttachmentID.Malformed")
}

func TestRefusedModify(t *testing.T) {
	n := newNetwork(t, awssim.EC2Behavior{RefuseSameZoneSwap: true})
	id := n.attached()
	cases := []struct {
		reason, want string
		add, remove  []string
	}{
		{"A zone has one subnet.", sameZone, []string{subnetA2}, nil},
		{"The switch refuses a swap.", sameZone, []string{subnetA2}, []string{subnetA}},
		{"One subnet must stay.", "InsufficientSubnetsException", nil, []string{subnetA}},
		{"Removing is not idempotent.", "InvalidSubnetID.NotFound", nil, []string{subnetB}},
		{"Another VPC's subnet is not found.", "InvalidSubnetID.NotFound", []string{foreignSubnet}, nil},
	}
	for _, tc := range cases {
		n.equal(tc.reason, tc.want, n.modify(id, tc.add, tc.remove))
	}
	n.equal("subnets", []string{subnetA}, n.attachment(id).SubnetIds)
}

func TestAttachmentFailures(t *testing.T) {
	n := newNetwork(t, awssim.EC2Behavior{LateState: true})
	n.here.FailNextAttachments(vpc, 1)
	id := must(n.attach(subnetA))
	n.sees("failed", n.state(id), noAttachment, "pending", "failing", "failed")
	n.equal("delete", wrongState, n.detach(id))

	id = n.attached()
	n.ok(n.here.RollBackNextModifies(id, 1))
	n.modify(id, []string{subnetB}, nil)
	n.sees("rolled back", n.state(id), "available", "modifying", "rollingBack", "available")
	n.equal("subnets", []string{subnetA}, n.attachment(id).SubnetIds)
}

func TestSharedGateway(t *testing.T) {
	n := newNetwork(t, awssim.EC2Behavior{})
	owner := n.In(otherAccount, region)
	n.gateway = owner.AddGateway(awssim.Gateway{Tags: map[string]string{"k": "v"}})
	n.equal("not shared", "InvalidTransitGatewayID.NotFound", code(n.attach(subnetA)))
	n.ok(owner.EditGateway(n.gateway.ID, func(g *awssim.Gateway) { g.SharedWith = []string{awssim.Account} }))
	g := must(n.ec2.DescribeTransitGateways(n.ctx, &ec2.DescribeTransitGatewaysInput{TransitGatewayIds: []string{n.gateway.ID}})).TransitGateways[0]
	n.equal("owner, tags and table", []any{otherAccount, 0, n.gateway.DefaultRouteTable}, []any{*g.OwnerId, len(g.Tags), *g.Options.AssociationDefaultRouteTableId})

	id := must(n.attach(subnetA))
	n.sees("waiting", n.state(id), noAttachment, "pendingAcceptance", "pendingAcceptance")
	n.ok(n.here.RejectAttachment(id))
	n.sees("rejected", n.state(id), "rejecting", "rejected")
	id = must(n.attach(subnetA))
	n.ok(n.here.AcceptAttachment(id))
	n.sees("accepted", n.state(id), noAttachment, "pending", "available")
	n.equal("the owner's route table", "InvalidRouteTableID.NotFound", code(n.ec2.DisassociateTransitGatewayRouteTable(n.ctx,
		&ec2.DisassociateTransitGatewayRouteTableInput{TransitGatewayAttachmentId: &id, TransitGatewayRouteTableId: &n.gateway.DefaultRouteTable})))
}

func TestRouteTables(t *testing.T) {
	n := newNetwork(t, awssim.EC2Behavior{})
	id, table := new(n.attached()), &n.gateway.DefaultRouteTable
	association := func() string {
		out := must(n.ec2.DescribeTransitGatewayAttachments(n.ctx, &ec2.DescribeTransitGatewayAttachmentsInput{Filters: filter("transit-gateway-attachment-id", *id)}))
		if a := out.TransitGatewayAttachments[0].Association; a != nil {
			return string(a.State)
		}
		return "none"
	}
	associate := func() string {
		return code(n.ec2.AssociateTransitGatewayRouteTable(n.ctx, &ec2.AssociateTransitGatewayRouteTableInput{TransitGatewayAttachmentId: id, TransitGatewayRouteTableId: table}))
	}
	n.sees("a second association", associate, "Resource.AlreadyAssociated")
	must(n.ec2.DisassociateTransitGatewayRouteTable(n.ctx, &ec2.DisassociateTransitGatewayRouteTableInput{TransitGatewayAttachmentId: id, TransitGatewayRouteTableId: table}))
	n.sees("disassociated", association, "disassociating", "none")
	n.sees("associate", associate, "")
	n.sees("associated", association, "associating", "associated")

	propagations := func() int {
		return len(must(n.ec2.GetTransitGatewayAttachmentPropagations(n.ctx, &ec2.GetTransitGatewayAttachmentPropagationsInput{TransitGatewayAttachmentId: id})).TransitGatewayAttachmentPropagations)
	}
	must(n.ec2.DisableTransitGatewayRouteTablePropagation(n.ctx, &ec2.DisableTransitGatewayRouteTablePropagationInput{TransitGatewayAttachmentId: id, TransitGatewayRouteTableId: table}))
	n.equal("disabled", 0, propagations())
	must(n.ec2.EnableTransitGatewayRouteTablePropagation(n.ctx, &ec2.EnableTransitGatewayRouteTablePropagationInput{TransitGatewayAttachmentId: id, TransitGatewayRouteTableId: table}))
	n.equal("enabled", 1, propagations())
}

func TestAttachmentTags(t *testing.T) {
	n := newNetwork(t, awssim.EC2Behavior{})
	ids := []string{n.attached()}
	tags := func() []string {
		return each(n.attachment(ids[0]).Tags, func(t types.Tag) string { return *t.Key + "=" + *t.Value })
	}
	must(n.ec2.CreateTags(n.ctx, &ec2.CreateTagsInput{Resources: ids, Tags: []types.Tag{{Key: new("a"), Value: new("1")}, {Key: new("b"), Value: new("2")}, {Key: new("c")}}}))
	must(n.ec2.DeleteTags(n.ctx, &ec2.DeleteTagsInput{Resources: ids, Tags: []types.Tag{{Key: new("a"), Value: new("")}, {Key: new("b")}}}))
	n.equal("an empty value matches only an empty value", []string{"a=1", "c="}, tags())
	must(n.ec2.DeleteTags(n.ctx, &ec2.DeleteTagsInput{Resources: ids}))
	n.equal("no list deletes all", []string{}, tags())
}

func TestDescribeSubnets(t *testing.T) {
	n := newNetwork(t, awssim.EC2Behavior{})
	cases := []struct {
		reason  string
		filters []types.Filter
		want    []string
	}{
		{"By VPC.", filter("vpc-id", vpc), []string{"use1-az1", "use1-az1", "use1-az2"}},
		{"An unknown ID just does not match.", filter("subnet-id", foreignSubnet, "subnet-00000000"), []string{"use1-az3"}},
	}
	for _, tc := range cases {
		out := must(n.ec2.DescribeSubnets(n.ctx, &ec2.DescribeSubnetsInput{Filters: tc.filters}))
		n.equal(tc.reason, tc.want, each(out.Subnets, func(s types.Subnet) string { return *s.AvailabilityZoneId }))
	}
	for want, in := range map[string]*ec2.DescribeSubnetsInput{
		"InvalidSubnetID.NotFound":    {SubnetIds: []string{subnetA, "subnet-00000000"}},
		"InvalidParameterCombination": {SubnetIds: []string{subnetA}, MaxResults: new(int32(5))},
		"InvalidParameterValue":       {MaxResults: new(int32(4))},
		awssim.CodeUnmodelled:         {Filters: filter("vpc-id", "vpc-*")},
		"InvalidPaginationToken":      {NextToken: new("x")},
		"FilterLimitExceeded":         {Filters: filter("subnet-id", slices.Repeat([]string{subnetA}, 201)...)},
	} {
		n.equal("refused", want, code(n.ec2.DescribeSubnets(n.ctx, in)))
	}
}

func TestPagesSurviveDeletion(t *testing.T) {
	n := newNetwork(t, awssim.EC2Behavior{})
	ids := make([]string, 7)
	for i := range ids {
		ids[i] = must(n.here.AddAttachment(awssim.Attachment{ID: "tgw-attach-0000000" + strconv.Itoa(i), GatewayID: n.gateway.ID, VPCID: vpc})).ID
	}
	n.Inject(awssim.Fault{Effect: awssim.ShortPages(2)})
	var got []string
	for p := ec2.NewDescribeTransitGatewayVpcAttachmentsPaginator(n.ec2, &ec2.DescribeTransitGatewayVpcAttachmentsInput{Filters: filter("vpc-id", vpc)}); p.HasMorePages(); {
		for _, a := range must(p.NextPage(n.ctx)).TransitGatewayVpcAttachments {
			got = append(got, *a.TransitGatewayAttachmentId)
			n.ok(n.here.ForgetAttachment(*a.TransitGatewayAttachmentId))
		}
	}
	n.equal("attachments", ids, got)
	n.equal("pages", 4, n.Count(awssim.Filter{}))
}
