package attachment

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

var namePattern = regexp.MustCompile(`^tgw-attach-[0-9a-f]{8,17}$`)

func (*external) ParseName(_ context.Context, name, _ string, _ *lifecycle.References) identity.Name {
	return parseName(name)
}

func parseName(name string) identity.Name {
	if !namePattern.MatchString(name) {
		return identity.Name{Malformed: "is not an attachment ID such as tgw-attach-0123456789abcdef0"}
	}
	return identity.Name{ID: name}
}

func vpcQuery(p *parameters, have *observation) reference.Query {
	return reference.Single(reference.VPC, "vpcId", p.VPCID, p.VPCIDRef, p.VPCIDSelector, have.VPCID)
}

func gatewayQuery(p *parameters, have *observation) reference.Query {
	return reference.Single(reference.TransitGateway, "transitGatewayId", p.TransitGatewayID, p.TransitGatewayIDRef, p.TransitGatewayIDSelector, have.TransitGatewayID)
}

func (e *external) Compare(ctx context.Context, refs *lifecycle.References) (c identity.Comparison, _ error) {
	have, vpc := &e.Object.Status.AtProvider, e.resolveVPC(ctx, refs)
	lifecycle.CompareReference(&c, e.resolveGateway(ctx, refs), have.TransitGatewayID)
	lifecycle.CompareReference(&c, vpc, have.VPCID)
	if vpc.Source != reference.Unset || e.Object.Spec.ForProvider.SubnetTagSelector != nil {
		return c, nil
	}

	// Without vpcId, the spec's subnets say which VPC is meant.
	selected := refs.Resolve(ctx, subnetQuery(&e.Object.Spec.ForProvider, have))
	if selected.Problem != nil {
		lifecycle.CompareReference(&c, selected, "")
		return c, nil
	}
	if slices.ContainsFunc(selected.Values, func(id string) bool { return slices.Contains(have.SubnetIDs, id) }) {
		return c, nil
	}
	subnets, err := e.describeSubnets(ctx, "subnet-id", selected.Values)
	if len(selected.Values) > 0 && !slices.ContainsFunc(subnets, func(s subnet) bool { return s.vpc == have.VPCID }) {
		c.Differs(selected.Field, strings.Join(selected.Values, ", "), "subnets of "+have.VPCID)
	}
	return c, err
}

func subnetQuery(p *parameters, have *observation) reference.Query {
	return reference.Query{
		Target: reference.Subnet, IDField: "subnetIds", RefField: "subnetIdRefs", SelectorField: "subnetIdSelector",
		IDs: p.SubnetIDs, Refs: p.SubnetIDRefs, Selector: p.SubnetIDSelector, Many: true, Live: have.SubnetIDs,
	}
}

// namesAttachmentOf goes by the heir's external name, or without one by its VPC and gateway.
func namesAttachmentOf(heir, owner *object, resolve func(reference.Query) reference.Result) lifecycle.Naming {
	spec, have := &heir.Spec.ForProvider, &owner.Status.AtProvider
	switch meta.GetExternalName(heir) {
	case have.ID:
		return lifecycle.Names
	case "":
		return min(lifecycle.NamingOf(resolve(vpcQuery(spec, have)), have.VPCID), lifecycle.NamingOf(resolve(gatewayQuery(spec, have)), have.TransitGatewayID))
	default:
		return lifecycle.NamesOther
	}
}
