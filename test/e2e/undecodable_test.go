package e2e

import (
	"fmt"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	xpkg "github.com/provider-aws-steady/provider-aws-steady/package"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/kube/salvage"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// tryPatch has the API server judge a merge patch in JSON, with its numbers as they are spelled.
func tryPatch(t *testing.T, w *harness.World, o client.Object, patch string) error {
	t.Helper()
	return w.Client.Patch(t.Context(), o, client.RawPatch(types.MergePatchType, []byte(patch)), client.DryRunAll)
}

// setField returns the merge patch, in JSON, that sets the field at a dotted path.
func setField(path, value string) string {
	return `{"` + strings.ReplaceAll(path, ".", `":{"`) + `":` + value + strings.Repeat("}", strings.Count(path, ".")+1)
}

func TestAdmissionRefusesWhatCannotBeDecoded(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t)
	certificate := harness.ApplyYAML[v1alpha1.Managed](w, example(t, "certificate/private.yaml"))
	attachment := harness.ApplyYAML[v1alpha1.Managed](w, example(t, "attachment/ids.yaml"))
	w.Settle()

	for _, tc := range []struct {
		object            *harness.Object[v1alpha1.Managed]
		field             string
		admitted, refused []string
	}{
		{
			certificate, "renewal.trigger",
			[]string{"0", "1798260000", "5.0", "1.79826e9", "9007199254740993", "9223372036854775807"},
			[]string{"1798260000.5", "4503599627370495.5", "0.5", "-1", "9223372036854775808", "1e30", `"5"`},
		},
		{attachment, "subnetCount", []string{"1", "3.0", "32"}, []string{"3.0000000000000004", "2.9999999999999996", "2.5", "0", "33"}},
		{certificate, "renewal.renewBefore", []string{`"1.5h"`}, []string{`"9999999999h"`, "720"}},
		{certificate, "renewal.minInterval", []string{`"0s"`}, []string{`"9999999999h"`, `""`}},
	} {
		path := "spec.forProvider." + tc.field
		for _, value := range tc.admitted {
			if err := tryPatch(t, w, tc.object.Get(), setField(path, value)); err != nil {
				t.Errorf("want %s: %s admitted, got %v", tc.field, value, err)
			}
		}
		for _, value := range tc.refused {
			if err := tryPatch(t, w, tc.object.Get(), setField(path, value)); !apierrors.IsInvalid(err) || !strings.Contains(err.Error(), path) {
				t.Errorf("want %s: %s refused by name, got %v", tc.field, value, err)
			}
		}
	}
}

// laxWorld returns a world whose CRDs may be changed, and whose test can read what
// is then stored.
func laxWorld(t *testing.T) *harness.World {
	t.Helper()
	w := exampleWorld(t, harness.OwnControlPlane())
	scheme := w.Client.Scheme()
	config := salvage.Config(w.ControlPlane.Config(), scheme)
	kube, err := client.New(config, client.Options{Scheme: scheme, Mapper: w.Client.RESTMapper()})
	must(t, err)
	w.Client = kube
	return w
}

// underLaxCRD stores a value while a CRD lets a field be anything, as an earlier
// release's may have. It then puts the CRD back.
func underLaxCRD[T client.Object](t *testing.T, w *harness.World, file string, o *harness.Object[T], path, value string) {
	t.Helper()
	text, err := xpkg.CRDs.ReadFile("crds/" + file)
	must(t, err)
	strict := &apiextensionsv1.CustomResourceDefinition{}
	must(t, yaml.Unmarshal(text, strict))

	lax, names := strict.DeepCopy(), strings.Split(path, ".")
	fields := lax.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties
	for _, name := range names[:len(names)-1] {
		fields = fields[name].Properties
	}
	fields[names[len(names)-1]] = apiextensionsv1.JSONSchemaProps{XPreserveUnknownFields: new(true)}

	awaitInvalid := func(want bool) {
		w.Eventually(func() error {
			return equal(path+" is checked", want, apierrors.IsInvalid(tryPatch(t, w, o.Get(), setField(path, "true"))))
		})
	}
	must(t, w.ControlPlane.InstallCRDs(lax))
	awaitInvalid(false)
	o.Patch(setField(path, value))
	must(t, w.ControlPlane.InstallCRDs(strict))
	awaitInvalid(true)
}

func TestUndecodableObjectStopsNoOther(t *testing.T) {
	t.Parallel()
	w := laxWorld(t)
	certificates, addons, attachments := kindWorld{w, managedKinds[0], t}, kindWorld{w, managedKinds[1], t}, kindWorld{w, managedKinds[2], t}
	certificate, addon, attachment := certificates.created(), addons.created(forProvider("configurationValues: null")), attachments.created()
	orphan := certificates.created("metadata: {name: orphan}", "spec: {managementPolicies: [Observe, Create, Update]}")
	other := certificates.created("metadata: {name: other}")

	const trigger, subnetCount, configuration = "spec.forProvider.renewal.trigger", "spec.forProvider.subnetCount", "spec.forProvider.configuration"
	underLaxCRD(t, w, "acm.steady.crossplane.io_certificates.yaml", certificate, trigger, "1798260000.5")
	underLaxCRD(t, w, "acm.steady.crossplane.io_certificates.yaml", orphan, trigger, "1798260000.5")
	underLaxCRD(t, w, "ec2.steady.crossplane.io_transitgatewayvpcattachments.yaml", attachment, subnetCount, "2.0000000000000004")
	// As a merge patch, this can take the API server longer than it allows a request.
	addon.Edit(func(mg v1alpha1.Managed) {
		deep := `{"private":` + strings.Repeat("[", 9996) + strings.Repeat("]", 9996) + "}"
		mg.(*eksv1alpha1.Addon).Spec.ForProvider.Configuration = &runtime.RawExtension{Raw: []byte(deep)}
	})

	expectHeld := func(team string) {
		t.Helper()
		for mg, field := range map[*harness.Object[v1alpha1.Managed]]string{certificate: trigger, orphan: trigger, attachment: subnetCount, addon: configuration} {
			mg.Patch(forProvider("tags: {team: " + team + "}"))
			expectMentions(t, mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonInvalidSpec).Message, field+" is ")
		}
		other.Merge(forProvider("tags: {team: " + team + "}"))
		other.Settle()
		w.ExpectAWSWrites(certificates.tag)
	}
	expectHeld("b")
	w.RestartProvider()
	expectHeld("c")
	w.ExpectSilence()

	attachment.Patch(setField(subnetCount, "2"))
	attachment.Settle()
	w.ExpectAWSWrites(attachments.tag)

	for _, mg := range []*harness.Object[v1alpha1.Managed]{certificate, orphan, addon} {
		mg.Delete()
		mg.WaitGone()
	}
	w.ExpectAWSWrites(certificates.remove, certificates.untag, addons.remove)
}

func TestUndecodableStatusOfAConfigStopsNobody(t *testing.T) {
	t.Parallel()
	w := kindWorld{laxWorld(t), managedKinds[0], t}
	for kind, config := range namedConfigs(w.World, w.Name("team")) {
		w.created("metadata: {name: "+strings.ToLower(kind)+"}", useConfig(kind, config.Name()))
		must(t, w.Client.Status().Patch(t.Context(), config.Get(), client.RawPatch(types.MergePatchType, []byte(setField("status.users", "7.000000000000001")))))
		waitForUsers(config, 1)
	}
}

func useConfig(kind, name string) string {
	return fmt.Sprintf("spec: {providerConfigRef: {kind: %s, name: %s}}", kind, name)
}
