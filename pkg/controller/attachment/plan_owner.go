package attachment

import (
	"cmp"
	"slices"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// A clearance is what is read from AWS to check that a call on the gateway's side is safe.
type clearance struct {
	// ownersView is the attachment as the config in gatewayOwner sees it, or nil if AWS does not show
	// it to that config.
	ownersView *observation
	// tables are the tables that the attachment might join, as far as AWS shows them.
	tables map[string]routeTable

	failure *outcome.Hold
}

type routeTable struct{ gateway, state string }

// needsClearance reports whether AWS differs from the spec on the gateway's side, so that plan may
// want to make a call there. It also returns the tables that the attachment might join.
func needsClearance(want *desired, have *observed, m memory) (tables []string, needed bool) {
	if have.routes == nil || have.routes.failure != nil || !have.ownsGateway() || want.GatewayOwner == nil && !namesTables(want.parameters) && !m.currentMove().open() {
		return nil, false
	}
	if have.State != stateAvailable {
		return nil, awaitsAcceptance(want.parameters, have.observation)
	}
	candidates := []string{want.association.Value(), m.Association.Target}
	if have.inNoTable() {
		candidates = append(candidates, m.Move.To, m.Move.From, m.Association.Reached)
	}
	for _, table := range candidates {
		if table != "" && table != associationOf(have.observation).RouteTableID && !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	for _, table := range want.propagation.Values {
		if propagationState(have.observation, table) == "" && !slices.Contains(tables, table) {
			tables = append(tables, table)
		}
	}
	unwanted := func(table string) bool { return !slices.Contains(want.propagation.Values, table) }
	differs := func(asked *bool, l link) bool { return asked != nil && *asked != l.on }
	_, retagging := ownerTagChange(want, have, m)
	return tables, len(tables) > 0 || len(retagging.Keys()) > 0 || slices.ContainsFunc(m.Propagation.Enabled, unwanted) ||
		differs(want.TransitGatewayDefaultRouteTableAssociation, defaultAssociation(have)) ||
		differs(want.TransitGatewayDefaultRouteTablePropagation, defaultPropagation(have))
}

func (d *decision) findAcceptanceDue(want *desired, have *observed) {
	if !awaitsAcceptance(want.parameters, have.observation) {
		return
	}
	d.Differs("gatewayOwner")
	switch {
	case !have.ownsGateway():
		d.Hold(ec2v1alpha1.ReasonAcceptanceBlocked, "%s", notOwner(want, have))
	case d.memory.Rejection.ID == have.ID:
		d.Hold(ec2v1alpha1.ReasonAcceptanceBlocked, "%s %s, so it is not accepted", whyRejected, have.ID)
	case have.Tags[v1alpha1.TagKeyUID] != want.uid:
		// The attachment is accepted only once it has this object's tag, which this reconcile sets if it
		// may.
		d.Then("it is accepted once it has this object's tag")
	default:
		d.routing = append(d.routing, routeChange{operation: accept, field: "gatewayOwner"})
	}
	if managesTables(want.parameters) {
		d.Then("the route tables follow once it is available")
	}
}

// clear keeps only the changes that the clearance shows to be safe.
func (d *decision) clear(want *desired, have *observed) {
	named := func(c routeChange) bool { return c.named }
	if len(d.routing) == 0 || want.GatewayOwner == nil && !slices.ContainsFunc(d.routing, named) {
		return
	}
	changes, c := d.routing, have.routes.clearance
	if d.routing = nil; !meansAttachment(want, have) {
		// The spec means another attachment, so the only call that is still made is the one that
		// finishes a move.
		changes = slices.DeleteFunc(changes, func(c routeChange) bool { return !d.endsMove(c, have) })
	}
	switch {
	case len(changes) == 0 || c == nil:
	case c.failure != nil:
		d.Holds = append(d.Holds, *c.failure)
	case want.GatewayOwner == nil || d.ownerSeesAttachment(want, have, c.ownersView):
		d.routing = slices.DeleteFunc(changes, func(change routeChange) bool { return change.joins != "" && !d.canJoin(want, have, change, c.tables) })
	}
}

// meansAttachment reports whether the spec's gateway and VPC are known to be the attachment's. If they
// are not, an earlier check has reported that.
func meansAttachment(want *desired, have *observed) bool {
	return want.gateway.Problem == nil && want.vpc.Problem == nil &&
		cmp.Or(want.gateway.Value(), have.TransitGatewayID) == have.TransitGatewayID && cmp.Or(want.vpc.Value(), have.VPCID) == have.VPCID
}

// ownerSeesAttachment checks that the gateway's owner sees the same attachment as the spec describes.
// Nothing else ties a call to this attachment, since the owner's credentials reach the attachments of
// every spoke, and cannot see the provider's tag.
func (d *decision) ownerSeesAttachment(want *desired, have *observed, view *observation) bool {
	reason := ec2v1alpha1.ReasonRouteTableBlocked
	if have.State == statePendingAcceptance {
		reason = ec2v1alpha1.ReasonAcceptanceBlocked
	}
	account := cmp.Or(want.account, have.VPCOwnerID)
	switch {
	case view == nil:
		d.Wait(v1alpha1.ReasonWaitingForDependency, "AWS does not show %s to the gateway's owner yet", have.ID)
		d.Busy = true
	case view.TransitGatewayID != have.TransitGatewayID || view.VPCID != have.VPCID || view.VPCOwnerID != account:
		d.Hold(reason, "the account in gatewayOwner sees that %s attaches %s of account %s to %s, but the spec asks for %s of account %s and %s; "+
			"the provider does not use that config until they agree",
			have.ID, view.VPCID, view.VPCOwnerID, view.TransitGatewayID, have.VPCID, account, have.TransitGatewayID)
	case view.State != have.State:
		// One of the two accounts is still shown an earlier state.
		d.Busy = true
	default:
		return true
	}
	return false
}

func (d *decision) endsMove(c routeChange, have *observed) bool {
	return c.operation == associate && (d.memory.Move.open() || d.memory.Association.moving(have))
}

func (d *decision) canJoin(want *desired, have *observed, change routeChange, tables map[string]routeTable) bool {
	switch table, shown := tables[change.joins]; {
	case change.fallback:
		return table == routeTable{gateway: have.TransitGatewayID, state: stateAvailable}
	case !d.endsMove(change, have) && slices.Contains(slices.Concat(want.association.Terminating, want.propagation.Terminating), change.joins):
		d.holdRoute(change.field, "the object of the route table %s is being deleted, so the attachment does not join that table; name another table", change.joins)
	case shown && table.gateway != have.TransitGatewayID:
		d.holdRoute(change.field, "%s is a route table of %s, and not of %s; name another", change.joins, table.gateway, have.TransitGatewayID)
	case table.state != stateAvailable:
		d.Wait(v1alpha1.ReasonWaitingForDependency, "%s gives %s, which AWS does not show as available; if that table is not being created, name another", change.field, change.joins)
	default:
		return true
	}
	return false
}

// checkTables returns the holds that would keep an attachment out of the tables that the spec names.
func checkTables(want *desired, have *observed, tables map[string]routeTable) []outcome.Hold {
	var d decision
	if !have.ownsGateway() {
		d.Hold(ec2v1alpha1.ReasonRouteTableBlocked, "%s", notOwner(want, have))
	}
	for _, selected := range []reference.Result{want.association, want.propagation} {
		for _, table := range selected.Values {
			d.canJoin(want, have, routeChange{field: selected.Field, joins: table}, tables)
		}
	}
	return d.Holds
}
