package attachment

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// associationMemory makes sure that the attachment moves to another route table only when the user has
// asked for that, since a move is a short outage.
type associationMemory struct {
	// Source is a digest of the field that names the table. If it changes, the user has edited the
	// field.
	Source string `json:"source"`
	// EditedAt is when the field was edited. It is cleared once the field has resolved to a table.
	EditedAt time.Time `json:"editedAt,omitzero"`

	// Target is the table that the field resolved to. It is saved before the old table is left, so that
	// a move can always be finished.
	Target string `json:"target,omitempty"`
	// Reached is the last target that the attachment was seen in. The provider may take the attachment
	// out of that table.
	Reached string `json:"reached,omitempty"`
	// Abandoned is an earlier target that an edit has replaced. AWS may still show the association with
	// it late.
	Abandoned string `json:"abandoned,omitempty"`

	// LeavingAt is when the provider asked AWS to take the attachment out of its table. It is
	// cleared once AWS shows that, or has had the time to.
	LeavingAt time.Time `json:"leavingAt,omitzero"`

	// Left means that the attachment has been seen to leave its table, and is not in Target yet.
	Left bool `json:"left,omitempty"`

	// GivenUp is set if AWS has refused Target in the middle of a move. It is a digest of what must change
	// before the move is tried again, since each try is an outage.
	GivenUp string `json:"givenUp,omitempty"`
}

// moving reports whether the attachment has left its table and is not in the next one yet, so that the
// VPC is cut off.
func (m associationMemory) moving(have *observed) bool {
	return m.Left && associationOf(have.observation).State != stateAssociated
}

// see updates the memory with the table that the attachment is in now.
func (m *associationMemory) see(have *observed, selected string) {
	switch current := associationOf(have.observation); {
	case current.State == stateDisassociating || have.inNoTable() && (m.Reached != "" || !m.LeavingAt.IsZero()):
		m.Left = true
	case current.RouteTableID == "":
	case current.RouteTableID == m.Target || current.RouteTableID == selected:
		m.Target, m.Reached, m.Abandoned, m.Left = current.RouteTableID, current.RouteTableID, "", false
	case current.RouteTableID == m.Abandoned:
		m.Reached, m.Abandoned, m.Left = current.RouteTableID, "", false
	}
}

// inNoTable reports whether the attachment is known to be associated with no table.
func (o *observed) inNoTable() bool {
	return o.routes != nil && o.routes.failure == nil && o.State == stateAvailable && associationOf(o.observation) == association{}
}

// followAssociation takes note of edits, and decides on the target.
func (d *decision) followAssociation(want *desired, have *observed, now time.Time) {
	m, selected := &d.memory.Association, want.association
	if selected.Source == reference.Unset {
		*m = associationMemory{}
		return
	}
	m.see(have, selected.Value())
	if read := have.routes != nil && have.routes.failure == nil; m.Left || m.Target == m.Reached || read && now.Sub(m.LeavingAt) >= retry.StaleWindow {
		m.LeavingAt = time.Time{}
	}
	ref := ptr.Deref(want.AssociationRouteTableIDRef, v1alpha1.Reference{})
	if source := sourceDigest(selected, []v1alpha1.Reference{ref}, want.AssociationRouteTableIDSelector); source != m.Source {
		m.Source, m.EditedAt, m.GivenUp = source, now, ""
	}

	edited := !m.EditedAt.IsZero()
	switch left := m.EditedAt.Add(settleTime).Sub(now); {
	// The field's result becomes the target after an edit. Without an edit it does only if the
	// attachment has no table to lose and no move to finish.
	case selected.Problem == nil && (edited || m.Reached == "" || have.inNoTable() && m.Target == m.Reached):
		if m.Target != selected.Value() && m.Target != m.Reached && have.inNoTable() {
			m.Abandoned = m.Target
		}
		m.Target, m.EditedAt, m.Left = selected.Value(), time.Time{}, m.Left && (!edited || m.moving(have))
	case !edited || selected.Source != reference.FromSelector || selected.Problem.Reason != v1alpha1.ReasonNoMatch:
	case left > 0:
		d.RecheckIn(left)
	default:
		// The edited selector has matched nothing for too long, so the edit no longer permits a move.
		// Otherwise any later change of labels would count as its result.
		m.EditedAt = time.Time{}
	}
}

func (d *decision) findAssociationDrift(want *desired, have *observed) {
	m, selected, current := d.memory.Association, want.association, associationOf(have.observation)
	field, defaultTable := selected.Field, have.TransitGateway.AssociationDefaultRouteTableID
	if m.Target == "" {
		return
	}
	relabelled := selected.Problem == nil && selected.Value() != m.Target
	if relabelled || current != (association{RouteTableID: m.Target, State: stateAssociated}) {
		d.Differs(field)
	}
	if slices.Contains(selected.Terminating, current.RouteTableID) {
		d.holdRoute(field, "%s; edit the field to move it", waitsForUs(selected, []string{current.RouteTableID}))
	}
	if relabelled {
		d.holdRoute(field, "it now resolves to %s, but the spec has not been edited. A move is a short outage, so the attachment stays in %s; "+
			"make it resolve to that table again, or edit the field to allow the move", describe(selected, selected.Values), m.Target)
	}

	switch {
	case m.Target == defaultTable && !ptr.Deref(want.TransitGatewayDefaultRouteTableAssociation, true):
		d.holdRoute(field, "%s is the gateway's default table, which %s: false forbids; remove either", m.Target, defaultAssociationField)
	case current.State != "" && current.State != stateAssociated:
		d.Busy = true
	case current.RouteTableID == m.Target:
	case !have.ownsGateway():
		d.holdRoute(field, "%s", notOwner(want, have))
	case current.State == "":
		d.routing = append(d.routing, routeChange{operation: associate, table: m.Target, joins: m.Target, field: field, named: true})
	case current.PolicyTableID != "":
		d.holdRoute(field, "the attachment is associated with the policy table %s, which the provider never replaces; end that association in AWS", current.PolicyTableID)
	case m.Left || current.RouteTableID != m.Reached && (m.Reached != "" || current.RouteTableID != defaultTable):
		d.holdRoute(field, "something else has associated the attachment with %[1]s. A move is a short outage, so it stays there; "+
			"to move it, set the field to that table, and once that is Synced to %[2]s", current.RouteTableID, m.Target)
	case relabelled || selected.Problem != nil:
	case m.GivenUp == moveDigest(m, want.retryToken):
		d.holdRoute(field, "AWS refused the association with %s, so the attachment went back to %s. Each try is a short outage, so fix the cause, which the object's events name, and then %s",
			m.Target, current.RouteTableID, explain.RequestReconcile)
	case !propagatesAsAsked(want, have) || slices.ContainsFunc(d.routing, func(c routeChange) bool { return c.operation == enablePropagation }):
		// The propagations come first, so that return traffic has a route as soon as the attachment
		// moves.
		d.Then("it moves to %s once the propagations are enabled, which is a short outage", m.Target)
	default:
		d.Then("it is associated with %s once it has left %s, which is a short outage", m.Target, current.RouteTableID)
		d.routing = append(d.routing, routeChange{operation: disassociate, table: current.RouteTableID, joins: m.Target, field: field, named: true})
	}
}
