package e2e

import (
	"errors"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

const (
	otherAccount = "777788889999"
	foreignUID   = "00000000-0000-4000-8000-000000000000"

	orphan  = "spec: {managementPolicies: [Observe, Create, Update]}"
	observe = "spec: {managementPolicies: [Observe]}"
)

// useKeys puts other keys into the Secret of a world's config.
func useKeys(w *harness.World, c awssim.Credentials) {
	w.Secret.Edit(func(s *corev1.Secret) { s.Data = harness.CredentialsSecret(s.Name, c).Data })
}

func TestKeysOfAnotherAccountChangeNothing(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		name := mg.ExternalName()
		w.Step(time.Hour)
		theirs := w.AWS.AddKey(otherAccount, awssim.Credentials{})
		useKeys(w.World, theirs)
		w.expectSteadyFailure(mg, v1alpha1.ReasonAccountMismatch, awssim.Account, otherAccount)

		useKeys(w.World, awssim.DefaultCredentials())
		expectEqual(t, "the resource", name, mg.Settle().GetObservedID())

		useKeys(w.World, theirs)
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonAccountMismatch)
		mg.Delete()
		w.expectSteadyFailure(mg, v1alpha1.ReasonAccountMismatch, "managementPolicies")
		w.ExpectAWSWrites()

		useKeys(w.World, awssim.DefaultCredentials())
		mg.WaitGone()
		w.ExpectAWSWrites(w.remove)
	})
}

func TestAccountIsNotCheckedWithoutSTS(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		outage := w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Service: awssim.STS}, Effect: awssim.Refuse(http.StatusForbidden, "AccessDenied", "no")})
		mg := w.created()
		mg.WaitForEvent(string(v1alpha1.ReasonAccountUnchecked))

		// The ARN stands in for a binding, and STS is asked again before "not found" is believed.
		w.Step(time.Hour)
		w.StopProvider()
		useKeys(w.World, w.AWS.AddKey(otherAccount, awssim.Credentials{}))
		outage.Remove()
		w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Service: awssim.STS}, Effect: awssim.Refuse(http.StatusForbidden, "InvalidClientTokenId", "new"), Times: 1})
		w.StartProvider()
		w.expectSteadyFailure(mg, v1alpha1.ReasonAccountMismatch, awssim.Account, otherAccount)

		useKeys(w.World, awssim.DefaultCredentials())
		expectEqual(t, "the warnings", nil, mg.Settle().GetManagedStatus().Warnings)
		w.ExpectAWSWrites()
	})
}

func TestNotFoundIsNotBelievedWithoutSTS(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Service: awssim.STS}, Effect: awssim.Refuse(http.StatusForbidden, "AccessDenied", "no")})
		mg := w.created()
		w.Step(time.Hour)
		useKeys(w.World, w.AWS.AddKey(otherAccount, awssim.Credentials{}))
		w.expectSteadyFailure(mg, v1alpha1.ReasonAWSUnavailable, "STS")
		mg.DeleteAndAwaitHeir()
		w.expectSteadyFailure(mg, v1alpha1.ReasonAWSUnavailable, "STS", "managementPolicies")
		w.ExpectAWSWrites()

		// Once AWS has accepted the deletion, "not found" needs no confirmation.
		useKeys(w.World, awssim.DefaultCredentials())
		mg.WaitGone()
		w.ExpectAWSWrites(w.remove)
	})
}

func TestBystanderNeverDeletes(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		owner := w.created()
		name := owner.ExternalName()
		second := w.apply("metadata: {name: second}", externalNamePatch(name))
		second.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonOwnedByAnother)
		owner.Merge(observe)

		w.AWS.Configure(func(b *awssim.Behavior) { b.Latency.Answer = 50 * time.Millisecond })
		owner.Delete()
		second.Delete()
		owner.WaitGone()
		second.WaitGone()
		w.ExpectAWSWrites()
		w.expectInAWS(name, true)
	})
}

func TestBystanderDoesNotRenewWhatItsOwnerHas(t *testing.T) {
	c := issuedCertificate(t, noFlag, orphan, forProvider("renewal: {minInterval: 0s}"))
	c.export()
	second := harness.ApplyYAML[v1alpha1.Managed](c.World, c.Merged(example(t, c.example),
		"metadata: {name: second}", noFlag, externalNamePatch(c.arn()), forProvider("renewal: {minInterval: 0s}")))
	second.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonOwnedByAnother)
	second.Merge(forProvider("renewal: {trigger: 1}"))
	c.edit("renewal: {trigger: 1}")
	c.expectRenewal()
	c.export()

	c.mg.Delete()
	second.Settle()
	c.ExpectAWSWrites("RemoveTagsFromCertificate", "AddTagsToCertificate")
}

func TestDeletedAddonLeavesItsSuccessor(t *testing.T) {
	a := activeAddon(t)
	a.Step(time.Hour)
	a.StopProvider()
	a.mg.Delete()
	must(t, a.aws.DeleteAddon(fixtures.Cluster, "vpc-cni"))
	_, err := a.aws.AddAddon(awssim.Addon{Cluster: fixtures.Cluster, Name: "vpc-cni"})
	must(t, err)
	a.StartProvider()
	a.mg.WaitGone()
	a.ExpectAWSWrites()
}

func TestObserverOfAWrongNameIsHeld(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	c.mg.Merge("spec: {managementPolicies: [Observe]}")
	c.mg.Merge(externalNamePatch(strings.Replace(c.arn(), awssim.Account, otherAccount, 1)))
	c.expectHold(v1alpha1.ReasonAccountMismatch, otherAccount)
}

