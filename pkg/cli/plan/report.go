package plan

import (
	"cmp"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// formatVersion changes with any change to the JSON but a new field.
const formatVersion = 1

// A Report is the whole answer. Its JSON is a public format, which docs/reference/commands.md describes.
type Report struct {
	FormatVersion int        `json:"formatVersion"`
	Resources     []Resource `json:"resources"`
	Summary       Summary    `json:"summary"`
}

// A Summary counts the resources by result, and the manifests of other kinds.
type Summary struct {
	Change     int `json:"change"`
	Held       int `json:"held"`
	Unchanged  int `json:"unchanged"`
	NotPlanned int `json:"notPlanned"`
	Error      int `json:"error"`
	Skipped    int `json:"skipped"`

	// Destructive counts the resources that have a destructive write, whatever their result.
	Destructive int `json:"destructive"`
}

// A Result is the first of these that applies to a resource.
type Result string

// The results.
const (
	ResultError      Result = "error"
	ResultNotPlanned Result = "notPlanned"
	ResultHeld       Result = "held"
	ResultChange     Result = "change"
	ResultUnchanged  Result = "unchanged"
)

// A Resource is the plan for one object.
type Resource struct {
	APIVersion   string `json:"apiVersion"`
	Kind         string `json:"kind"`
	Namespace    string `json:"namespace"`
	Name         string `json:"name"`
	ExternalName string `json:"externalName,omitempty"`
	Result       Result `json:"result"`

	Writes     []Write   `json:"writes,omitempty"`
	Later      []string  `json:"later,omitempty"`
	Holds      []Finding `json:"holds,omitempty"`
	Warnings   []Finding `json:"warnings,omitempty"`
	Notes      []string  `json:"notes,omitempty"`
	NotPlanned []string  `json:"notPlanned,omitempty"`
	Error      string    `json:"error,omitempty"`

	AdmissionUnchecked bool `json:"admissionUnchecked,omitempty"`

	// Removed means that the base has the object and the input does not.
	Removed bool `json:"removed,omitempty"`
	// Destructive means that one of Writes is, or that there is a DestructiveLater.
	Destructive bool `json:"destructive,omitempty"`
	// DestructiveLater are those of Later that take something away.
	DestructiveLater []string `json:"destructiveLater,omitempty"`
}

// An Effect is what a write does.
type Effect string

// The effects.
const (
	EffectCreate Effect = "create"
	EffectUpdate Effect = "update"
	EffectDelete Effect = "delete"
)

// A Write is one call.
type Write struct {
	Effect        Effect `json:"effect"`
	Operation     string `json:"operation"`
	Summary       string `json:"summary"`
	RefusedBefore bool   `json:"refusedBefore,omitempty"`
	Destructive   bool   `json:"destructive,omitempty"`
}

// A Finding is a hold or a warning.
type Finding struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// An unplannedError names something that a plan cannot foresee. It follows the words "not planned".
type unplannedError string

func (e unplannedError) Error() string { return string(e) }

// failed takes what the caller may not read in Kubernetes, or cannot reach in AWS, for a limit, and not a fault.
func (r Resource) failed(err error) Resource {
	if apierrors.IsForbidden(err) || errors.As(err, new(unplannedError)) || errors.As(err, new(awsclient.UnreachableError)) {
		r.Result, r.NotPlanned = ResultNotPlanned, []string{err.Error()}
	} else {
		r.Result, r.Error = ResultError, err.Error()
	}
	return r
}

func (r Resource) with(f lifecycle.Forecast) Resource {
	r.ExternalName, r.Later, r.Notes = cmp.Or(f.ExternalName, r.ExternalName), slices.Concat(f.Later, f.LaterLosses), append(r.Notes, f.Notes...)
	r.DestructiveLater, r.Destructive = f.LaterLosses, len(f.LaterLosses) > 0
	for _, w := range f.Writes {
		effect := EffectUpdate
		if w.Adds {
			effect = EffectCreate
		} else if w.Deletes {
			effect = EffectDelete
		}
		r.Writes = append(r.Writes, Write{Effect: effect, Operation: w.Operation, Summary: w.Summary, RefusedBefore: w.Refused, Destructive: w.Destructive})
		r.Destructive = r.Destructive || w.Destructive
	}
	for _, hold := range f.Holds {
		if hold.Failure {
			r.NotPlanned = append(r.NotPlanned, hold.Message)
		} else {
			r.Holds = append(r.Holds, Finding{Reason: string(hold.Reason), Message: hold.Message})
		}
	}
	for _, w := range f.Warnings {
		r.Warnings = append(r.Warnings, Finding{Reason: string(w.Reason), Message: w.Message})
	}

	switch {
	case len(r.NotPlanned) > 0:
		r.Result = ResultNotPlanned
	case len(r.Holds) > 0:
		r.Result = ResultHeld
	case len(r.Writes)+len(r.Later) > 0:
		r.Result = ResultChange
	default:
		r.Result = ResultUnchanged
	}
	return r
}

func newReport(resources []Resource, skipped int) Report {
	slices.SortFunc(resources, func(a, b Resource) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	count, destructive := map[Result]int{}, 0
	for _, r := range resources {
		if count[r.Result]++; r.Destructive {
			destructive++
		}
	}
	return Report{FormatVersion: formatVersion, Resources: resources, Summary: Summary{
		Change: count[ResultChange], Held: count[ResultHeld], Unchanged: count[ResultUnchanged],
		NotPlanned: count[ResultNotPlanned], Error: count[ResultError], Skipped: skipped, Destructive: destructive,
	}}
}

// gates are the values of --fail-on, each with its test.
var gates = map[string]func(Resource) bool{
	"change":      func(r Resource) bool { return len(r.Writes)+len(r.Later) > 0 },
	"destructive": func(r Resource) bool { return r.Destructive },
	"held":        func(r Resource) bool { return len(r.Holds) > 0 },
	"warning":     func(r Resource) bool { return len(r.Warnings) > 0 },
	"not-planned": func(r Resource) bool { return len(r.NotPlanned) > 0 },
}

// ExitCode is 1 for an error. With values of --fail-on, it is 3 if one of them is found. Without any, it
// is 2 if anything is known or suspected to change.
func (r Report) ExitCode(failOn ...string) int {
	switch {
	case r.Summary.Error > 0:
		return 1
	case slices.ContainsFunc(failOn, func(gate string) bool { return slices.ContainsFunc(r.Resources, gates[gate]) }):
		return 3
	case len(failOn) == 0 && r.Summary.Unchanged < len(r.Resources):
		return 2
	default:
		return 0
	}
}
