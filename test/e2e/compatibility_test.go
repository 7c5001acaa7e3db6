package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var recordFixture = flag.String("record", "", "adds a fixture of this name to testdata/stored")

// A fixture is all that a release has stored, in Kubernetes and in AWS. One that has
// been released never changes.
type fixture struct {
	Time    time.Time
	Objects []*unstructured.Unstructured
	AWS     awssim.Snapshot
}

func TestStoredObjectsLoadWithNoWrite(t *testing.T) {
	t.Parallel()
	if *recordFixture != "" {
		record(t, filepath.Join("testdata", "stored", *recordFixture+".yaml"))
	}
	files, err := filepath.Glob("testdata/stored/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("there is no fixture: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			must(t, err)
			var f fixture
			must(t, yaml.UnmarshalStrict(text, &f))
			w := harness.New(t, harness.WithoutProvider(), harness.StartingAt(f.Time))

			// The API server picks the UIDs, so the fixture gets those.
			for _, o := range f.Objects {
				uid := harness.Apply(w, manifestOf(o)).Get().GetUID()
				text = bytes.ReplaceAll(text, []byte(o.GetUID()), []byte(uid))
			}
			must(t, yaml.Unmarshal(text, &f))
			seed(t, w.AWS, f.AWS)
			for _, o := range f.Objects {
				manifest := manifestOf(o)
				manifest.SetAnnotations(o.GetAnnotations())
				live := harness.Apply(w, manifest).Get()
				live.Object["status"] = o.Object["status"]
				must(t, w.Client.Status().Update(t.Context(), live, client.FieldValidation("Strict")))
			}

			w.StartProvider()
			w.Polls(12)
			w.ExpectAWSWrites()
			for _, o := range f.Objects {
				live := manifestOf(o)
				must(t, w.Client.Get(t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: o.GetName()}, live))
				if diff := cmp.Diff(storedIn(t, o), storedIn(t, live), mayHaveGrown); diff != "" {
					t.Errorf("%s has changed: -stored, +now:\n%s", o.GetName(), diff)
				}
			}
		})
	}
}

// mayHaveGrown allows keys that were not stored, and the counters that go up with them.
var mayHaveGrown = cmp.FilterPath(func(path cmp.Path) bool {
	entry, ok := path.Last().(cmp.MapIndex)
	if !ok {
		return false
	}
	stored, _ := entry.Values()
	return !stored.IsValid() || entry.Key().String() == "observedGeneration" || entry.Key().String() == "revision"
}, cmp.Ignore())

// reworded maps the messages in the fixtures to the provider's wording of the same facts.
var reworded = strings.NewReplacer("tries again a few times, slowly", "tries again after 5, 20 and 80 minutes, and then stops")

// storedIn returns an object's annotations, memory and status.
func storedIn(t *testing.T, o *unstructured.Unstructured) []any {
	t.Helper()
	annotations := o.GetAnnotations()
	var memory map[string]any
	must(t, json.Unmarshal([]byte(annotations[v1alpha1.AnnotationKeyMemory]), &memory))
	delete(annotations, v1alpha1.AnnotationKeyMemory)
	status, _, err := unstructured.NestedMap(o.Object, "status")
	must(t, err)
	if text, ok := status["memory"].(string); ok {
		var mirror map[string]any
		must(t, json.Unmarshal([]byte(text), &mirror))
		status["memory"] = mirror
	}
	conditions := map[any]any{}
	for _, c := range status["conditions"].([]any) {
		condition := c.(map[string]any)
		if message, ok := condition["message"].(string); ok {
			condition["message"] = reworded.Replace(message)
		}
		conditions[condition["type"]] = c
	}
	status["conditions"] = conditions
	return []any{annotations, memory, status}
}

func manifestOf(stored *unstructured.Unstructured) *unstructured.Unstructured {
	manifest := &unstructured.Unstructured{Object: map[string]any{"spec": stored.DeepCopy().Object["spec"]}}
	manifest.SetGroupVersionKind(stored.GroupVersionKind())
	manifest.SetName(stored.GetName())
	unstructured.RemoveNestedField(manifest.Object, "spec", "providerConfigRef")
	return manifest
}

func seed(t *testing.T, sim *awssim.Server, s awssim.Snapshot) {
	t.Helper()
	r := sim.In(s.Account, s.Region)
	for _, cluster := range s.Clusters {
		r.AddCluster(cluster)
	}
	for _, subnet := range s.Subnets {
		r.AddSubnet(subnet)
	}
	for _, gateway := range s.Gateways {
		r.AddGateway(gateway)
	}
	seedAll(t, s.Certificates, r.AddCertificate)
	seedAll(t, s.Addons, r.AddAddon)
	seedAll(t, s.Attachments, r.AddAttachment)
}

func seedAll[T any](t *testing.T, seeds []T, add func(T) (T, error)) {
	t.Helper()
	for _, seed := range seeds {
		_, err := add(seed)
		must(t, err)
	}
}

// record leaves each kind where only what was stored keeps it from writing: a renewal
// that has been handled, an update that has failed, and a zone that must not be dropped.
func record(t *testing.T, file string) {
	w := harness.New(t)
	site := fixtures.NewSite(w.AWS, awssim.Account, "us-east-1")
	certificate := harness.Apply(w, site.NewCertificate("renewed"))
	addon := harness.Apply(w, site.NewAddon("failed"))
	attachment := harness.Apply(w, site.NewAttachment("held"))
	w.Settle()

	must(t, site.ExportCertificate(certificate.ExternalName()))
	certificate.Merge(forProvider("renewCertificate: true, renewal: {trigger: 3, minInterval: 0s}"))
	certificate.WaitFor(renewed, corev1.ConditionTrue, "")
	must(t, site.ExportCertificate(certificate.ExternalName()))
	site.SetAddonConflict("failed", "vpc-cni", true)
	addon.Merge(forProvider(`configurationValues: "env: {}"`))
	addon.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, eksv1alpha1.ReasonUpdateFailed)
	must(t, site.EditSubnet(attachment.Get().Status.AtProvider.SubnetIDs[0], func(s *awssim.Subnet) { s.Tags = nil }))
	attachment.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, ec2v1alpha1.ReasonZoneWouldBeLost)
	w.Step(time.Minute)
	w.Polls(12)

	f := fixture{Time: w.Clock.Now(), AWS: site.Snapshot()}
	for _, mg := range w.Managed() {
		mg.SetManagedFields(nil)
		gvk, gvkErr := w.Client.GroupVersionKindFor(mg)
		mg.GetObjectKind().SetGroupVersionKind(gvk)
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(mg)
		must(t, errors.Join(gvkErr, err))
		f.Objects = append(f.Objects, &unstructured.Unstructured{Object: fields})
	}
	text, err := yaml.Marshal(f)
	must(t, errors.Join(err, os.WriteFile(file, text, 0o600)))
}
