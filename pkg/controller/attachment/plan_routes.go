package attachment

import (
	"slices"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

// routes is what plan must know, beside status, to use the gateway's route tables.
type routes struct {
	// caller is the account that would make the calls.
	caller string

	// failure is set if the route tables could not be read, so that status may be out of date.
	failure *outcome.Hold

	// clearance is nil unless needsClearance says that it is needed.
	clearance *clearance
}

type routeOperation string

const (
	accept             routeOperation = "AcceptTransitGatewayVpcAttachment"
	associate          routeOperation = "AssociateTransitGatewayRouteTable"
	disassociate       routeOperation = "DisassociateTransitGatewayRouteTable"
	enablePropagation  routeOperation = "EnableTransitGatewayRouteTablePropagation"
	disablePropagation routeOperation = "DisableTransitGatewayRouteTablePropagation"
	createTags         routeOperation = "CreateTags"
	deleteTags         routeOperation = "DeleteTags"
)

// A routeChange is a call that only the gateway's owner can make.
type routeChange struct {
	operation    routeOperation
	table, field string

	// named means that the change comes from a field that names tables, and not from a default route
	// table field.
	named bool
	// joins is the named table that the change leads into, if any.
	joins string
	// fallback means that the spec does not ask for this association, which ends a move all the same.
	fallback bool

	tags tags.Change
}

func namesAssociation(p *parameters) bool {
	return p.AssociationRouteTableID != "" || p.AssociationRouteTableIDRef != nil || p.AssociationRouteTableIDSelector != nil
}

func namesPropagations(p *parameters) bool {
	return p.PropagationRouteTableIDs != nil || len(p.PropagationRouteTableIDRefs) > 0 || p.PropagationRouteTableIDSelector != nil
}

func namesTables(p *parameters) bool { return namesAssociation(p) || namesPropagations(p) }

func managesTables(p *parameters) bool {
	return namesTables(p) || p.TransitGatewayDefaultRouteTableAssociation != nil || p.TransitGatewayDefaultRouteTablePropagation != nil
}

func managesPropagations(p *parameters) bool {
	return namesPropagations(p) || p.TransitGatewayDefaultRouteTablePropagation != nil
}

func awaitsAcceptance(p *parameters, have *observation) bool {
	return p.GatewayOwner != nil && have.State == statePendingAcceptance
}

func associationOf(o *observation) association { return ptr.Deref(o.Association, association{}) }

// propagationState returns "" for a table that the attachment does not propagate to.
func propagationState(o *observation, table string) string {
	if i := slices.IndexFunc(o.Propagations, func(p ec2v1alpha1.Propagation) bool { return p.RouteTableID == table }); i >= 0 {
		return o.Propagations[i].State
	}
	return ""
}

func propagatedTables(o *observation) []string {
	var tables []string
	for _, p := range o.Propagations {
		tables = append(tables, p.RouteTableID)
	}
	return tables
}

// ownsGateway reports whether the caller can use the gateway's route tables.
func (o *observed) ownsGateway() bool {
	return o.TransitGateway != nil && o.routes.caller == o.TransitGateway.OwnerID
}

// notOwner returns the message that explains why the caller cannot use the gateway's route tables, and
// what to do.
func notOwner(want *desired, have *observed) string {
	if want.GatewayOwner != nil {
		return "the gateway belongs to account " + have.TransitGateway.OwnerID + ", and the config in gatewayOwner is for account " + have.routes.caller + "; name the owner's config there"
	}
	return "the gateway is another account's, and only its owner can use its route tables; set gatewayOwner"
}

// findRouteDrift plans all that is done on the gateway's side.
func (d *decision) findRouteDrift(want *desired, have *observed, now time.Time) {
	// The move is taken from memory first, because a removed field takes its part of memory with it.
	d.memory.Move = d.memory.currentMove()
	d.followAssociation(want, have, now)
	d.followMove(want, have, now)
	d.followPropagations(want, have, now)
	d.findRoutesPending(want, have)
	switch {
	case have.routes == nil:
	case have.routes.failure != nil:
		d.Holds = append(d.Holds, *have.routes.failure)
		// The gateway's owner is shown a new attachment within moments, so that wait is polled quickly.
		d.Busy = d.Busy || have.routes.failure.Reason == v1alpha1.ReasonWaitingForDependency
	case carriesTraffic(have.State):
		d.findDefaultDrift(want, have)
		d.findPropagationDrift(want, have, now)
		d.findAssociationDrift(want, have)
		d.offerFallbacks(want, have)
		if !d.memory.Move.open() {
			d.findOwnerTagDrift(want, have, now)
		}
		if have.State != stateAvailable {
			d.routing = nil
		}
	default:
		d.warnOfDefaults(want, have)
		d.findAcceptanceDue(want, have)
	}
	d.clear(want, have)
	d.chooseAssociation(want, have)
}

// routesWork reports whether the attachment is in every table that the spec asks for, so that an old
// propagation can go. Until then, return traffic may still depend on it.
func (d *decision) routesWork(want *desired, have *observed) bool {
	associated, selected := true, want.association
	switch {
	case namesAssociation(want.parameters):
		associated = selected.Problem == nil && associationOf(have.observation) == association{RouteTableID: selected.Value(), State: stateAssociated}
	case ptr.Deref(want.TransitGatewayDefaultRouteTableAssociation, false):
		l := defaultAssociation(have)
		associated = l.on && !l.changing
	}
	if l := defaultPropagation(have); ptr.Deref(want.TransitGatewayDefaultRouteTablePropagation, false) && (!l.on || l.changing) {
		return false
	}
	return associated && !d.memory.Move.open() && propagatesAsAsked(want, have)
}

// findRoutesPending keeps Ready back until the attachment is in the route tables that the spec asks for.
func (d *decision) findRoutesPending(want *desired, have *observed) {
	var awaited []string
	switch m := d.memory.Association; {
	case !namesAssociation(want.parameters):
		if d.memory.Move.open() && associationOf(have.observation).State != stateAssociated {
			awaited = append(awaited, "the end of its move between route tables")
		}
	case m.Target == "" || !m.EditedAt.IsZero():
		awaited = append(awaited, "the association with the table of "+want.association.Field)
	case associationOf(have.observation) != association{RouteTableID: m.Target, State: stateAssociated}:
		awaited = append(awaited, "the association with "+m.Target)
	}
	if want.propagation.Problem != nil && !d.memory.Propagation.Reached {
		awaited = append(awaited, "the propagation to the tables of "+want.propagation.Field)
	}
	for _, table := range want.propagation.Values {
		if propagationState(have.observation, table) != stateEnabled {
			awaited = append(awaited, "the propagation to "+table)
		}
	}
	if ready := &d.Conditions[0]; len(awaited) > 0 && ready.Status == corev1.ConditionTrue {
		*ready = outcome.False(xpv2.TypeReady, ec2v1alpha1.ReasonRoutesPending, "the attachment is available, and waits for "+explain.List(awaited))
	}
}

func (d *decision) holdRoute(field, format string, args ...any) {
	d.Hold(ec2v1alpha1.ReasonRouteTableBlocked, field+": "+format, args...)
}