func TestMistypedNameLosesNoResource(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		mg := w.created()
		name := mg.ExternalName()
		mg.Merge(externalNamePatch("no such name"))
		mg.Delete()
		w.expectSteadyFailure(mg, v1alpha1.ReasonNotFound, name, "managementPolicies")

		mg.Merge(orphan)
		mg.WaitGone()
		w.ExpectAWSWrites()
		w.expectInAWS(name, true)
	})
}

func TestAddonWithTheNameOfAnotherWritesNothing(t *testing.T) {
	t.Parallel()
	for name, reason := range map[string]xpv2.ConditionReason{
		"prod:vpc-cni": v1alpha1.ReasonImmutableField,
		"arn:aws:eks:us-east-1:" + otherAccount + ":addon/dev/vpc-cni/1": v1alpha1.ReasonAccountMismatch,
	} {
		t.Run(string(reason), func(t *testing.T) {
			a := newAddonStory(t)
			a.aws.AddCluster(awssim.Cluster{Name: "prod"})
			for _, cluster := range []string{fixtures.Cluster, "prod"} {
				_, err := a.aws.AddAddon(awssim.Addon{Cluster: cluster, Name: "vpc-cni"})
				must(t, err)
			}
			// The selector wins over the name of the cluster, and is not resolved in a deletion.
			a.Target(reference.Cluster, "dev", map[string]string{"env": "dev"}, fixtures.Cluster)
			a.apply(externalNamePatch(name), forProvider("clusterName: prod, clusterNameSelector: {matchLabels: {env: dev}}"))
			a.expectHold(reason, name)
			a.mg.Delete()
			a.mg.WaitGone()
			a.ExpectAWSWrites()
		})
	}
}

func TestAddonNameThatRepeatsTheSpecIsNoImport(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"dev:vpc-cni", "vpc-cni"} {
		t.Run(name, func(t *testing.T) {
			a := newAddonStory(t)
			cluster := a.Target(reference.Cluster, "dev", map[string]string{"env": "dev"}, fixtures.Cluster)
			a.apply(externalNamePatch(name), forProvider("clusterName: null, clusterNameSelector: {matchLabels: {env: dev}}"))
			a.settle("CreateAddon")
			expectEqual(t, "the external name", name, a.mg.ExternalName())

			cluster.Delete()
			a.mg.Delete()
			a.mg.WaitGone()
			a.ExpectAWSWrites("DeleteAddon")
		})
	}
}

func TestOldNameCountsOnceItsResourceIsBack(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	old := c.inAWS()
	c.Step(time.Hour)
	must(t, c.aws.DeleteCertificate(old.ARN))
	c.ExpectAWSWrites("RequestCertificate")
	second := c.settle().Status.AtProvider.ARN

	c.mg.Merge(externalNamePatch(old.ARN))
	c.mg.WaitForEvent(string(v1alpha1.ReasonStaleExternalName))
	_, err := c.aws.AddCertificate(old)
	must(t, err)
	expectMentions(t, c.mg.WaitForEvent("AdoptedExternalResource").Message, old.ARN, second)
	expectEqual(t, "the certificate", old.ARN, c.settle().Status.AtProvider.ARN)
}

func TestDeletionNamesTheFinalizerThatItWaitsFor(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		mg := w.created("metadata: {finalizers: [example.org/backup]}")
		mg.Delete()
		w.expectSteadyFailure(mg, v1alpha1.ReasonWaitingForDependency, "example.org/backup")
		w.ExpectAWSWrites()

		mg.Merge("metadata: {finalizers: null}")
		mg.WaitGone()
		w.ExpectAWSWrites(w.remove)
	})
}

func TestConnectionSecretIsNeverEmpty(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		published := func() (string, error) {
			secret := &corev1.Secret{}
			err := w.Client.Get(t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: "connection"}, secret)
			return string(secret.Data[w.connectionKey]), err
		}
		mg := w.apply("spec: {managementPolicies: [Observe], writeConnectionSecretToRef: {name: connection}}")
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonNotFound)
		if value, err := published(); !apierrors.IsNotFound(err) {
			t.Errorf("want no Secret yet, got %q and %v", value, err)
		}

		name := w.existing()
		mg.Merge(externalNamePatch(name))
		mg.Settle()
		before, err := published()
		must(t, errors.Join(err, w.destroy(w.AWS, name)))
		w.StepUntil(func() error {
			return harness.HasCondition(mg.Get(), xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonNotFound)
		})
		if after, _ := published(); before == "" || after != before {
			t.Errorf("the Secret had %q, and now has %q", before, after)
		}
	})
}

// TestUninstallLeavesAWSAlone runs the commands in docs/install.md.
func TestUninstallLeavesAWSAlone(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t, harness.OwnControlPlane())
	var objects []*harness.Object[v1alpha1.Managed]
	var creates []string
	for _, kind := range managedKinds {
		objects, creates = append(objects, harness.ApplyYAML[v1alpha1.Managed](w, example(t, kind.example))), append(creates, kind.create)
	}
	w.Settle()
	w.ExpectAWSWrites(creates...)

	manual, err := os.ReadFile("../../docs/install.md")
	must(t, err)
	script := regexp.MustCompile("(?s)## Uninstall.*?```bash\n(.*?)```").FindSubmatch(manual)[1]
	_, err = w.Shell(string(script))
	must(t, err)
	for _, mg := range objects {
		mg.WaitGone()
	}
	w.Config.Delete()
	w.Config.WaitGone()
	w.ExpectAWSWrites()
}
