package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

func TestResourceDeletedBehindOurBackIsCreatedOnce(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		// A manifest in git keeps putting the old name back.
		first := mg.ExternalName()
		mg.Merge(externalNamePatch(first))
		w.Step(time.Minute)
		must(t, w.destroy(w.AWS, first))
		w.ExpectAWSWrites(w.create)
		second := mg.Settle().GetObservedID()

		mg.Reapply()
		w.Step(time.Hour)
		expectEqual(t, "the resource", second, mg.Settle().GetObservedID())
		w.ExpectAWSWrites()
		w.expectInAWS(second, true)
	})
}

func TestSecondClaimantChangesNothing(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		owner := w.created()
		second := w.apply("metadata: {name: second}", externalNamePatch(owner.ExternalName()), forProvider("tags: {team: b}"))
		w.expectSteadyFailure(second, v1alpha1.ReasonOwnedByAnother, w.Namespace+"/"+owner.Name())

		second.Delete()
		second.WaitGone()
		w.ExpectAWSWrites()
		w.expectTags(owner, map[string]string{"team": "a"})
	})
}

func takeOverFrom(uid string) string {
	return "metadata: {annotations: {" + v1alpha1.AnnotationKeyTakeOverFrom + ": " + uid + "}}"
}

func TestAnotherClusterKeepsItsResource(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		name := w.existing()
		w.setTag(name, v1alpha1.TagKeyUID, foreignUID)
		mg := w.apply(externalNamePatch(name), forProvider("tags: {team: b}"))
		w.expectSteadyFailure(mg, v1alpha1.ReasonManagedElsewhere, foreignUID, "another cluster")
		w.Step(time.Hour)
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites()

		mg.Reapply()
		_, command, _ := strings.Cut(mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonManagedElsewhere).Message, "run: ")
		_, err := w.Shell(command)
		must(t, err)
		w.ExpectAWSWrites(w.tag, w.tag)
		w.expectTags(mg, map[string]string{"team": "b", "foreign": "theirs"})

		// The annotation names one UID, so it does not take the resource back from a third owner.
		w.Step(time.Minute)
		w.setTag(name, v1alpha1.TagKeyUID, "third")
		w.expectSteadyFailure(mg, v1alpha1.ReasonManagedElsewhere, "third")
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites()
		w.expectInAWS(name, true)
	})
}

func TestSecondManagerOfAnUntaggedResourceDeletesNothing(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		name := w.existing()
		w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: w.tag}, Effect: awssim.Deny()})
		first := w.apply(externalNamePatch(name))
		first.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonAWSRefused)
		second := w.apply("metadata: {name: second}", externalNamePatch(name))
		w.expectSteadyFailure(second, v1alpha1.ReasonOwnedByAnother, first.Name())
		second.Delete()
		second.WaitGone()
		w.expectInAWS(name, true)

		// It stays in the other order too, and goes with the last of them.
		second.Reapply()
		first.Delete()
		first.WaitGone()
		w.expectInAWS(name, true)
		second.Delete()
		second.WaitGone()
		w.expectInAWS(name, false)
	})
}

func TestOrphanedResourceCanBeAdopted(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created("spec: {deletionPolicy: Orphan}")
		name := mg.ExternalName()
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites(w.untag)
		mg.Merge(externalNamePatch(name))
		mg.Settle()
		w.ExpectAWSWrites(w.tag)

		// A failure to remove the tag does not keep the object.
		w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: w.untag}, Effect: awssim.Deny()})
		mg.Delete()
		w.Eventually(func() error { return equal("the object exists", false, mg.Exists()) })
		mg.WaitGone()
		w.ExpectAWSWrites(w.untag)
		expectMentions(t, w.Logs(), "removes the tag "+v1alpha1.TagKeyUID)
	})
}

func TestFieldsOfANewerReleaseSurviveAnEdit(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		const newer = `"newer":{"a":1}`
		memory := strings.Replace(mg.Get().GetAnnotations()[v1alpha1.AnnotationKeyMemory], "{", "{"+newer+",", 1)
		mg.Patch(memoryPatch(memory))
		mg.Merge(forProvider("tags: {added: b}"))
		expectMentions(t, mg.Settle().GetAnnotations()[v1alpha1.AnnotationKeyMemory], newer, "added")
	})
}

func memoryPatch(memory string) string {
	return fmt.Sprintf("metadata: {annotations: {%s: %q}}", v1alpha1.AnnotationKeyMemory, memory)
}

