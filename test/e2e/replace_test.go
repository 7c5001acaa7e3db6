package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

func TestReplaceIsLikeApply(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		mg := w.created(forProvider("tags: {old: x}"))
		before := mg.Get()

		outage := w.AWS.Inject(awssim.Fault{Effect: awssim.Refuse(http.StatusForbidden, "AccessDeniedException", "no")})
		mg.Replace(forProvider("tags: {old: null}"))
		mg.Wait(func(live v1alpha1.Managed) error {
			return errors.Join(
				equal("the finalizers", before.GetFinalizers(), live.GetFinalizers()),
				equal("the external name", meta.GetExternalName(before), meta.GetExternalName(live)),
				equal("the memory", before.GetAnnotations()[v1alpha1.AnnotationKeyMemory], live.GetAnnotations()[v1alpha1.AnnotationKeyMemory]),
			)
		})
		outage.Remove()
		mg.Settle()
		w.ExpectAWSWrites(w.untag)
		w.expectTags(mg, map[string]string{"team": "a"})
	})
}

// dieAfter stops the provider once AWS has got a call, before it can save anything more.
func (s *story[T]) dieAfter(operation string, begin func()) {
	s.t.Helper()
	var dead atomic.Bool
	s.Intercept(func(_ harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if dead.Load() {
			return nil, errors.New("killed")
		}
		return send()
	})
	defer s.Intercept(nil)
	defer s.AWS.AddHook(awssim.Hook{After: func(call awssim.Call) awssim.Verdict {
		dead.CompareAndSwap(false, call.Operation == operation)
		return awssim.Proceed
	}})()
	begin()
	s.Eventually(func() error { return equal("whether the call was made", true, dead.Load()) })
	s.StopProvider()
}

func TestReplaceRenewsOnce(t *testing.T) {
	c := issuedCertificate(t, noFlag, forProvider("renewal: {minInterval: 0s}"))
	c.export()
	c.dieAfter("RenewCertificate", func() { c.mg.Replace(forProvider("renewal: {trigger: 1}")) })
	c.export()
	c.mg.Replace()

	c.StartProvider()
	c.Step(time.Hour)
	expectEqual(t, "handledTrigger", 1, c.settle("RenewCertificate").Status.Renewal.HandledTrigger)
}

func TestReplaceAfterAKillCreatesOnce(t *testing.T) {
	c := newCertificateStory(t)
	c.dieAfter("RequestCertificate", func() { c.apply(noFlag) })
	c.mg.Replace()
	c.Step(2 * time.Hour)
	c.StartProvider()
	c.settle("RequestCertificate")
}

func TestOldMemoryInAManifestIsNotBelieved(t *testing.T) {
	c := issuedCertificate(t, noFlag, forProvider("renewal: {minInterval: 0s}"))
	c.export()
	saved := c.mg.Get().GetAnnotations()
	c.mg.Edit(func(mg *acmv1alpha1.Certificate) { mg.SetAnnotations(saved) })
	c.edit("renewal: {trigger: 1}")
	c.expectRenewal()
	c.export()
	c.mg.Reapply()
	c.settle()
}

func TestReplaceIsNoReconcileRequest(t *testing.T) {
	a := activeAddon(t)
	a.mg.Patch(`metadata: {annotations: {crossplane.io/reconcile-requested-at: "1"}}`)
	a.Polls(2)
	a.mg.Replace()
	a.Polls(2)
	expectEqual(t, "the request", "1", a.mg.Get().Annotations[meta.AnnotationKeyReconcileRequestedAt])
}

func TestReplacedAddonIsStillOurs(t *testing.T) {
	a := activeAddon(t, ownSoftware)
	a.mg.Replace()
	a.settle()
	a.mg.Delete()
	a.mg.WaitGone()
	a.ExpectAWSWrites("DeleteAddon")
	a.expectParams("DeleteAddon", awssim.Params{"preserve": ""})
}

func TestMemoryCanBeReset(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		mg := w.created()
		mg.Patch(`metadata: {annotations: {steady.crossplane.io/memory: '{"v":1}'}}`)
		mg.WaitForEvent("AdoptedExternalResource")
		mg.Settle()
		w.ExpectAWSWrites()
	})
}

func TestAdmissionPolicyKeepsTheFinalizer(t *testing.T) {
	c := newCertificateStory(t, harness.OwnControlPlane())
	c.ApplyFile("../../cluster/standalone/admission.yaml")
	c.apply(noFlag)
	c.settle(requestCertificate)
	kubectl := func(args ...string) error {
		_, err := c.Kubectl(append(args, "--namespace", c.Namespace)...)
		return err
	}
	expectRefused := func(why string, args ...string) {
		t.Helper()
		// The API server takes a moment to compile a new policy.
		c.Eventually(func() error {
			err := kubectl(append(args, "--dry-run=server")...)
			return equal(fmt.Sprint("refused, given ", err), true, err != nil && strings.Contains(err.Error(), why))
		})
	}

	c.StopProvider()
	c.mg.Replace()
	expectRefused("put its finalizer back", "delete", "acmcert", c.mg.Name())
	c.StartProvider()
	must(t, c.aws.EditCertificate(c.shown().ARN, func(in *awssim.Certificate) { in.InUseBy = []string{"arn:listener"} }))
	c.Polls(2)

	c.mg.DeleteAndAwaitHeir()
	c.expectHold(acmv1alpha1.ReasonInUse)
	manifest := filepath.Join(t.TempDir(), "certificate.yaml")
	must(t, os.WriteFile(manifest, []byte(c.Merged(example(t, c.example), noFlag)), 0o600))
	expectRefused("would drop its finalizer", "replace", "-f", manifest)
	must(t, kubectl("patch", "acmcert", c.mg.Name(), "--type=merge", "-p", "metadata: {finalizers: null}", "--dry-run=server"))

	// The provider's own removal of the finalizer passes too.
	must(t, c.aws.EditCertificate(c.shown().ARN, func(in *awssim.Certificate) { in.InUseBy = nil }))
	c.mg.WaitGone()
	c.ExpectAWSWrites(deleteCertificate)
}
