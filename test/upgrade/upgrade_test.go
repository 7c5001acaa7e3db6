//go:build upgrade

package upgrade

import (
	"fmt"
	"maps"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// TestFleetIsTakenOver is one story, since each step needs the last.
func TestFleetIsTakenOver(t *testing.T) { forEachRelease(t, fleetIsTakenOver) }

func fleetIsTakenOver(t *testing.T, r release) {
	// Built now, since AWS must show a pending create within minutes.
	today := harness.BinaryPath(t)
	w := harness.New(t, harness.OwnControlPlane(), harness.WithoutProvider(), harness.WithSimulator(awssim.Options{Now: time.Now}))
	f := &fleet{World: w, t: t, site: fixtures.NewSite(w.AWS, awssim.Account, "us-east-1"), cutOff: fixtures.NewSite(w.AWS, awssim.Account, "eu-west-1")}
	flags := []string{"--poll=1s", "--poll-state-metric=1s", "--leader-election"}

	t.Log("The earlier release settles a fleet, and loses the answers to three creates.")
	must(t, w.ControlPlane.InstallCRDFiles(r.file("package/crds")))
	earlier := w.StartBinaryAt(r.file("provider"), flags...)
	f.settle()
	showCertificate, showAttachment := w.AWS.Hold(awssim.CertificateVisibility), w.AWS.Hold(awssim.AttachmentVisibility)
	reconnect := f.loseCreates()
	metrics := w.MetricNames()
	must(t, earlier.Terminate(t.Context()))
	conditions := f.conditions()
	reconnect()
	w.AWS.ResetCalls()

	t.Log("Today's takes over. An edit is due, and AWS does not list what was created yet.")
	f.retagged.Merge(forProvider("tags: {name: null, team: a}"))
	must(t, w.ControlPlane.InstallCRDFiles(todaysCRDs))
	w.StartBinaryAt(today, flags...)
	f.awaitSearch(awssim.ACM)
	f.awaitSearch(awssim.EC2)
	showCertificate()
	showAttachment()
	f.expectCreatesFound()
	w.ExpectSilence()
	f.expectWrites(map[string]int{"TagResource": 1, "UntagResource": 1})

	now := f.conditions()
	maps.DeleteFunc(now, func(key conditionKey, _ conditionState) bool { _, had := conditions[key]; return !had })
	if diff := cmp.Diff(conditions, now); diff != "" {
		t.Errorf("conditions: -before, +after:\n%s", diff)
	}

	t.Log("It honours what the release remembered: a renewal request, and an adoption.")
	must(t, f.site.ExportCertificate(f.waiting.ExternalName()))
	f.adopted.Delete()
	added := f.apply(f.site.NewCertificate("added"))
	f.waiting.WaitFor(acmv1alpha1.TypeRenewed, corev1.ConditionTrue, "")
	f.adopted.WaitGone()
	added.Settle()
	for _, call := range w.AWS.Calls(awssim.Filter{Operation: "DeleteAddon"}) {
		if call.Params["preserve"] != "true" {
			t.Error("the adopted add-on's software was not preserved")
		}
	}
	f.expectWrites(map[string]int{"RenewCertificate": 1, "DeleteAddon": 1, "RequestCertificate": 1})

	// Some appear only with the first create, update or deletion.
	expectKept(t, "metrics", metrics, w.MetricNames())
}

// awaitSearch gives the provider several passes over a pending create. In those it may
// wait, or repeat the call in a way that AWS recognises.
func (f *fleet) awaitSearch(service string) {
	f.t.Helper()
	const enough = 8
	f.Eventually(func() error {
		if calls := f.AWS.Count(awssim.Filter{Service: service, Region: f.cutOff.Name}); calls < enough {
			return fmt.Errorf("the pending create has caused only %d calls to %s", calls, service)
		}
		return nil
	})
}

// expectCreatesFound checks that each pending create ends as one resource.
func (f *fleet) expectCreatesFound() {
	f.t.Helper()
	for _, o := range f.pending {
		o.Settle()
	}
	aws := f.cutOff.Snapshot()
	if len(aws.Certificates) != 1 || len(aws.Addons) != 1 || len(aws.Attachments) != 1 {
		f.t.Errorf("want one resource for each pending create, got %d certificates, %d add-ons and %d attachments",
			len(aws.Certificates), len(aws.Addons), len(aws.Attachments))
	}
}

// expectWrites checks the writes since the last check, and starts counting anew.
func (f *fleet) expectWrites(want map[string]int) {
	f.t.Helper()
	got := map[string]int{}
	for _, call := range f.AWS.Calls(awssim.Filter{Mutates: true}) {
		// AWS was hiding these two, so a repeat was due.
		repeat := call.Region == f.cutOff.Name && (call.Operation == "RequestCertificate" || call.Operation == "CreateTransitGatewayVpcAttachment")
		if !repeat {
			got[call.Operation]++
		}
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		f.t.Errorf("writes to AWS: -due, +sent:\n%s", diff)
	}
	f.AWS.ResetCalls()
}

type conditionKey struct {
	Object string
	Type   xpv2.ConditionType
}

// A conditionState has the time, which shows a status that changed and changed back.
type conditionState struct {
	Status corev1.ConditionStatus
	Since  time.Time
}

// conditions returns those of all resources but the pending creates, which must move on.
func (f *fleet) conditions() map[conditionKey]conditionState {
	f.t.Helper()
	all := map[conditionKey]conditionState{}
	for _, mg := range f.Managed() {
		if mg.GetRegion() == f.cutOff.Name {
			continue
		}
		for _, c := range mg.GetManagedStatus().Conditions {
			all[conditionKey{mg.GetName(), c.Type}] = conditionState{c.Status, c.LastTransitionTime.Time}
		}
	}
	return all
}
