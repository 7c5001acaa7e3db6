package attachment

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// propagationMemory records which propagations the provider has enabled, since a propagation cannot be
// tagged.
type propagationMemory struct {
	// Enabled are the tables that the provider has enabled, or was about to. Sorted.
	Enabled []string `json:"enabled,omitempty"`
	// EnabledAt is when the provider last enabled one, which AWS may not show yet.
	EnabledAt time.Time `json:"enabledAt,omitzero"`

	// Reached means that all tables in the spec have been enabled at some time since the field was last
	// edited.
	Reached bool `json:"reached,omitempty"`

	// Guard decides when a selector may drop a table, by the same rules as for a zone.
	Guard guard `json:"guard,omitzero"`
}

func (m *propagationMemory) enable(table string, now time.Time) {
	m.Enabled, m.EnabledAt = slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(m.Enabled), table)))), now
}

func propagatesAsAsked(want *desired, have *observed) bool {
	return want.propagation.Problem == nil &&
		!slices.ContainsFunc(want.propagation.Values, func(table string) bool { return propagationState(have.observation, table) != stateEnabled })
}

// followPropagations updates the memory for edits of the field. If the field is removed, the provider
// leaves the propagations as they are, and forgets that it enabled them.
func (d *decision) followPropagations(want *desired, have *observed, now time.Time) {
	m, selected := &d.memory.Propagation, want.propagation
	if selected.Source == reference.Unset {
		*m = propagationMemory{}
		return
	}
	current := guard{Spec: sourceDigest(selected, want.PropagationRouteTableIDRefs, want.PropagationRouteTableIDSelector)}
	if selected.Source == reference.FromSelector {
		current.Selector = current.Spec
	}
	m.Reached = m.Reached && m.Guard.Spec == current.Spec || propagatesAsAsked(want, have)
	if m.Guard = m.Guard.advance(current, selected, now); m.Guard.Permit {
		d.RecheckIn(m.Guard.toSettle(now))
	}
}

func (d *decision) findPropagationDrift(want *desired, have *observed, now time.Time) {
	m, selected := &d.memory.Propagation, want.propagation
	field, defaultTable := selected.Field, have.TransitGateway.PropagationDefaultRouteTableID
	switch {
	case selected.Source == reference.Unset || selected.Problem != nil:
		return
	case !have.ownsGateway():
		d.holdRoute(field, "%s", notOwner(want, have))
		return
	}

	for _, table := range selected.Values {
		switch state := propagationState(have.observation, table); {
		case state != "" && slices.Contains(selected.Terminating, table):
			d.holdRoute(field, "%s; edit the field to drop it", waitsForUs(selected, []string{table}))
		case table == defaultTable && !ptr.Deref(want.TransitGatewayDefaultRouteTablePropagation, true):
			d.holdRoute(field, "%s is the gateway's default table, which %s: false forbids; remove either", table, defaultPropagationField)
		case state == "":
			d.routing = append(d.routing, routeChange{operation: enablePropagation, table: table, joins: table, field: field, named: true})
		case state != stateEnabled:
			d.Busy = true
		}
	}

	dropped := m.dropped(want, have, now)
	if len(dropped) > 0 || !propagatesAsAsked(want, have) {
		d.Differs(field)
	}
	switch {
	case len(dropped) == 0:
		// The edit has dropped nothing, so its permission to drop a table ends.
		m.Guard.Permit = false
	case !d.mayDrop(selected, dropped, now):
	case d.routesWork(want, have):
		d.dropPropagations(field, have, dropped)
	}
}

// dropped returns the tables that the provider has enabled and that the spec no longer has. It forgets
// a table whose propagation is gone, and the default table once
// transitGatewayDefaultRouteTablePropagation is set.
func (m *propagationMemory) dropped(want *desired, have *observed, now time.Time) []string {
	named := func(table string) bool { return slices.Contains(want.propagation.Values, table) }
	if !slices.ContainsFunc(m.Enabled, func(table string) bool { return propagationState(have.observation, table) == "" }) {
		// AWS has shown every enabled table, so one that is missing from now on has really been
		// disabled.
		m.EnabledAt = time.Time{}
	}
	m.Enabled = slices.DeleteFunc(slices.Clone(m.Enabled), func(table string) bool {
		gone := propagationState(have.observation, table) == "" && now.Sub(m.EnabledAt) >= retry.StaleWindow
		return !named(table) && (gone || table == have.TransitGateway.PropagationDefaultRouteTableID && want.TransitGatewayDefaultRouteTablePropagation != nil)
	})
	return slices.DeleteFunc(slices.Clone(m.Enabled), named)
}

// mayDrop reports whether the guard lets tables go now, and says why if not.
func (d *decision) mayDrop(selected reference.Result, tables []string, now time.Time) bool {
	switch g := d.memory.Propagation.Guard; {
	case g.Permit || selected.Source == reference.FromRefs && !g.Candidate.Edited && g.toSettle(now) > 0:
		d.Busy = true
		d.RecheckIn(g.toSettle(now))
	case selected.Source == reference.FromSelector && !g.Candidate.Permitted:
		d.holdRoute(selected.Field, "it no longer matches %s, with no edit of the spec, so that table keeps the VPC's routes; restore the match, or, to disable it, edit the selector",
			explain.List(tables))
	default:
		return true
	}
	return false
}

func (d *decision) dropPropagations(field string, have *observed, tables []string) {
	for _, table := range tables {
		if propagationState(have.observation, table) == stateEnabled {
			d.routing = append(d.routing, routeChange{operation: disablePropagation, table: table, field: field, named: true})
		} else {
			d.Busy = true
		}
	}
}
