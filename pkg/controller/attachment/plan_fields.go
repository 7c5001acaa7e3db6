package attachment

import (
	"fmt"
	"slices"
	"strings"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// managedFields returns the fields whose values EC2 keeps when they leave the spec. remembered are the
// names of those that the last reconcile knew.
func managedFields(want *desired, have *observed, m memory, remembered []string) []lifecycle.Field {
	option := func(name string, asked, shown, standard ec2v1alpha1.Switch) lifecycle.Field {
		return lifecycle.Field{Name: name, InSpec: asked != "", AtDefault: shown == standard, Reset: "set it to " + string(standard)}
	}
	var g gateway
	if have.TransitGateway != nil {
		g = *have.TransitGateway
	}
	// The gateway is read only while such a field is set. So one that asks for what the gateway does anyway
	// is left out from the start.
	defaultTable := func(name string, asked *bool, standard ec2v1alpha1.Switch) lifecycle.Field {
		redundant := asked != nil && standard != "" && *asked == (standard == enable)
		return lifecycle.Field{Name: name, InSpec: asked != nil && !redundant, AtDefault: redundant, Unapplied: have.routes == nil || !have.ownsGateway(), Reset: "set it to the opposite of its last value"}
	}
	fields := []lifecycle.Field{
		option("applianceModeSupport", want.ApplianceModeSupport, have.ApplianceModeSupport, disable),
		option("dnsSupport", want.DNSSupport, have.DNSSupport, enable),
		option("ipv6Support", want.IPv6Support, have.IPv6Support, disable),
		option("securityGroupReferencingSupport", want.SecurityGroupReferencingSupport, have.SecurityGroupReferencingSupport, enable),
		defaultTable(defaultPropagationField, want.TransitGatewayDefaultRouteTablePropagation, g.DefaultRouteTablePropagation),
		{Name: "subnetIds", InSpec: want.subnets.Source != reference.Unset, Reset: "list the subnets that the attachment should have"},
		{Name: ownerTagsField, InSpec: tagsAsOwner(want.parameters, m), AtDefault: want.GatewayOwner != nil, Reset: "remove those tags in the account of the gateway's owner"},
	}
	// Either of these two fields can take the other's place.
	link := defaultTable(defaultAssociationField, want.TransitGatewayDefaultRouteTableAssociation, g.DefaultRouteTableAssociation)
	link.AtDefault = link.AtDefault || namesAssociation(want.parameters)
	fields = append(fields, link, lifecycle.Field{
		Name: "associationRouteTableId", InSpec: namesAssociation(want.parameters), AtDefault: want.TransitGatewayDefaultRouteTableAssociation != nil && *want.TransitGatewayDefaultRouteTableAssociation,
		Unapplied: m.Association.Reached == "" && !m.Move.open(),
		Reset:     "set it to the table that the attachment is in, and once that is Synced, to the table that it should be in",
	})
	return append(fields, propagationFields(want, have, m, remembered)...)
}

// propagationFields returns a field for each table that the spec names or has named. A table that leaves
// the spec keeps its propagation if the provider did not enable that, or if the whole field is removed.
func propagationFields(want *desired, have *observed, m memory, remembered []string) (fields []lifecycle.Field) {
	const prefix = "propagationRouteTableIds["
	tables := slices.Clone(want.propagation.Values)
	for _, name := range remembered {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			tables = append(tables, strings.TrimSuffix(rest, "]"))
		}
	}
	read := have.routes != nil && have.routes.failure == nil && have.ownsGateway() && managesPropagations(want.parameters)
	for _, table := range slices.Compact(slices.Sorted(slices.Values(tables))) {
		asDefault := read && table == have.TransitGateway.PropagationDefaultRouteTableID && want.TransitGatewayDefaultRouteTablePropagation != nil
		fields = append(fields, lifecycle.Field{
			Name:      prefix + table + "]",
			InSpec:    want.propagation.Problem != nil || slices.Contains(want.propagation.Values, table) || slices.Contains(m.Propagation.Enabled, table),
			Unapplied: propagationState(have.observation, table) == "" && !slices.Contains(m.Propagation.Enabled, table),
			AtDefault: read && propagationState(have.observation, table) == "" || asDefault,
			Reset: fmt.Sprintf("run this as the gateway's owner: aws ec2 disable-transit-gateway-route-table-propagation --region %s --transit-gateway-route-table-id %s --transit-gateway-attachment-id %s",
				want.Region, table, have.ID),
		})
	}
	return fields
}
