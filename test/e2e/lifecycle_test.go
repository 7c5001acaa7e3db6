package e2e

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

func TestCreateAndDelete(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		name := mg.ExternalName()
		if id := mg.Get().GetObservedID(); name == "" || id != name {
			t.Errorf("the external name is %q, and status.atProvider.id is %q", name, id)
		}
		w.expectTags(mg, map[string]string{"team": "a"})
		expectMentions(t, mg.WaitForEvent("CreatedExternalResource").Message, w.create)
		if got := w.Metric("steady_aws_calls_total", "operation="+w.create, "result=success"); got != 1 {
			t.Errorf("the metrics count %v calls to %s, want 1", got, w.create)
		}

		mg.Reapply()
		w.RestartProvider()
		w.ExpectSilence()

		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites(w.remove)
		w.expectInAWS(name, false)
	})
}

func TestTags(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		mg := w.created(`spec: {forProvider: {tags: {old: x}}}`)
		w.setTag(mg.ExternalName(), "foreign", "theirs")

		mg.Merge(`spec: {forProvider: {tags: {team: b, new: z, old: null}}}`)
		mg.Settle()
		w.ExpectAWSWrites(w.untag, w.tag)
		w.expectTags(mg, map[string]string{"team": "b", "new": "z", "foreign": "theirs"})

		// Drift in a tag of ours is repaired.
		w.setTag(mg.ExternalName(), "team", "rival")
		w.StepUntil(func() error {
			if tags, _ := w.tags(w.AWS, mg.ExternalName()); tags["team"] != "b" {
				return errors.New("the tag has not been repaired")
			}
			return nil
		})
		mg.Settle()
		w.ExpectAWSWrites(w.tag)

		// Which keys are ours outlives a restart.
		w.RestartProvider()
		mg.Merge(`spec: {forProvider: {tags: null}}`)
		mg.Settle()
		w.ExpectAWSWrites(w.untag)
		w.expectTags(mg, map[string]string{"foreign": "theirs"})
	})
}

func TestImportByExternalName(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		name := w.existing()
		mg := w.apply(externalNamePatch(name))
		if got := mg.Settle().GetObservedID(); got != name {
			t.Errorf("status.atProvider.id: want %q, got %q", name, got)
		}
		w.ExpectAWSWrites(w.tag)
		w.expectTags(mg, map[string]string{"team": "a", "foreign": "theirs"})
		expectMentions(t, mg.WaitForEvent("AdoptedExternalResource").Message, name)
	})
}

func TestImportOfNothingCreatesNothing(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.apply(externalNamePatch(w.absent))
		c := mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonNotFound)
		expectMentions(t, c.Message, w.absent, meta.AnnotationKeyExternalName)
		w.ExpectSilence()

		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites()
	})
}

func TestManagementPolicies(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		policies                  string
		creates, updates, deletes bool
	}{
		"All":      {policies: `["*"]`, creates: true, updates: true, deletes: true},
		"Listed":   {policies: "[Observe, Create, Update, Delete, LateInitialize]", creates: true, updates: true, deletes: true},
		"Observe":  {policies: "[Observe]"},
		"Create":   {policies: "[Observe, Create]", creates: true},
		"Update":   {policies: "[Observe, Update]", updates: true},
		"Delete":   {policies: "[Observe, Delete]", deletes: true},
		"NoCreate": {policies: "[Observe, Update, Delete]", updates: true, deletes: true},
		"NoUpdate": {policies: "[Observe, Create, Delete]", creates: true, deletes: true},
		"NoDelete": {policies: "[Observe, Create, Update]", creates: true, updates: true},
	}
	onlyIf := func(allowed bool, operation string) []string {
		if allowed {
			return []string{operation}
		}
		return nil
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			forEachKind(t, func(t *testing.T, w kindWorld) {
				mg := w.apply("spec: {managementPolicies: " + tc.policies + "}")
				if tc.creates {
					mg.Settle()
					w.ExpectAWSWrites(w.create)
				} else {
					c := mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonNotFound)
					expectMentions(t, c.Message, "managementPolicies")
					mg.WaitFor(xpv2.TypeReady, corev1.ConditionFalse, "")
					w.ExpectAWSWrites()

					mg.Merge(externalNamePatch(w.existing()))
					mg.Settle()
					w.ExpectAWSWrites(onlyIf(tc.updates, w.tag)...)
				}

				mg.Merge(`spec: {forProvider: {tags: {team: b}}}`)
				if tc.updates {
					mg.Settle()
				} else {
					mg.WaitFor(xpv2.TypeSynced, corev1.ConditionTrue, "")
					if diff := cmp.Diff([]string{"spec.forProvider.tags[team]"}, mg.Get().GetManagedStatus().PendingChanges); diff != "" {
						t.Errorf("status.pendingChanges: -want, +got:\n%s", diff)
					}
					w.ExpectSilence()
				}
				w.ExpectAWSWrites(onlyIf(tc.updates, w.tag)...)

				externalName := mg.ExternalName()
				mg.Delete()
				mg.WaitGone()
				w.ExpectAWSWrites(append(onlyIf(tc.deletes, w.remove), onlyIf(tc.updates && !tc.deletes, w.untag)...)...)
				w.expectInAWS(externalName, !tc.deletes)
			})
		})
	}
}

