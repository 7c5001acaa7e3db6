package lifecycle

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

// A Forecast is what the controller would do about an object, in terms that all kinds share.
type Forecast struct {
	// ExternalName is empty for a resource that has none yet.
	ExternalName string

	Writes []PlannedWrite
	// Later describes further writes, which depend on AWS's answers.
	Later []string
	// LaterLosses is Later for writes that are destructive.
	LaterLosses []string

	// Claims is set if the object would create or adopt a resource that another could name too. It is
	// the same for all objects that would.
	Claims string
	// Donor is the object whose resource this one would take over in a rename.
	Donor types.NamespacedName

	// A hold with Failure set stands for a part of the object that could not be planned.
	Holds    []outcome.Hold
	Warnings []v1alpha1.Warning

	// Notes describe what happens to the object without a change in AWS.
	Notes []string
}

// A PlannedWrite describes an Action, without the means to send it.
type PlannedWrite struct {
	Operation, Summary         string
	Adds, Deletes, Destructive bool

	// Refused means that AWS has refused the same request before.
	Refused bool
}

// addTo adds one reconcile's decision to a forecast. Its writes and notes are appended, and its holds
// and warnings replace the earlier ones.
func (d *Decision[M]) addTo(f Forecast, mg v1alpha1.Managed) Forecast {
	f.ExternalName = cmp.Or(mg.GetObservedID(), f.ExternalName)
	for _, w := range d.Writes {
		last := retry.History(mg.GetManagedStatus().Writes).Last(w.key())
		refused := last != nil && last.Request == w.Request && last.Result == v1alpha1.WriteRefused
		f.Writes = appendNew(f.Writes, PlannedWrite{Operation: w.Operation, Summary: w.Summary, Adds: w.Adds, Deletes: w.Deletes, Destructive: w.Destructive, Refused: refused})
	}

	unread := slices.DeleteFunc(slices.Clone(d.waived), func(h outcome.Hold) bool { return !h.Failure })
	f.Holds = slices.Concat(d.Holds, unread)
	f.Warnings = slices.DeleteFunc(slices.Clone(d.Warnings), func(w v1alpha1.Warning) bool {
		return slices.ContainsFunc(unread, func(h outcome.Hold) bool { return h.Message == w.Message })
	})

	mayUpdate := adapter.Policies(mg).ShouldUpdate()
	if f.Later, f.LaterLosses = d.later(meta.WasDeleted(mg), mayUpdate), nil; mayUpdate {
		f.LaterLosses = d.LaterLosses
	}
	if meta.WasDeleted(mg) && adapter.Policies(mg).ShouldDelete() {
		// All that is left to do for such an object is to delete.
		f.Later, f.LaterLosses = nil, f.Later
	}
	if d.Donor != nil {
		f.Donor = d.Donor.NamespacedName
	}
	if name := cmp.Or(d.unique, d.Location.ARN); name != "" && (d.Creates || d.Adopted && mayUpdate) {
		f.Claims = path.Join(d.Location.Account, mg.GetRegion(), name)
	}
	switch {
	case d.Release && len(d.Writes) > 0:
		f.Notes = appendNew(f.Notes, "the object is removed and the resource stays in AWS, because the policies do not allow Delete")
	case d.Release:
		f.Notes = appendNew(f.Notes, "the object is removed, and nothing changes in AWS")
	case d.Promoted:
		f.Notes = appendNew(f.Notes, d.Memory.Name+" takes the place of "+d.Location.Name)
	case d.Adopted && len(d.Holds) == 0 && f.Donor.Name == "":
		f.Notes = appendNew(f.Notes, "it adopts "+d.Location.Name+", which exists")
	}
	if !mayUpdate && len(d.Pending) > 0 && len(d.Writes)+len(d.Holds) == 0 {
		f.Notes = appendNew(f.Notes, "the spec and AWS differ in "+d.pendingFields()+", but managementPolicies do not allow Update")
	}
	return f
}

// later describes what follows this decision. If AWS differs from the spec and nothing is sent now, it
// says why.
func (d *Decision[M]) later(deleting, mayUpdate bool) []string {
	switch {
	case deleting && d.relativesRemain() && !d.Release && len(d.Holds) == 0:
		return []string{"its successor and predecessors are deleted too, one by one"}
	case d.Creates && len(d.Memory.Retired) > 0:
		return append(slices.Clone(d.Later), "its predecessors are deleted once they are no longer needed")
	case len(d.Writes) > 0:
		return d.Later
	case len(d.Holds) > 0 || d.Release:
		return nil
	case deleting:
		return []string{"the deletion continues once AWS has finished the operation that is in progress"}
	case !mayUpdate:
		return nil
	case len(d.Later)+len(d.LaterLosses) > 0:
		return d.Later
	case d.Location.Awaited:
		return []string{"the resource has been created, and what follows depends on how AWS shows it"}
	case len(d.Pending) > 0:
		return []string{"the change to " + d.pendingFields() + " has to wait until AWS has finished the operation that is in progress"}
	default:
		return nil
	}
}

// relativesRemain reports whether a relative is left after the decision's writes, which delete at most one.
func (d *Decision[M]) relativesRemain() bool {
	retires := slices.ContainsFunc(d.Writes, func(w write[M]) bool { return w.Deletes && w.Purpose != "" })
	return d.Memory.Successor != nil || len(d.Memory.Retired) > 1 || len(d.Memory.Retired) == 1 && !retires
}

func (d *Decision[M]) pendingFields() string {
	return strings.ReplaceAll(strings.Join(d.Pending, ", "), explain.Field(""), "")
}

func appendNew[E comparable](list []E, item E) []E {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
