package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// forEachConfigKind runs a story for a config of each kind, with its own Secret and
// access key.
func forEachConfigKind(t *testing.T, story func(t *testing.T, w configWorld)) {
	t.Parallel()
	for _, kind := range []string{"ClusterProviderConfig", "ProviderConfig"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			w := configWorld{kindWorld: kindWorld{World: exampleWorld(t, harness.WithManager()), managedKind: managedKinds[0], t: t}}
			w.key = w.AWS.AddKey(awssim.Account, awssim.Credentials{})
			harness.Apply(w.World, harness.CredentialsSecret("team", w.key))

			name := w.Name("team")
			w.use = fmt.Sprintf("spec: {providerConfigRef: {kind: %s, name: %s}}", kind, name)
			if kind == "ClusterProviderConfig" {
				w.config = harness.Apply[resource.ProviderConfig](w.World, w.ClusterConfig(name, "team"))
			} else {
				w.config = harness.ApplyYAML[resource.ProviderConfig](w.World, `
apiVersion: aws.steady.crossplane.io/v1alpha1
kind: ProviderConfig
metadata: {name: `+name+`}
spec:
  credentials:
    source: Secret
    secretRef: {name: team, key: credentials}`)
			}
			story(t, w)
		})
	}
}

// A configWorld has a second config, whose Secret is named team.
type configWorld struct {
	kindWorld

	config *harness.Object[resource.ProviderConfig]
	key    awssim.Credentials
	// use is the patch with which a resource uses the config.
	use string
}

func (w configWorld) expectOnlyKey(key awssim.Credentials) {
	w.t.Helper()
	calls := w.AWS.Calls(awssim.Filter{})
	if len(calls) == 0 {
		w.t.Error("AWS got no call")
	}
	for _, call := range calls {
		if call.AccessKey != key.AccessKeyID {
			w.t.Fatalf("%s was signed with %s, want %s", call.Operation, call.AccessKey, key.AccessKeyID)
		}
	}
}

func (w configWorld) expectUsers(want int64) {
	w.t.Helper()
	w.config.Wait(func(live resource.ProviderConfig) error {
		if live.GetUsers() != want {
			return fmt.Errorf("status.users: want %d, got %d", want, live.GetUsers())
		}
		return nil
	})
}

func TestConfigSecretRotation(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, w configWorld) {
		mg := w.created(w.use)
		w.expectOnlyKey(w.key)

		w.AWS.RemoveKey(w.key.AccessKeyID)
		w.StepUntil(func() error { return harness.HasCondition(mg.Get(), xpv2.TypeSynced, corev1.ConditionFalse, "") })

		next := w.AWS.AddKey(awssim.Account, awssim.Credentials{})
		harness.Apply(w.World, harness.CredentialsSecret("team", next))
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionTrue, "")
		w.AWS.ResetCalls()
		mg.Merge(`spec: {forProvider: {tags: {team: b}}}`)
		mg.Settle()
		w.ExpectAWSWrites(w.tag)
		w.expectOnlyKey(next)

		shown := fmt.Sprint(w.Logs(), w.Events(), mg.Get())
		if strings.Contains(shown, w.key.SecretAccessKey) || strings.Contains(shown, next.SecretAccessKey) {
			t.Error("a secret access key is in the log, an event or the resource")
		}
	})
}

func TestConfigInUseOutlivesItsUsers(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, w configWorld) {
		first := w.created(w.use)
		second := w.created(w.use, "metadata: {name: second}")
		w.expectUsers(2)

		// A resource that moves to another config takes its usage along.
		second.Merge("spec: {providerConfigRef: {kind: ClusterProviderConfig, name: " + w.Config.Name() + "}}")
		w.expectUsers(1)
		usages := &v1alpha1.ProviderConfigUsageList{}
		if err := w.Client.List(t.Context(), usages, client.InNamespace(w.Namespace)); err != nil || len(usages.Items) != 2 {
			t.Errorf("want one usage for each resource, got %d and error %v", len(usages.Items), err)
		}

		w.config.Delete()
		w.config.Wait(func(live resource.ProviderConfig) error {
			if c := live.GetCondition(providerconfig.TypeTerminating); c.Reason != providerconfig.ReasonInUse {
				return fmt.Errorf("want the condition Terminating for being in use, got %v", c)
			}
			return nil
		})
		w.ExpectSilence()

		// The config still serves the deletion of its last user, and then goes.
		first.Delete()
		first.WaitGone()
		w.ExpectAWSWrites(w.remove)
		w.config.WaitGone()
	})
}