func TestPause(t *testing.T) {
	t.Parallel()
	cases := map[string]struct{ pause, resume string }{
		"Annotation": {
			pause:  `metadata: {annotations: {crossplane.io/paused: "true"}}`,
			resume: `metadata: {annotations: null}`,
		},
		"EmptyPolicies": {
			pause:  `spec: {managementPolicies: []}`,
			resume: `spec: {managementPolicies: ["*"]}`,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			forEachKind(t, func(t *testing.T, w kindWorld) {
				mg := w.created()
				mg.Merge(tc.pause)
				mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ReasonReconcilePaused)

				w.AWS.ResetCalls()
				mg.Merge(`spec: {forProvider: {tags: {team: b}}}`)
				mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ReasonReconcilePaused)
				w.ExpectSilence()
				if calls := w.AWS.Counts(awssim.Filter{}); len(calls) > 0 {
					t.Errorf("a paused resource must cause no call to AWS, got %v", calls)
				}

				mg.Merge(tc.resume)
				mg.Settle()
				w.ExpectAWSWrites(w.tag)
			})
		})
	}
}

func TestConnectionSecret(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created(`spec: {writeConnectionSecretToRef: {name: connection}}`)
		live, err := runtime.DefaultUnstructuredConverter.ToUnstructured(mg.Get())
		if err != nil {
			t.Fatal(err)
		}
		want, _, err := unstructured.NestedString(live, "status", "atProvider", w.connectionKey)
		if err != nil || want == "" {
			t.Fatalf("status.atProvider.%s is not set: %v", w.connectionKey, err)
		}
		secret := &corev1.Secret{}
		published := func() error {
			if err := w.Client.Get(t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: "connection"}, secret); err != nil {
				return err
			}
			if got := string(secret.Data[w.connectionKey]); got != want {
				return fmt.Errorf("key %s of the connection Secret is %q, want %q", w.connectionKey, got, want)
			}
			return nil
		}
		w.Eventually(published)
		if !metav1.IsControlledBy(secret, mg.Get()) {
			t.Errorf("the Secret must go with its resource, but its owners are %v", secret.OwnerReferences)
		}
		w.ExpectSilence()

		if err := w.Client.Delete(t.Context(), secret); err != nil {
			t.Fatal(err)
		}
		w.Eventually(published)
	})
}

func TestForeignConnectionSecretIsNamed(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		foreign := harness.Apply(w.World, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "taken"}})
		mg := w.apply("spec: {writeConnectionSecretToRef: {name: taken}}")
		held := mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, xpv2.ReasonReconcileError)
		expectMentions(t, held.Message, "spec.writeConnectionSecretToRef", "Secret taken", "nothing is sent to AWS")
		w.ExpectAWSWrites()

		foreign.Delete()
		mg.Settle()
		w.ExpectAWSWrites(w.create)
	})
}

func TestPollIntervalAndReconcileRequest(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created()
		request := func(token string) {
			t.Helper()
			mg.Annotate(meta.AnnotationKeyReconcileRequestedAt, token)
			mg.Wait(func(live v1alpha1.Managed) error {
				if got := live.GetManagedStatus().LastHandledReconcileAt; got != token {
					return fmt.Errorf("status.lastHandledReconcileAt: want %q, got %q", token, got)
				}
				return nil
			})
		}
		mg.Annotate(meta.AnnotationKeyPollInterval, yearly)
		request("first")

		// Another resource goes on at the provider's own interval, and counts the polls.
		other := managedKinds[slices.IndexFunc(managedKinds, func(k managedKind) bool { return k.name != w.name })]
		harness.ApplyYAML[v1alpha1.Managed](w.World, example(t, other.example)).Settle()
		w.ExpectAWSWrites(other.create)
		w.setTag(mg.ExternalName(), "team", "rival")
		w.ExpectSilence()

		request("second")
		w.ExpectAWSWrites(w.tag)
		mg.Annotate(meta.AnnotationKeyPollInterval, "")
		mg.Settle()
	}, harness.WithManager())
}
