package attachment

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

// Two rules keep an edit of the route table fields from cutting traffic for longer than a move takes:
//
//  1. An attachment that was in a route table ends in one, unless the spec asks for none. This file
//     keeps that rule, whatever happens to the spec, the tables or the object.
//  2. An old propagation is disabled only once the new association and propagations work. See routesWork.

// deferralPatience is how long AWS may answer "not now" to an association, before the attachment is put
// into another table.
const deferralPatience = 5 * time.Minute

// A move is a change of association that has begun. It is saved before the old table is left.
type move struct {
	From string    `json:"from,omitempty"`
	To   string    `json:"to"`
	At   time.Time `json:"at,omitzero"`

	// Fallback is the table that the provider has tried to join in place of the spec's.
	Fallback string `json:"fallback,omitempty"`
	// Refused are the tables that AWS would not associate the attachment with, the latest last.
	Refused []string `json:"refused,omitempty"`
}

func (m move) open() bool { return m.To != "" }

// currentMove returns the move in memory. An attachment that has left its table on the way to another
// counts as moving too, whoever took it out.
func (m memory) currentMove() move {
	if a := m.Association; !m.Move.open() && (a.Left || !a.LeavingAt.IsZero()) && a.Target != a.Reached {
		return move{From: a.Reached, To: a.Target, At: a.LeavingAt}
	}
	return m.Move
}

// followMove ends the move once the attachment is in a table again, or has turned out not to leave its own.
func (d *decision) followMove(want *desired, have *observed, now time.Time) {
	d.memory.Move = d.memory.currentMove()
	m, a, current := d.memory.Move, &d.memory.Association, associationOf(have.observation)
	if !m.open() || have.routes == nil || have.routes.failure != nil || current.State != stateAssociated {
		return
	}
	switch unshown := m.At.Add(retry.StaleWindow).Sub(now); {
	case m.Fallback != "" && current.RouteTableID == m.Fallback:
		a.Reached, a.Abandoned, a.Left, a.LeavingAt = m.Fallback, "", false, time.Time{}
		if slices.Contains(m.Refused, a.Target) {
			a.GivenUp = moveDigest(*a, want.retryToken)
		}
	case current.RouteTableID == m.From && unshown > 0:
		// AWS may not show the disassociation yet.
		d.RecheckIn(unshown)
		return
	}
	d.memory.Move = move{}
}

// offerFallbacks adds the tables of a move as further places for an attachment that is in no table.
// chooseAssociation picks one, once the clearance has shown which are usable.
func (d *decision) offerFallbacks(want *desired, have *observed) {
	m := d.memory.Move
	if !m.open() || !have.inNoTable() || !have.ownsGateway() {
		return
	}
	keptOut := !namesAssociation(want.parameters) && !ptr.Deref(want.TransitGatewayDefaultRouteTableAssociation, true)
	for _, table := range []string{m.To, m.From} {
		if table != "" && (!keptOut || table != have.TransitGateway.AssociationDefaultRouteTableID) {
			d.routing = append(d.routing, routeChange{operation: associate, table: table, joins: table, named: true, fallback: true})
		}
	}
}

// chooseAssociation keeps the first association that AWS has not refused during the move. That is the
// spec's table, or else the one that the move was for, or else the one that it left. If AWS has
// refused all of them, they take turns.
func (d *decision) chooseAssociation(want *desired, have *observed) {
	m := d.memory.Move
	if !m.open() || !have.inNoTable() {
		return
	}
	isAssociation := func(c routeChange) bool { return c.operation == associate }
	candidates := slices.DeleteFunc(slices.Clone(d.routing), func(c routeChange) bool { return !isAssociation(c) })
	switch {
	case len(candidates) > 0:
		chosen := slices.MinFunc(candidates, func(a, b routeChange) int { return slices.Index(m.Refused, a.table) - slices.Index(m.Refused, b.table) })
		d.routing = append(slices.DeleteFunc(d.routing, isAssociation), chosen)
	case d.Busy:
	case !have.ownsGateway():
		d.Hold(ec2v1alpha1.ReasonRouteTableBlocked, "the attachment is in no route table, in the middle of a move to %s: %s", m.To, notOwner(want, have))
	case len(d.Holds) == 0:
		d.Hold(ec2v1alpha1.ReasonRouteTableBlocked, "the attachment is in no route table, and neither %s nor the table that it left can be joined; "+
			"set associationRouteTableId to a table that is available", m.To)
	}
}

// planFinish ends the move of an object that is about to go and leave its attachment. Of the spec it uses
// only gatewayOwner, because the objects that the spec refers to may be gone.
func planFinish(want *desired, have *observed, m memory, now time.Time) decision {
	d := decision{memory: memory{Move: m.currentMove()}}
	if move := &d.memory.Move; move.From != "" && move.From == m.Association.Target {
		// The edit was reverted before the object was deleted.
		move.To = move.From
	}
	d.followMove(want, have, now)
	if failure := have.routes.failure; failure != nil {
		d.Holds = append(d.Holds, *failure)
	}
	d.offerFallbacks(want, have)
	d.clear(want, have)
	d.chooseAssociation(want, have)
	return d
}
