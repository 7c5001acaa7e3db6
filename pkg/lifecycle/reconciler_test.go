package lifecycle_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	create = "RequestCertificate"
	tag    = "AddTagsToCertificate"
)

// A subject is one new Certificate, which the test reconciles one call at a time.
type subject struct {
	*harness.World

	t  *testing.T
	mg *harness.Object[*acmv1alpha1.Certificate]
}

func newSubject(t *testing.T) subject {
	t.Helper()
	t.Parallel()
	w := harness.New(t, harness.WithPoll(time.Minute), harness.WithSimulator(awssim.Options{Behavior: fixtures.ProductionPace()}))
	return subject{World: w, t: t, mg: harness.Apply(w, fixtures.NewSite(w.AWS, awssim.Account, "us-east-1").NewCertificate("shop"))}
}

// reconcile calls Reconcile once, and returns its requests for the object, and its writes to AWS.
func (s subject) reconcile() (steps []string) {
	s.t.Helper()
	return s.reconcileWith(func(int) error { return nil })
}

// reconcileWith also calls before ahead of each of those steps. An error fails a request.
func (s subject) reconcileWith(before func(step int) error) (steps []string) {
	s.t.Helper()
	defer s.Intercept(nil)
	s.Intercept(func(r harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if r.Name == s.mg.Name() {
			steps = append(steps, r.Verb+strings.TrimPrefix(r.Resource, "certificates"))
			if err := before(len(steps)); err != nil {
				return nil, err
			}
		}
		return send()
	})
	defer s.AWS.AddHook(awssim.Hook{Before: func(call awssim.Call) awssim.Verdict {
		if call.Mutates {
			steps = append(steps, call.Operation)
			_ = before(len(steps)) // Only requests to Kubernetes are made to fail.
		}
		return awssim.Proceed
	}})()
	_, _ = s.mg.Reconcile() // The tests look at what was saved.
	return steps
}

func (s subject) expect(what string, want, got any) {
	s.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.t.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}

func (s subject) expectOneCertificate() {
	s.t.Helper()
	s.Run(10 * time.Minute)
	s.expect("settled", nil, harness.Settled(s.mg.Get()))
	s.expect("certificates", 1, len(s.AWS.Region("us-east-1").Snapshot().Certificates))
}

func (s subject) edit(step int) func(int) error {
	return func(at int) error {
		if at == step {
			s.mg.Merge("spec: {forProvider: {tags: {edited: meanwhile}}}")
		}
		return nil
	}
}

// The steps of a create are: the finalizer, the mirror, the intent, the call, the name, and status.
var createSteps = []string{"patch", "patch/status", "patch", create, "patch", "patch/status"}

func TestCreateLeavesNothingForALaterReconcileToSave(t *testing.T) {
	s := newSubject(t)
	s.expect("the steps", createSteps, s.reconcile())
	live := s.mg.Get()
	s.expect("the external name", s.AWS.Region("us-east-1").Snapshot().Certificates[0].ARN, meta.GetExternalName(live))
	s.expect("the mirror", live.Annotations[v1alpha1.AnnotationKeyMemory], live.Status.Memory)
	s.expect("Ready", xpv2.ReasonCreating, live.GetCondition(xpv2.TypeReady).Reason)
	s.expect("the record of the write", v1alpha1.WriteAccepted, live.Status.Writes[0].Result)
	s.expectOneCertificate()
	s.expect("the steps of a poll", []string{}, s.reconcile())
}

func TestCreateWhenOneSaveFails(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		step    int
		creates int
	}{"Finalizer": {1, 0}, "Mirror": {2, 0}, "Intent": {3, 0}, "Name": {5, 1}, "Status": {6, 1}} {
		t.Run(name, func(t *testing.T) {
			s := newSubject(t)
			s.reconcileWith(func(step int) error { return map[int]error{tc.step: errors.New("the API server is down")}[step] })
			s.expect("creates", tc.creates, s.AWS.Count(awssim.Filter{Operation: create}))
			if live := s.mg.Get(); tc.creates == 0 {
				s.expect("an intent is stored", false, strings.Contains(live.Annotations[v1alpha1.AnnotationKeyMemory]+live.Status.Memory, `"doubt"`))
			}
			s.expectOneCertificate()
		})
	}
}

func TestEditDuringACreate(t *testing.T) {
	t.Parallel()
	// The runtime records that a create has failed. That save meets the edit, and is then forced.
	failureSaved := []string{"patch", "get", "patch"}
	for name, tc := range map[string]struct {
		step int
		// after are the steps that follow the one which the edit precedes.
		after []string
	}{
		"BeforeTheMirrorNothingIsSent":        {2, failureSaved},
		"BeforeTheIntentTheMirrorIsTakenBack": {3, append([]string{"patch/status"}, failureSaved...)},
		"DuringTheCallNameAndStatusAreSaved":  {4, []string{"patch", "get", "patch", "patch/status", "get", "patch/status"}},
		"BeforeStatusItIsSavedAllTheSame":     {6, []string{"get", "patch/status"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSubject(t)
			steps := s.reconcileWith(s.edit(tc.step))
			s.expect("the steps", append(createSteps[:tc.step:tc.step], tc.after...), steps)
			live, sent := s.mg.Get(), tc.step >= 4
			s.expect("the name is saved", sent, meta.GetExternalName(live) != "")
			s.expect("the write is recorded", sent, len(live.Status.Writes) == 1)
			s.expect("the mirror has an intent", false, strings.Contains(live.Status.Memory, `"doubt"`))
			s.expectOneCertificate()
		})
	}
}

func TestWriteWithoutAnIntentIsFenced(t *testing.T) {
	s := newSubject(t)
	s.expectOneCertificate()
	s.mg.Merge("spec: {forProvider: {tags: {name: first}}}")
	s.expect("the steps when the spec changes meanwhile", []string{"get"}, s.reconcileWith(s.edit(1)))
	s.mg.Merge("spec: {forProvider: {tags: {edited: null}}}")
	s.expect("the steps otherwise", []string{"get", tag, "patch/status"}, s.reconcile())
	s.expectOneCertificate()
}

func TestRefusedWriteIsRepeatedEverMoreSlowly(t *testing.T) {
	s := newSubject(t)
	s.expectOneCertificate()
	refusal := s.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: tag}, Effect: awssim.Deny()})
	s.mg.Merge("spec: {forProvider: {tags: {name: other}}}")
	s.Run(time.Hour)
	inFirstHour := refusal.Hits()
	s.Run(time.Hour)
	if later := refusal.Hits() - inFirstHour; inFirstHour < 2 || inFirstHour > 10 || later >= inFirstHour {
		t.Errorf("want a few tries in the first hour and fewer in the second, got %d and %d", inFirstHour, later)
	}
	s.expect("Synced", v1alpha1.ReasonAWSRefused, s.mg.Get().GetCondition(xpv2.TypeSynced).Reason)

	refusal.Remove()
	s.mg.Annotate(meta.AnnotationKeyReconcileRequestedAt, "now")
	s.expect("a request tries at once", true, strings.Contains(strings.Join(s.reconcile(), " "), tag))
	s.expectOneCertificate()
}

func TestOutageIsOneWriteOfStatus(t *testing.T) {
	s := newSubject(t)
	s.expectOneCertificate()
	outage := s.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: tag}, Effect: awssim.ServerError()})
	s.mg.Merge("spec: {forProvider: {tags: {name: other}}}")
	s.expect("the first try", []string{"get", tag, "patch/status"}, s.reconcile())
	s.expect("the second try", []string{"get", tag}, s.reconcile())
	outage.Remove()
	s.expectOneCertificate()
}
