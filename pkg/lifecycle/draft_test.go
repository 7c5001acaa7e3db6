package lifecycle

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

func TestOnlyAPlainFirstCreateIsDrafted(t *testing.T) {
	type status = v1alpha1.ManagedStatus
	cases := map[string]struct {
		change func(stored *status, o *outcome.Outcome)
		want   bool
	}{
		"Plain":        {func(*status, *outcome.Outcome) {}, true},
		"Update":       {func(_ *status, o *outcome.Outcome) { o.Created = false }, false},
		"NameNotSaved": {func(_ *status, o *outcome.Outcome) { o.Ending = outcome.Failed }, false},
		"Held":         {func(_ *status, o *outcome.Outcome) { o.Holds = []outcome.Hold{{Reason: v1alpha1.ReasonInvalidSpec}} }, false},
		"Warning": {func(_ *status, o *outcome.Outcome) {
			o.Findings.Warnings = []v1alpha1.Warning{{Reason: v1alpha1.ReasonAccountUnchecked}}
		}, false},
		"WasReady": {func(stored *status, _ *outcome.Outcome) { stored.SetConditions(xpv2.Available()) }, false},
	}
	for name, tc := range cases {
		stored, ended := &status{}, outcome.Outcome{Wrote: true, Created: true, Findings: &outcome.Findings{}}
		tc.change(stored, &ended)
		if got := mayDraft(stored, ended, ended.Report(stored, 1, time.Time{})); got != tc.want {
			t.Errorf("%s: want %v, got %v", name, tc.want, got)
		}
	}
}

func TestDraftGivesWayToASavedStatus(t *testing.T) {
	var kept drafts
	kept.keep("uid", draft{status: &v1alpha1.ManagedStatus{Memory: "drafted"}, mirror: "intent"})
	for _, step := range []struct{ stored, want, wantMirror string }{
		{"intent", "drafted", "intent"},
		{"intent", "drafted", "intent"},
		{"another's", "another's", ""},
		{"intent", "intent", ""},
	} {
		mg := &eksv1alpha1.Addon{}
		mg.UID, mg.Status.Memory = "uid", step.stored
		if mirror := kept.resume(mg); mg.Status.Memory != step.want || mirror != step.wantMirror {
			t.Fatalf("over %q: want the status of %q and the mirror %q, got %q and %q", step.stored, step.want, step.wantMirror, mg.Status.Memory, mirror)
		}
	}
}
