package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// failedWriteLog begins the log line of a write that failed.
const failedWriteLog = "Cannot write to AWS"

// expectSteadyFailure checks that a failure is one condition and one event, and
// that it stays so.
func (w kindWorld) expectSteadyFailure(mg *harness.Object[v1alpha1.Managed], reason xpv2.ConditionReason, mentions ...string) {
	w.t.Helper()
	c := mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, reason)
	expectMentions(w.t, c.Message, mentions...)
	mg.WaitForEvent(string(reason))
	w.ExpectSilence()

	var warnings int32
	for _, e := range mg.Events() {
		if e.Message == c.Message {
			warnings += e.Count
		}
	}
	if warnings != 1 {
		w.t.Errorf("want one event that says %q, got %d", c.Message, warnings)
	}
}

func TestMissingConfigThenMissingSecret(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		config := w.Name("late")
		mg := w.apply("spec: {providerConfigRef: {kind: ClusterProviderConfig, name: " + config + "}}")
		w.expectSteadyFailure(mg, v1alpha1.ReasonConfigUnusable, "ClusterProviderConfig", config, "does not exist")

		harness.Apply(w.World, w.ClusterConfig(config, "late-secret"))
		w.Polls(2)
		w.expectSteadyFailure(mg, v1alpha1.ReasonConfigUnusable, "Secret", "late-secret", "does not exist")
		w.ExpectAWSWrites()

		harness.Apply(w.World, harness.CredentialsSecret("late-secret", awssim.DefaultCredentials()))
		mg.Settle()
		w.ExpectAWSWrites(w.create)
	})
}

func TestResourceThatNeverHadAConfigCanBeDeleted(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		mg := w.apply("spec: {providerConfigRef: {kind: ProviderConfig, name: none}}")
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonConfigUnusable)
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites()
	})
}

func TestMissingSecretLosesNoResource(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		mg := w.created()
		name := mg.ExternalName()
		w.Secret.Delete()
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonConfigUnusable)

		mg.Delete()
		w.expectSteadyFailure(mg, v1alpha1.ReasonConfigUnusable, harness.SecretName)
		w.expectInAWS(name, true)

		w.Secret.Reapply()
		mg.WaitGone()
		w.ExpectAWSWrites(w.remove)
	})
}

func TestRefusedCreate(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		fault := w.AWS.Inject(awssim.Fault{
			Filter: awssim.Filter{Operation: w.create},
			Effect: awssim.Refuse(http.StatusForbidden, "AccessDeniedException", "the role may not do that"),
		})
		mg := w.apply()
		w.expectSteadyFailure(mg, v1alpha1.ReasonAWSRefused, w.create, "AccessDeniedException", "the role may not do that")
		w.ExpectAWSWrites(w.create)
		expectMentions(t, w.Logs(), `"msg"="`+failedWriteLog+`" "error"=null`) // Only a line at the level error has that key first.

		// It is tried again slowly, and at once when the spec changes.
		w.Step(time.Hour)
		w.ExpectAWSWrites(w.create)
		fault.Remove()
		mg.Merge(`spec: {forProvider: {tags: {team: b}}}`)
		w.ExpectAWSWrites(w.create)
		mg.Settle()
	})
}

func TestRefusedReadLosesNoResource(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		name := mg.ExternalName()
		fault := w.AWS.Inject(awssim.Fault{Effect: awssim.Refuse(http.StatusForbidden, "AccessDeniedException", "the role may not do that")})
		w.StepUntil(func() error {
			return harness.HasCondition(mg.Get(), xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonAWSRefused)
		})
		w.expectSteadyFailure(mg, v1alpha1.ReasonAWSRefused, "AccessDeniedException", "the role may not do that")

		fault.Remove()
		if got := mg.Settle().GetObservedID(); got != name {
			t.Errorf("the resource was %s, and is now %s", name, got)
		}
		w.ExpectAWSWrites()
	})
}

func TestSpecThatCannotBeCreatedSaysWhatItLacks(t *testing.T) {
	lacks := map[string]string{"Certificate": "domainName", "Addon": "addonName", "TransitGatewayVPCAttachment": "subnetIds"}
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		field := fixtures.ForKind(lacks, w.name)
		mg := w.apply(forProvider(field + ": null"))
		w.expectSteadyFailure(mg, v1alpha1.ReasonInvalidSpec, field, meta.AnnotationKeyExternalName)
		w.ExpectAWSWrites()
	})
}
