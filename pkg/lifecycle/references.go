package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// References resolves the references of one plan, and keeps the results for status.
type References struct {
	resolve func(context.Context, reference.Query) reference.Result
	pins    map[string]identity.Pin
	results []resolution
}

type resolution struct {
	idField string
	reference.Result
}

func (e *evaluation[T, M]) references(pins map[string]identity.Pin) *References {
	return &References{pins: pins, resolve: func(ctx context.Context, q reference.Query) reference.Result {
		if meta.WasDeleted(e.Object) {
			return withoutTargets(q)
		}
		return e.cluster.Resolve(ctx, e.Object, q, e.Wake)
	}}
}

// referencesToCompare resolves the references by which a resource is compared with the spec.
// If the object is being deleted or useLast is set, a reference that does not resolve now takes its
// last value from status.references.
func (e *evaluation[T, M]) referencesToCompare(useLast bool) *References {
	current, shown := e.references(nil).resolve, e.Object.GetManagedStatus().References
	return &References{resolve: func(ctx context.Context, q reference.Query) reference.Result {
		result := current(ctx, q)
		i := slices.IndexFunc(shown, func(r v1alpha1.ResolvedReference) bool {
			return r.Field == result.Field && len(r.Targets) == 1 && r.Targets[0].Value != ""
		})
		if result.Problem != nil && i >= 0 && (useLast || meta.WasDeleted(e.Object)) {
			result.Problem, result.Values = nil, []string{shown[i].Targets[0].Value}
		}
		return result
	}}
}

// CompareReference adds a field that a reference can give to a comparison. A field that is
// unset describes any resource.
func CompareReference(c *identity.Comparison, result reference.Result, observed string) {
	switch value := result.Value(); {
	case result.Problem != nil:
		c.Undecided(holdOf(result.Problem, explain.Field(result.Field)+" has no result"))
	case value != "" && value != observed:
		c.Differs(result.Field, value, observed)
	}
}

func holdOf(problem *reference.Problem, message string) outcome.Hold {
	unread := problem.Reason == v1alpha1.ReasonReferenceForbidden || problem.Reason == v1alpha1.ReasonReferenceFailed
	return outcome.Hold{Reason: problem.Reason, Message: message, Failure: unread}
}

// withoutTargets resolves a query for an object that is being deleted. It uses plain IDs only, since
// the targets of refs and selectors may have been deleted first.
func withoutTargets(q reference.Query) reference.Result {
	unresolved := &reference.Problem{Reason: v1alpha1.ReasonReferenceFailed, Message: "an object that is being deleted resolves no references"}
	switch {
	case q.Selector != nil:
		return reference.Result{Source: reference.FromSelector, Field: q.SelectorField, Problem: unresolved}
	case len(q.Refs) > 0:
		return reference.Result{Source: reference.FromRefs, Field: q.RefField, Problem: unresolved}
	case len(q.IDs) > 0:
		return reference.Result{Source: reference.FromIDs, Field: q.IDField, Values: q.IDs}
	default:
		return reference.Result{}
	}
}

// Resolve resolves IDs, refs or a selector, and reports the result.
func (r *References) Resolve(ctx context.Context, q reference.Query) (result reference.Result) {
	r.pins, result = applyPin(r.pins, q, r.resolve(ctx, q))
	r.Report(q.IDField, result)
	return result
}

// Report shows a result in status, and holds if it has a problem. A later result
// for the same ID field replaces it.
func (r *References) Report(idField string, result reference.Result) {
	r.results = slices.DeleteFunc(r.results, func(earlier resolution) bool { return earlier.idField == idField })
	r.results = append(r.results, resolution{idField: idField, Result: result})
}

// applyPin implements `resolve: IfNotPresent`. It pins a result only once AWS has that result, because
// a selector's first result may be incomplete.
func applyPin(pins map[string]identity.Pin, q reference.Query, result reference.Result) (map[string]identity.Pin, reference.Result) {
	kept, pinned := pins[q.IDField]
	if !pinned && !q.Sticky() {
		return pins, result
	}
	query := digest.Of(q.Refs, q.Selector)
	if pinned && kept.Query == query {
		return pins, pinnedResult(result, kept.Values)
	}

	pins = maps.Clone(pins)
	delete(pins, q.IDField)
	if q.Sticky() && result.Problem == nil && q.Applied(result.Values) {
		if pins == nil {
			pins = map[string]identity.Pin{}
		}
		pins[q.IDField] = identity.Pin{Query: query, Values: result.Values}
	}
	return pins, result
}

func pinnedResult(current reference.Result, values []string) reference.Result {
	pinned := reference.Result{Source: current.Source, Field: current.Field, Values: values, Terminating: current.Terminating}
	if slices.Equal(current.Values, values) {
		pinned.Activation = current.Activation
	}
	for _, value := range values {
		target := v1alpha1.ResolvedTarget{Value: value}
		if i := slices.IndexFunc(current.Targets, func(t v1alpha1.ResolvedTarget) bool { return t.Value == value }); i >= 0 {
			target = current.Targets[i]
		}
		pinned.Targets = append(pinned.Targets, target)
	}
	return pinned
}

// maxTargetsShown keeps status small when a selector matches far too much.
const maxTargetsShown = 50

// judge puts the holds and warnings of the references ahead of those in a plan's verdict. It also
// returns the references' entries for status.
func (r *References) judge(plan outcome.Verdict) (outcome.Verdict, []v1alpha1.ResolvedReference) {
	var own outcome.Verdict
	var shown []v1alpha1.ResolvedReference
	for _, result := range r.results {
		if result.Source == reference.FromRefs || result.Source == reference.FromSelector {
			shown = append(shown, v1alpha1.ResolvedReference{Field: result.Field, Targets: result.Targets[:min(len(result.Targets), maxTargetsShown)]})
		}
		if result.Problem != nil {
			own.Holds = append(own.Holds, holdOf(result.Problem, result.Problem.Message))
		}
		if result.Disagreement != "" {
			own.Warn(v1alpha1.ReasonSourcesDisagree, "%s", result.Disagreement)
		}
	}
	plan.Conditions = slices.Insert(plan.Conditions, 0, outcome.True(v1alpha1.TypeReferencesResolved, v1alpha1.ReasonResolved, ""))
	if len(own.Holds) > 0 {
		plan.Set(outcome.FalseFor(v1alpha1.TypeReferencesResolved, own.Holds))
	}
	plan.Holds, plan.Warnings = slices.Concat(own.Holds, plan.Holds), slices.Concat(own.Warnings, plan.Warnings)
	return plan, shown
}
