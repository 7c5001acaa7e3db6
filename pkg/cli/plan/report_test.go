package plan

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

var (
	update = []lifecycle.PlannedWrite{{Operation: "Update", Summary: "a"}}
	held   = outcome.Hold{Reason: "Why", Message: "b"}
	unread = outcome.Hold{Message: "c", Failure: true}
)

func TestResultAndExitCode(t *testing.T) {
	var r Resource
	for name, tc := range map[string]struct {
		resource Resource
		want     Result
		code     int
	}{
		"Nothing":   {r.with(lifecycle.Forecast{Notes: []string{"n"}, Warnings: []v1alpha1.Warning{{}}}), ResultUnchanged, 0},
		"Write":     {r.with(lifecycle.Forecast{Writes: update}), ResultChange, 2},
		"OnlyLater": {r.with(lifecycle.Forecast{Later: []string{"l"}}), ResultChange, 2},
		"Held":      {r.with(lifecycle.Forecast{Writes: update, Holds: []outcome.Hold{held}}), ResultHeld, 2},
		"Unread":    {r.with(lifecycle.Forecast{Holds: []outcome.Hold{held, unread}}), ResultNotPlanned, 2},
		"Forbidden": {r.failed(apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))), ResultNotPlanned, 2},
		"Refused":   {r.failed(refusal(apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("a policy says no")))), ResultError, 1},
	} {
		if code := newReport([]Resource{tc.resource}, 0).ExitCode(); tc.resource.Result != tc.want || code != tc.code {
			t.Errorf("%s: want %s and %d, got %s and %d", name, tc.want, tc.code, tc.resource.Result, code)
		}
	}
}

func fullReport() Report {
	return newReport([]Resource{
		Resource{APIVersion: "v", Kind: "K", Namespace: "ns", Name: "two"}.failed(errors.New("e")),
		Resource{APIVersion: "v", Kind: "K", Namespace: "ns", Name: "one", AdmissionUnchecked: true}.with(lifecycle.Forecast{
			ExternalName: "id", Writes: []lifecycle.PlannedWrite{{Operation: "Create", Summary: "a", Adds: true, Refused: true}},
			Later: []string{"l"}, Holds: []outcome.Hold{held, unread}, Warnings: []v1alpha1.Warning{{Reason: "W", Message: "w"}}, Notes: []string{"n"},
		}),
	}, 3)
}

// Scripts read this form, so fields may only be added.
func TestJSONKeepsItsForm(t *testing.T) {
	const want = `{"formatVersion":1,"resources":[{"apiVersion":"v","kind":"K","namespace":"ns","name":"one","externalName":"id","result":"notPlanned",` +
		`"writes":[{"effect":"create","operation":"Create","summary":"a","refusedBefore":true}],"later":["l"],"holds":[{"reason":"Why","message":"b"}],` +
		`"warnings":[{"reason":"W","message":"w"}],"notes":["n"],"notPlanned":["c"],"admissionUnchecked":true},` +
		`{"apiVersion":"v","kind":"K","namespace":"ns","name":"two","result":"error","error":"e"}],` +
		`"summary":{"change":0,"held":0,"unchanged":0,"notPlanned":1,"error":1,"skipped":3,"destructive":0}}`
	got, err := json.Marshal(fullReport())
	if diff := cmp.Diff(want, string(got)); diff != "" || err != nil {
		t.Errorf("error %v, and -want +got:\n%s", err, diff)
	}
}

func TestText(t *testing.T) {
	const want = `K ns/one (id)
  = n
  + Create: a (AWS has refused this before; see the object's Synced)
  > later: l
  x held, Why: b
  ! w
  ? not planned: c
K ns/two
  x error: e
Admission was not checked where a dry run is not possible: those manifests were merged locally.
0 to change, 0 held, 0 unchanged, 1 not planned, 1 failed, 3 of other kinds skipped.
`
	if diff := cmp.Diff(want, fullReport().Text(false)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if got := fullReport().Text(true); !strings.Contains(got, "\x1b[31m  x error: e\x1b[0m\n") {
		t.Errorf("the error is not red: %q", got)
	}
}

func TestFailOn(t *testing.T) {
	var r Resource
	found := map[string]Resource{
		"":                   r.with(lifecycle.Forecast{Notes: []string{"n"}}),
		"change":             r.with(lifecycle.Forecast{Writes: update}),
		"change destructive": r.with(lifecycle.Forecast{LaterLosses: []string{"l"}}),
		"held not-planned":   r.with(lifecycle.Forecast{Holds: []outcome.Hold{held, unread}}),
		"warning":            r.with(lifecycle.Forecast{Warnings: []v1alpha1.Warning{{}}}),
		"not-planned":        r.failed(awsclient.UnreachableError{Err: errors.New("e")}),

		"change destructive held": r.with(lifecycle.Forecast{Writes: []lifecycle.PlannedWrite{{Destructive: true}}, Holds: []outcome.Hold{held}}),
	}
	for findings, resource := range found {
		for gate := range gates {
			want := 0
			if strings.Contains(findings, gate) {
				want = 3
			}
			if got := newReport([]Resource{resource}, 0).ExitCode(gate); got != want {
				t.Errorf("--fail-on %s with %q: want %d, got %d", gate, findings, want, got)
			}
		}
	}
	if got := fullReport().ExitCode("held"); got != 1 {
		t.Errorf("want 1 for an error, got %d", got)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	report := newReport([]Resource{Resource{Kind: "K", Name: "n"}.failed(errors.New("<b>@all\n```\n# a\r\x1b[2J"))}, 0)
	const want = "| To change | Destructive | Held | Not planned | Failed | Unchanged |\n|--:|--:|--:|--:|--:|--:|\n| 0 | 0 | 0 | 0 | 1 | 0 |\n\n" +
		"``````text\nK n\n  x error: <b>@all\n    ```\n    # a\ufffd\ufffd[2J\n0 to change, 0 held, 0 unchanged, 1 failed.\n``````\n"
	if diff := cmp.Diff(want, report.Markdown()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
