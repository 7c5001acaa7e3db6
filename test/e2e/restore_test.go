package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// secondCluster returns a world whose provider knows nothing of the first one's objects, and
// works in the same AWS.
func secondCluster(t *testing.T, first *harness.World) *harness.World {
	t.Helper()
	w := harness.New(t, harness.WithoutProvider(), harness.StartingAt(first.Clock.Now()))
	w.Config.Merge("spec: {endpoint: {url: '" + first.AWS.URL() + "'}}")
	w.StartProvider()
	return w
}

// takeOverNamespace runs the command in docs/guides/rename-and-recover.md.
func takeOverNamespace(t *testing.T, w *harness.World) {
	t.Helper()
	manual, err := os.ReadFile("../../docs/guides/rename-and-recover.md")
	must(t, err)
	script := regexp.MustCompile("(?s)```sh\n(namespace=platform\n.*?)```").FindSubmatch(manual)[1]
	_, err = w.Shell(strings.Replace(string(script), "platform", w.Namespace, 1))
	must(t, err)
}

// copyTo applies an object's spec and some annotations in another cluster.
func copyTo[T v1alpha1.Managed](w *harness.World, original T, annotations map[string]string) *harness.Object[T] {
	mg := original.DeepCopyObject().(T)
	mg.SetNamespace("")
	mg.SetUID("")
	mg.SetResourceVersion("")
	mg.SetManagedFields(nil)
	mg.SetFinalizers(nil)
	mg.SetProviderConfigReference(nil)
	mg.SetAnnotations(annotations)
	return harness.Apply(w, mg)
}

func TestManagementClusterIsRebuilt(t *testing.T) {
	t.Parallel()
	for source, annotationsOf := range map[string]func(v1alpha1.Managed) map[string]string{
		"FromBackup": v1alpha1.Managed.GetAnnotations,
		"FromGit": func(mg v1alpha1.Managed) map[string]string {
			// The spec names an add-on and an attachment, but not a certificate.
			if _, needsARN := mg.(*acmv1alpha1.Certificate); needsARN {
				return map[string]string{meta.AnnotationKeyExternalName: mg.GetObservedID()}
			}
			return nil
		},
	} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			live := exampleWorld(t)
			var creates, tags []string
			var originals, copies []*harness.Object[v1alpha1.Managed]
			for _, kind := range managedKinds {
				originals = append(originals, harness.ApplyYAML[v1alpha1.Managed](live, example(t, kind.example)))
				creates, tags = append(creates, kind.create), append(tags, kind.tag)
			}
			live.Settle()
			live.ExpectAWSWrites(creates...)

			// The restore may be a drill, so it takes nothing, however long it runs.
			rebuilt := secondCluster(t, live)
			for _, mg := range originals {
				copies = append(copies, copyTo(rebuilt, mg.Get(), annotationsOf(mg.Get())))
			}
			rebuilt.Step(time.Hour)
			for _, mg := range copies {
				mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonManagedElsewhere)
				mg.Delete()
				mg.WaitGone()
				mg.Reapply()
				mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonManagedElsewhere)
			}
			live.ExpectAWSWrites()

			takeOverNamespace(t, rebuilt)
			rebuilt.Settle()
			live.ExpectAWSWrites(tags...)
			for i, mg := range originals {
				expectEqual(t, "the resource", mg.ExternalName(), copies[i].ExternalName())
				mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonManagedElsewhere)
				mg.Delete()
				mg.WaitGone()
			}
			live.ExpectAWSWrites()
		})
	}
}

func TestRestoredMemoryCountsOnceTheTagShows(t *testing.T) {
	c := issuedCertificate(t, noFlag, replaceable, forProvider("renewal: {minInterval: 0s}"))
	c.export()
	c.edit("renewal: {trigger: 2}")
	c.expectRenewal()
	c.edit("renewal: {trigger: 1}")
	issue := c.AWS.Hold(awssim.CertificateIssuance)
	c.edit("domainName: new.example.org")
	successor := c.awaitSuccessor("PENDING_VALIDATION")
	c.ExpectAWSWrites(requestCertificate)
	backup := c.mg.Get()
	c.mg.Annotate(meta.AnnotationKeyReconciliationPaused, "true")
	c.expectHold(xpv2.ReasonReconcilePaused)
	issue()

	rebuilt := secondCluster(t, c.World)
	restored := copyTo(rebuilt, backup, backup.Annotations)
	rebuilt.Step(time.Hour)
	restored.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonManagedElsewhere)
	c.ExpectAWSWrites()

	takeOverNamespace(t, rebuilt)
	rebuilt.StepUntil(func() error { return equal("the certificates in AWS", 1, len(c.aws.Snapshot().Certificates)) })
	expectEqual(t, "the certificate", successor, restored.Settle().GetObservedID())
	c.ExpectAWSWrites("AddTagsToCertificate", "AddTagsToCertificate", deleteCertificate)
	expectEqual(t, "the highest trigger that was served", 2, restored.Get().Status.Renewal.HandledTrigger)
}