func TestTenantsMemoryAffectsNoOtherNamespace(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		w.Config.Merge("spec: {allowedNamespaces: [" + w.Namespace + "]}")
		mg := w.created()
		owner := mg.Get()
		must(t, w.Client.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "tenant"}}))
		forger := owner.DeepCopyObject().(v1alpha1.Managed)
		forger.SetNamespace("tenant")
		forger.SetResourceVersion("")
		forger.SetFinalizers(nil)
		meta.AddAnnotations(forger, map[string]string{
			v1alpha1.AnnotationKeyTakeOverFrom: string(owner.GetUID()),
			v1alpha1.AnnotationKeyMemory: fmt.Sprintf(`{"v":1,"uid":"any","account":%q,"name":%q,"inherited":[%q],"kind":{"failures":{"count":-1}}}`,
				awssim.Account, owner.GetObservedID(), owner.GetUID()),
		})
		must(t, w.Client.Create(t.Context(), forger))
		expectForger := func(reason xpv2.ConditionReason) {
			w.Eventually(func() error {
				must(t, w.Client.Get(t.Context(), client.ObjectKeyFromObject(forger), forger))
				return harness.HasCondition(forger, xpv2.TypeSynced, corev1.ConditionFalse, reason)
			})
		}
		expectForger(v1alpha1.ReasonConfigUnusable)
		mg.Merge(forProvider("tags: {team: b}"))
		mg.Settle()
		w.ExpectAWSWrites(w.tag)

		// Credentials for the account do not gain it the resource either, nor make it an heir.
		w.Config.Merge("spec: {allowedNamespaces: null}")
		expectForger(v1alpha1.ReasonOwnedByAnother)
		mg.Delete()
		w.StepUntil(func() error {
			_, exists := w.tags(w.AWS, owner.GetObservedID())
			return equal("the resource exists", false, exists && mg.Exists())
		})
		expectEqual(t, "deletions", 1, w.AWS.Count(awssim.Filter{Operation: w.remove}))
		must(t, w.Client.Delete(t.Context(), forger))
		w.StepUntil(func() error {
			return equal("the forger is gone", true, apierrors.IsNotFound(w.Client.Get(t.Context(), client.ObjectKeyFromObject(forger), forger)))
		})
		mg.WaitGone()
		must(t, w.Client.DeleteAllOf(t.Context(), &v1alpha1.ProviderConfigUsage{}, client.InNamespace("tenant")))
	}, harness.SeeingAllNamespaces())
}

func TestUnreadableMemoryHolds(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		mg := w.created()
		mg.Patch(`metadata: {annotations: {steady.crossplane.io/memory: '{"v": 99}'}}`)
		w.expectSteadyFailure(mg, v1alpha1.ReasonInvalidMemory, "format 99")
		mg.Patch(`metadata: {annotations: {steady.crossplane.io/memory: null}}`)
		mg.Settle()
		w.ExpectAWSWrites()
	})
}

func TestAnnotationsThatAreRemovedComeBack(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		name := mg.ExternalName()
		// The memory names the resource, and status mirrors the memory.
		for _, removed := range []string{"crossplane.io/external-name: null", "crossplane.io/external-name: null, steady.crossplane.io/memory: null"} {
			mg.Patch("metadata: {annotations: {" + removed + "}}")
			w.ExpectAWSWrites()
			expectEqual(t, "the external name", name, mg.ExternalName())
		}
	})
}

func TestCopyWithoutTheExternalNameIsAnotherResource(t *testing.T) {
	c := issuedCertificate(t)
	memory := c.mg.Get().GetAnnotations()[v1alpha1.AnnotationKeyMemory]
	patch := fmt.Sprintf("metadata: {name: copy, annotations: {%s: %q}}", v1alpha1.AnnotationKeyMemory, memory)
	copied := harness.ApplyYAML[v1alpha1.Managed](c.World, c.Merged(example(t, c.example), patch))
	c.Polls(2)
	copied.WaitFor(xpv2.TypeSynced, corev1.ConditionTrue, "")
	c.ExpectAWSWrites("RequestCertificate")
	if copied.Settle().GetObservedID() == c.arn() {
		t.Error("the copy has taken the original's certificate")
	}
}

func TestOldTagInAStaleReadIsNotAnotherCluster(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		name := w.existing()
		w.setTag(name, v1alpha1.TagKeyUID, foreignUID)
		w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: w.tag}, Effect: awssim.StaleReads(6)})
		mg := w.apply(externalNamePatch(name), takeOverFrom(foreignUID))
		w.ExpectAWSWrites(w.tag)
		w.Polls(8)
		w.ExpectSilence()
		for _, e := range mg.Events() {
			expectEqual(t, "the type of "+e.Reason, corev1.EventTypeNormal, e.Type)
		}
	})
}

func TestAddonThatOthersMadeAgainCountsAsAdopted(t *testing.T) {
	a := activeAddon(t, ownSoftware)
	a.StopProvider()
	theirs, _ := a.aws.Addon(fixtures.Cluster, a.shown().AddonName)
	theirs.ARN, theirs.Tags = "", nil
	must(t, a.aws.DeleteAddon(theirs.Cluster, theirs.Name))
	_, err := a.aws.AddAddon(theirs)
	must(t, err)
	a.StartProvider()
	a.ExpectAWSWrites("TagResource")

	a.mg.Delete()
	a.mg.WaitGone()
	a.ExpectAWSWrites("DeleteAddon")
	a.expectParams("DeleteAddon", awssim.Params{"preserve": "true"})
}

func TestResourceThatGoesDuringItsDeletionIsNoFailure(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		w.Step(time.Minute)
		name := mg.ExternalName()
		w.AWS.AddHook(awssim.Hook{Before: func(call awssim.Call) awssim.Verdict {
			if call.Operation == w.remove {
				expectEqual(t, "the other deletion's error", nil, w.destroy(w.AWS, name))
			}
			return awssim.Proceed
		}})
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites(w.remove)
		if strings.Contains(w.Logs(), failedWriteLog) {
			t.Error("the log reports a failure")
		}
	})
}