func TestRevokedNamespaceCannotDeleteButCanLetGo(t *testing.T) {
	a := activeAddon(t)
	a.Config.Merge("spec: {allowedNamespaces: [another]}")
	a.expectHold(v1alpha1.ReasonConfigUnusable, "allowedNamespaces")
	a.mg.Delete()
	a.ExpectSilence()

	a.mg.Merge("spec: {managementPolicies: [Observe]}")
	a.mg.WaitGone()
	a.ExpectAWSWrites()
}

// usageOf returns the usage that a resource has, or had.
func (w configWorld) usageOf(mg client.Object) (*v1alpha1.ProviderConfigUsage, error) {
	usage := &v1alpha1.ProviderConfigUsage{}
	return usage, w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: string(mg.GetUID())}, usage)
}

// A restore drops a usage's owner reference. The API server of these tests forbids the provider to
// put it back, as OpenShift's does.
func TestRestoredUsageCountsWhileItsResourceExists(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, w configWorld) {
		mg := w.created(w.use)
		usage, err := w.usageOf(mg.Get())
		must(t, err)
		must(t, w.Client.Patch(t.Context(), usage, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"ownerReferences":null}}`))))

		// The backup also has the usage of the object's old UID.
		stale := usage.DeepCopy()
		stale.ObjectMeta = metav1.ObjectMeta{Namespace: usage.Namespace, Name: "uid-before-the-restore", Labels: usage.Labels, Finalizers: usage.Finalizers}
		must(t, w.Client.Create(t.Context(), stale))
		w.Eventually(func() error {
			err := w.Client.Get(t.Context(), client.ObjectKeyFromObject(stale), stale)
			return errors.Join(err, equal("the stale usage's labels and finalizers", 0, len(stale.Labels)+len(stale.Finalizers)))
		})
		w.expectUsers(1)

		w.config.Delete()
		w.ExpectSilence()
		expectEqual(t, "whether the config in use exists", true, w.config.Exists())
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites(w.remove)
		w.config.WaitGone()
	})
}

// Its finalizer would block the deletion of its namespace.
func TestUsageOfAConfigThatIsGoneCanBeDeleted(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, w configWorld) {
		mg := w.created(w.use)
		owner := mg.Get()
		w.StopProvider()
		for _, forced := range []interface {
			Patch(patch string)
			Delete()
		}{mg, w.config} {
			forced.Patch("metadata: {finalizers: null}")
			forced.Delete()
		}
		w.StartProvider()

		usage, err := w.usageOf(owner)
		must(t, errors.Join(err, w.Client.Delete(t.Context(), usage)))
		w.Eventually(func() error {
			_, err := w.usageOf(owner)
			return equal("the usage is gone", true, apierrors.IsNotFound(err))
		})
	})
}

func TestBinaryUsesItsPodsIdentity(t *testing.T) {
	a := &addonStory{newStory[*eksv1alpha1.Addon](t, "addon/vpc-cni.yaml", fixtures.ClusterRegion, harness.WithoutProvider())}
	must(t, a.AWS.AddRole(awssim.Role{ARN: otherRole, PodIdentityTokens: []string{"the pod's"}}))
	a.Setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", a.AWS.PodIdentityURL())
	a.Setenv("AWS_CONTAINER_AUTHORIZATION_TOKEN", "the pod's")
	a.Config.Merge("spec: {credentials: {source: PodIdentity, secretRef: null}}")
	a.AWS.RemoveKey(awssim.AccessKeyID)
	a.StartBinary("--poll=1s")
	a.apply()
	a.settle("CreateAddon")
}
