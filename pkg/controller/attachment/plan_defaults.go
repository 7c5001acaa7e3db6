package attachment

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
)

const (
	defaultAssociationField = "transitGatewayDefaultRouteTableAssociation"
	defaultPropagationField = "transitGatewayDefaultRouteTablePropagation"
)

// A link is the attachment's association with a default table, or its propagation to one.
type link struct {
	// table is empty if the gateway has no such default.
	table string
	// known is false if the calling account cannot tell whether the link is on.
	known, on, changing bool
	// other is an association with a table that is not the default.
	other string
}

func defaultAssociation(have *observed) link {
	g, a := have.TransitGateway, associationOf(have.observation)
	described := g.DefaultRouteTableAssociation != "" || g.AssociationDefaultRouteTableID != "" || have.ownsGateway()
	l := link{table: g.AssociationDefaultRouteTableID, known: described || a.RouteTableID == "", changing: a.State != "" && a.State != stateAssociated}
	if l.on = l.table != "" && a.RouteTableID == l.table; !l.on {
		l.other = cmp.Or(a.RouteTableID, a.PolicyTableID)
	}
	return l
}

func defaultPropagation(have *observed) link {
	table := have.TransitGateway.PropagationDefaultRouteTableID
	state := propagationState(have.observation, table)
	return link{table: table, known: have.ownsGateway(), on: state != "", changing: state != "" && state != stateEnabled}
}

// shown returns what status shows for a link, which is nothing unless the spec asks.
func (l link) shown(asked *bool) *bool {
	if asked == nil || !l.known {
		return nil
	}
	return &l.on
}

// findDefaultDrift applies the two transitGatewayDefaultRouteTable fields. Where a field that names
// tables covers the same link, that field wins.
func (d *decision) findDefaultDrift(want *desired, have *observed) {
	if asked := want.TransitGatewayDefaultRouteTableAssociation; asked != nil && !namesAssociation(want.parameters) {
		d.findLinkDrift(want, have, *asked, defaultAssociation(have), routeChange{field: defaultAssociationField, operation: associate}, disassociate)
	}
	d.memory.Isolated = d.memory.Isolated && !ptr.Deref(want.TransitGatewayDefaultRouteTablePropagation, true)
	l := defaultPropagation(have)
	switch asked, named := want.TransitGatewayDefaultRouteTablePropagation, slices.Contains(want.propagation.Values, l.table); {
	case named:
	case asked != nil:
		d.findLinkDrift(want, have, *asked, l, routeChange{field: defaultPropagationField, operation: enablePropagation}, disablePropagation)
		if *asked && namesPropagations(want.parameters) && want.propagation.Problem == nil && have.ownsGateway() && l.table != "" {
			d.Warn(ec2v1alpha1.ReasonDefaultRouteTable, "%s: true also gives the VPC's routes to the gateway's default table %s, so that every attachment in that table can reach the VPC; "+
				"set it to false to end that, or name that table in %s instead", defaultPropagationField, l.table, want.propagation.Field)
		}
	case l.on && namesPropagations(want.parameters) && want.propagation.Problem == nil && !slices.Contains(d.memory.Propagation.Enabled, l.table):
		d.Warn(ec2v1alpha1.ReasonDefaultRouteTable, "the attachment also propagates to the gateway's default table %s; set %s to false to end that, or name that table in %s to keep it",
			l.table, defaultPropagationField, want.propagation.Field)
	case namesAssociation(want.parameters) && !namesPropagations(want.parameters) && have.TransitGateway.DefaultRouteTablePropagation == enable:
		d.Warn(ec2v1alpha1.ReasonDefaultRouteTable, "the gateway has each new attachment propagate to its default table %s; set %s to false to end that, or to true to keep it",
			l.table, defaultPropagationField)
	}
}

// findLinkDrift turns one link on or off as the spec asks. change is the call that turns it on,
// without its table.
func (d *decision) findLinkDrift(want *desired, have *observed, asked bool, l link, change routeChange, turnOff routeOperation) {
	field := change.field
	// A manifest from another provider has these fields filled in whoever owns the gateway, so in a
	// spoke account they only cause a warning.
	switch spoke := !have.ownsGateway() && want.GatewayOwner == nil; {
	case spoke && asked:
		d.Warn(ec2v1alpha1.ReasonDefaultRouteTable, "%s: true cannot apply from this account, as the gateway is another's; remove the field, "+
			"or, to have the attachment put into that table, set gatewayOwner", field)
		return
	case spoke && !l.known:
		d.Warn(ec2v1alpha1.ReasonDefaultRouteTable, "%s: this account cannot tell whether false holds: %s, or remove the field", field, notOwner(want, have))
		return
	case l.changing:
		d.Busy = true
		return
	case l.known && asked == l.on:
		return
	}

	d.Differs(field)
	switch change.table = l.table; {
	case !have.ownsGateway():
		d.holdRoute(field, "%s, or remove the field", notOwner(want, have))
	case !asked && turnOff == disablePropagation && !d.memory.Isolated && !d.routesWork(want, have):
		// The propagation stays until the new tables are in use.
	case !asked:
		change.operation = turnOff
		d.routing = append(d.routing, change)
	case l.table == "":
		d.holdRoute(field, "the gateway has no such default route table; fix that, or remove the field")
	case l.other != "":
		d.holdRoute(field, "the attachment is associated with %s, which the provider never replaces; fix that, or remove the field", l.other)
	default:
		d.routing = append(d.routing, change)
	}
}

// warnOfDefaults warns of the default tables that AWS will put a new attachment into before the
// provider can choose others.
func (d *decision) warnOfDefaults(want *desired, have *observed) {
	g, named := have.TransitGateway, namesTables(want.parameters)
	warn := func(verb, table string) {
		d.Warn(ec2v1alpha1.ReasonDefaultRouteTable, "once it is available the attachment %s %s, which the spec does not ask for; only turning that default off on the gateway prevents it", verb, table)
	}
	if table := g.AssociationDefaultRouteTableID; g.DefaultRouteTableAssociation == enable && table != want.association.Value() &&
		!ptr.Deref(want.TransitGatewayDefaultRouteTableAssociation, !named) {
		warn("is at first associated with", table)
	}
	if table := g.PropagationDefaultRouteTableID; g.DefaultRouteTablePropagation == enable && !slices.Contains(want.propagation.Values, table) &&
		!ptr.Deref(want.TransitGatewayDefaultRouteTablePropagation, !named) {
		warn("propagates to", table)
	}
}
