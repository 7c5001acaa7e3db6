package e2e

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// expectReady waits for Ready and status.account.
func (w configWorld) expectReady(status corev1.ConditionStatus, account string, mentions ...string) {
	w.t.Helper()
	live := w.config.Wait(func(live resource.ProviderConfig) error {
		config, _ := live.(v1alpha1.Config)
		return errors.Join(harness.HasCondition(config, xpv2.TypeReady, status, ""), equal("the account", account, config.GetIdentity().Account))
	})
	expectMentions(w.t, live.GetCondition(xpv2.TypeReady).Message, mentions...)
}

func TestConfigSaysWhetherItWorksBeforeItIsUsed(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, w configWorld) {
		// With no user and no AWS_REGION, STS is not asked.
		w.expectReady(corev1.ConditionTrue, "")
		w.config.Merge(`spec: {credentials: {secretRef: {name: late}}}`)
		w.expectReady(corev1.ConditionFalse, "", "Secret", "late", "does not exist")
		expectEqual(t, "calls to AWS", 0, w.AWS.Count(awssim.Filter{}))

		w.Setenv("AWS_REGION", "eu-north-1")
		w.RestartProvider()
		const other = "444455556666"
		harness.Apply(w.World, harness.CredentialsSecret("late", w.AWS.AddKey(other, awssim.Credentials{})))
		w.expectReady(corev1.ConditionTrue, other)
		table, err := w.Kubectl("get", "steadycpc,steadypc", "--namespace", w.Namespace, "--field-selector", "metadata.name="+w.config.Name())
		must(t, err)
		expectMentions(t, strings.Join(strings.Fields(table), " "), "READY ACCOUNT", "True "+other)

		w.config.Merge(`spec: {assumeRoleChain: [{roleARN: "` + otherRole + `"}]}`)
		w.expectReady(corev1.ConditionFalse, "", "cannot assume role "+otherRole)
		w.ExpectSilence()
		must(t, w.AWS.AddRole(awssim.Role{ARN: otherRole}))
		w.Step(time.Hour)
		w.expectReady(corev1.ConditionTrue, strings.Split(otherRole, ":")[4])

		// The role's session is due for renewal, and nothing needs it.
		w.AWS.ResetCalls()
		w.Step(56 * time.Minute)
		w.ExpectSilence()
		expectEqual(t, "calls for an idle config", 0, w.AWS.Count(awssim.Filter{Operation: "AssumeRole"}))
	})
}

func TestConfigFollowsItsSecretWithoutAPoll(t *testing.T) {
	t.Parallel()
	w := harness.New(t, harness.WithManager(), harness.WithPoll(365*day))
	w.Config.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable)
	w.Secret.Delete()
	w.Config.WaitFor(xpv2.TypeReady, corev1.ConditionFalse, v1alpha1.ReasonConfigUnusable)
	w.Secret.Reapply()
	w.Config.WaitFor(xpv2.TypeReady, corev1.ConditionTrue, xpv2.ReasonAvailable)
}

func TestConfigIsCheckedInItsUsersRegion(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, w configWorld) {
		w.created(w.use)
		w.expectReady(corev1.ConditionTrue, awssim.Account)
		expectEqual(t, "calls to STS", 1, w.AWS.Count(awssim.Filter{Service: awssim.STS}))

		// A restart changes nothing, and the user's region goes before the pod's.
		w.ExpectSilence()
		version := w.config.Get().GetResourceVersion()
		w.Setenv("AWS_REGION", "eu-north-1")
		w.RestartProvider()
		w.ExpectSilence()
		expectEqual(t, "the config's version", version, w.config.Get().GetResourceVersion())
		for _, call := range w.AWS.Calls(awssim.Filter{Service: awssim.STS}) {
			if call.AccessKey == w.key.AccessKeyID {
				expectEqual(t, "the region", fixtures.CertificateRegion, call.Region)
			}
		}

		w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Service: awssim.STS}, Effect: awssim.ServerError()})
		w.RestartProvider()
		w.expectReady(corev1.ConditionTrue, "")
	})
}
