package lifecycle

import (
	"context"
	"maps"
	"slices"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// A pin is the result that a reference under resolve: IfNotPresent keeps.
type pin struct {
	Query  string   `json:"query"`
	Values []string `json:"values"`
}

// Resolve resolves IDs, refs or a selector, and reports the result.
func (p *Pass[T, M]) Resolve(ctx context.Context, q reference.Query) reference.Result {
	result := p.controller.References.Resolve(ctx, p.Object, q, p.Wake)
	p.memory.Pins, result = applyPin(p.memory.Pins, q, result)
	p.Report(q.IDField, result)
	return result
}

// Report shows a result in status, and holds if it has a problem. A later result
// for the same ID field replaces it.
func (p *Pass[T, M]) Report(idField string, result reference.Result) {
	p.references = slices.DeleteFunc(p.references, func(r resolution) bool { return r.key == idField })
	p.references = append(p.references, resolution{key: idField, Result: result})
}

// applyPin pins a sticky result once AWS has it, not before: the first answer to
// a selector may be a partial one.
func applyPin(pins map[string]pin, q reference.Query, result reference.Result) (map[string]pin, reference.Result) {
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
	if q.Sticky() && result.Problem == nil && slices.Equal(result.Values, q.Live) {
		if pins == nil {
			pins = map[string]pin{}
		}
		pins[q.IDField] = pin{Query: query, Values: result.Values}
	}
	return pins, result
}

func pinnedResult(current reference.Result, values []string) reference.Result {
	pinned := reference.Result{Source: current.Source, Field: current.Field, Values: values}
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

// judgeReferences returns what the pass's references add to the verdict and to status.
func judgeReferences(resolutions []resolution) (Verdict, []v1alpha1.ResolvedReference) {
	var verdict Verdict
	var shown []v1alpha1.ResolvedReference
	for _, r := range resolutions {
		if r.Source == reference.FromRefs || r.Source == reference.FromSelector {
			shown = append(shown, v1alpha1.ResolvedReference{Field: r.Field, Targets: r.Targets[:min(len(r.Targets), maxTargetsShown)]})
		}
		if r.Problem != nil {
			verdict.Hold(r.Problem.Reason, "%s", r.Problem.Message)
		}
		if r.Disagreement != "" {
			verdict.Warn(v1alpha1.ReasonSourcesDisagree, "%s", r.Disagreement)
		}
	}
	if len(verdict.Holds) > 0 {
		verdict.Set(falseFor(v1alpha1.TypeReferencesResolved, verdict.Holds))
	}
	return verdict, shown
}
