package attachment

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
)

func (m *modification) String() string {
	var changes []string
	if len(m.add) > 0 {
		changes = append(changes, "adds "+strings.Join(m.add, ", "))
	}
	if len(m.remove) > 0 {
		changes = append(changes, "removes "+strings.Join(m.remove, ", "))
	}
	switch len(m.lost) {
	case 0:
	case 1:
		changes[len(changes)-1] += ", so " + m.lost[0] + " loses the gateway"
	default:
		changes[len(changes)-1] += ", so " + strings.Join(m.lost, " and ") + " lose the gateway"
	}
	option := func(field string, value ec2v1alpha1.Switch) {
		if value != "" {
			changes = append(changes, string(value)+"s "+field)
		}
	}
	option("applianceModeSupport", m.options.ApplianceModeSupport)
	option("dnsSupport", m.options.DNSSupport)
	option("ipv6Support", m.options.IPv6Support)
	option("securityGroupReferencingSupport", m.options.SecurityGroupReferencingSupport)
	return strings.Join(changes, "; ")
}

// destructive counts the end of IPv6 support, as it takes the VPC's IPv6 routes away.
func (m *modification) destructive() bool { return len(m.lost) > 0 || m.options.IPv6Support == disable }

func (c routeChange) String() string {
	switch {
	case c.operation == createTags:
		return "sets the gateway owner's tags that are missing or differ: " + strings.Join(c.tags.Keys(), ", ")
	case c.operation == deleteTags:
		return "removes the gateway owner's tags that are no longer in the spec: " + strings.Join(c.tags.Keys(), ", ")
	case c.operation == accept:
		return "accepts the attachment as the gateway's owner"
	case c.fallback:
		return "joins the route table " + c.table + ", so that the move does not end in no table"
	case c.operation == associate:
		return fmt.Sprintf("joins the route table %s, as %s asks", c.table, c.field)
	case c.beginsMove():
		return fmt.Sprintf("leaves the route table %s for %s, as %s asks; the VPC is cut off in between", c.table, c.joins, c.field)
	case c.operation == disassociate:
		return fmt.Sprintf("leaves the default route table %s and joins no other, as %s asks", c.table, c.field)
	case c.operation == enablePropagation:
		return fmt.Sprintf("propagates the VPC's routes to %s, as %s asks", c.table, c.field)
	default:
		return fmt.Sprintf("takes the VPC's routes out of %s, as %s asks", c.table, c.field)
	}
}

func (c routeChange) destructive() bool {
	return c.operation == disassociate || c.operation == disablePropagation
}

// findLaterLosses names what the spec takes away in a later reconcile, whatever that waits for.
func (d *decision) findLaterLosses(want *desired, have *observed, change *modification) {
	if d.modify == nil && change.destructive() {
		d.ThenLose("a change of the attachment %s", change)
	}
	lose := func(operation routeOperation, table, words string) {
		if !slices.ContainsFunc(d.routing, func(c routeChange) bool { return c.operation == operation && c.table == table }) {
			d.ThenLose(words, table)
		}
	}
	if have.routes == nil || have.TransitGateway == nil {
		return
	}

	current := associationOf(have.observation)
	leaves := current.RouteTableID != want.association.Value()
	if !namesAssociation(want.parameters) {
		leaves = defaultAssociation(have).on && !ptr.Deref(want.TransitGatewayDefaultRouteTableAssociation, true)
	}
	if leaves && current.RouteTableID != "" && current.State != stateDisassociating {
		lose(disassociate, current.RouteTableID, "the attachment leaves the route table %s")
	}
	for _, p := range have.Propagations {
		dropped := slices.Contains(d.memory.Propagation.Enabled, p.RouteTableID) ||
			p.RouteTableID == defaultPropagation(have).table && !ptr.Deref(want.TransitGatewayDefaultRouteTablePropagation, true)
		if dropped && p.State != stateDisabling && !slices.Contains(want.propagation.Values, p.RouteTableID) {
			lose(disablePropagation, p.RouteTableID, "the VPC's routes are taken out of %s, once the new tables are in use")
		}
	}
}
