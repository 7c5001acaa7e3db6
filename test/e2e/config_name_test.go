package e2e

import (
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/providerconfig"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// namedConfigs applies a config of each kind, and returns them by kind.
func namedConfigs(w *harness.World, name string) map[string]*harness.Object[resource.ProviderConfig] {
	return map[string]*harness.Object[resource.ProviderConfig]{
		"ClusterProviderConfig": harness.Apply[resource.ProviderConfig](w, w.ClusterConfig(name, harness.SecretName)),
		"ProviderConfig": harness.ApplyYAML[resource.ProviderConfig](w, `
apiVersion: aws.steady.crossplane.io/v1alpha1
kind: ProviderConfig
metadata: {name: `+name+`}
spec:
  credentials:
    source: Secret
    secretRef: {name: `+harness.SecretName+`, key: `+harness.SecretKey+`}`),
	}
}

func waitForUsers(config *harness.Object[resource.ProviderConfig], want int64) {
	config.Wait(func(c resource.ProviderConfig) error { return equal("users", want, c.GetUsers()) })
}

func TestConfigMayHaveALongName(t *testing.T) {
	t.Parallel()
	w := kindWorld{exampleWorld(t, harness.WithManager()), managedKinds[0], t}
	start := strings.Repeat("long.", 48)
	first, second := namedConfigs(w.World, w.Name(start+"a")), namedConfigs(w.World, w.Name(start+"b"))
	for kind := range first {
		mg := w.created("metadata: {name: "+strings.ToLower(kind)+"}", useConfig(kind, first[kind].Name()))
		waitForUsers(first[kind], 1)

		mg.Merge(useConfig(kind, second[kind].Name()))
		waitForUsers(second[kind], 1)
		waitForUsers(first[kind], 0)

		second[kind].Delete()
		second[kind].Wait(func(c resource.ProviderConfig) error {
			return equal("Terminating", corev1.ConditionTrue, c.GetCondition(providerconfig.TypeTerminating).Status)
		})
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites(w.remove)
		second[kind].WaitGone()
	}
}
