package lifecycle

import (
	"cmp"
	"slices"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// A Field is a field of spec.forProvider whose value AWS keeps when the field is removed, as a
// `git revert` may do.
type Field struct {
	// Name is stored in memory, so it must not change.
	Name string
	// Spellings, if set, is what messages call a field that can be given in several ways.
	Spellings string

	InSpec bool

	// Unapplied means that nothing has been done for the field yet, as for a table that does not exist.
	Unapplied bool

	// AtDefault means that AWS is known to have what it would have without the field.
	AtDefault bool

	// Reset tells the user how to get AWS's default back, as in "set it to false".
	Reset string
}

// trackFields returns the names of the fields to remember, and warns of those that have left the spec.
// unsettled means that AWS may not show the last write yet. requested means that the user has just asked
// for a reconcile, which acknowledges the warnings.
func trackFields(v *outcome.Verdict, fields []Field, remembered []string, unsettled, requested bool) (names []string) {
	for _, f := range fields {
		switch {
		case f.Unapplied && !slices.Contains(remembered, f.Name):
			continue
		case f.InSpec:
		case requested || !slices.Contains(remembered, f.Name) || f.AtDefault && !unsettled:
			continue
		case !f.AtDefault:
			v.Warn(v1alpha1.ReasonNoLongerManaged, "%s was removed, which resets nothing: its last value stays in effect. To reset it, %s. To end this warning, whether or not you reset it, %s",
				explain.Field(cmp.Or(f.Spellings, f.Name)), f.Reset, explain.RequestReconcile)
		}
		names = append(names, f.Name)
	}
	return names
}

// planFields adds the warnings about removed fields to a decision.
func (e *evaluation[T, M]) planFields(d *Decision[M], plan Plan[M]) {
	requested := e.RetryToken() != "" && e.RetryToken() != d.Location.Record.RetryToken
	unshown := slices.ContainsFunc(e.history(), func(w v1alpha1.Write) bool { return w.Result == v1alpha1.WriteAccepted })
	d.Memory.Managed = trackFields(&d.Verdict, plan.Fields, d.Memory.Managed, plan.Busy || unshown, requested)
}
