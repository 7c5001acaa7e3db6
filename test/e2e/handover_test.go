package e2e

import (
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

const connectionSecret = "spec: {writeConnectionSecretToRef: {name: connection}}"

// renamed returns the patches for the same manifest under another name. Only a certificate
// needs its external name for that.
func (w kindWorld) renamed(old *harness.Object[v1alpha1.Managed], more ...string) []string {
	if more = append(more, "metadata: {name: renamed}"); w.name == "Certificate" {
		return append(more, externalNamePatch(old.ExternalName()))
	}
	return more
}

func expectControlledBy(t *testing.T, w *harness.World, mg client.Object, name string) {
	t.Helper()
	secret := &corev1.Secret{}
	must(t, w.Client.Get(t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: name}, secret))
	expectEqual(t, "the controller of Secret "+name, mg.GetUID(), metav1.GetControllerOf(secret).UID)
}

func TestRenameHandsTheResourceOver(t *testing.T) {
	t.Parallel()
	for order, deleteFirst := range map[string]bool{"ApplyThenPrune": false, "PruneThenApply": true} {
		t.Run(order, func(t *testing.T) {
			forEachKind(t, func(t *testing.T, w kindWorld) {
				old := w.created(connectionSecret)
				name, patches := old.ExternalName(), w.renamed(old, connectionSecret)
				if deleteFirst {
					old.Delete()
					w.Polls(1)
					w.Step(9 * time.Second)
				}
				heir := w.apply(patches...)
				if !deleteFirst {
					w.expectSteadyFailure(heir, v1alpha1.ReasonOwnedByAnother, old.Name(), "rename")
					old.Delete()
				}
				old.WaitGone()
				expectEqual(t, "the resource", name, heir.Settle().GetObservedID())
				w.ExpectAWSWrites(w.tag)
				w.expectTags(heir, map[string]string{"team": "a"})
				expectControlledBy(t, w.World, heir.Get(), "connection")

				heir.Delete()
				heir.WaitGone()
				w.ExpectAWSWrites(w.remove)
			})
		})
	}
}

func TestOwnerNamesAnHeirThatCannotTakeOver(t *testing.T) {
	forEachKind(t, func(_ *testing.T, w kindWorld) {
		old := w.created(inShard("a"))
		// No shard has the heir, so only its spec says what it wants.
		heir := w.apply(w.renamed(old, inShard("none"), "metadata: {annotations: {crossplane.io/paused: 'true'}}")...)
		old.DeleteAndAwaitHeir()
		w.Step(time.Hour)
		w.expectSteadyFailure(old, v1alpha1.ReasonWaitingForDependency, w.Namespace+"/renamed")
		w.ExpectAWSWrites()

		heir.Delete()
		old.WaitGone()
		w.ExpectAWSWrites(w.remove)
	}, harness.WithShards("shard!=none"))
}

func TestRenameWaitsForALateDependency(t *testing.T) {
	a := activeAddon(t)
	old := a.mg
	a.apply("metadata: {name: renamed}", forProvider("clusterName: null, clusterNameSelector: {matchLabels: {env: dev}}"))
	old.DeleteAndAwaitHeir()
	a.Step(time.Minute)
	old.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonWaitingForDependency)

	a.Target(reference.Cluster, "dev", map[string]string{"env": "dev"}, fixtures.Cluster)
	old.WaitGone()
	a.settle("TagResource")
}

func TestRenamedCertificateKeepsItsExport(t *testing.T) {
	t.Parallel()
	for policy, writes := range map[string][]string{"Delete": {"AddTagsToCertificate"}, "Orphan": {"RemoveTagsFromCertificate", "AddTagsToCertificate"}} {
		t.Run(policy, func(t *testing.T) {
			c := newCertificateStory(t)
			patches := []string{forProvider("exportTo: {secretName: tls}"), "spec: {deletionPolicy: " + policy + "}"}
			c.apply(patches...)
			c.settle(requestCertificate, "ExportCertificate")
			old := c.mg
			c.apply(append(patches, "metadata: {name: renamed}", externalNamePatch(c.arn()))...)
			c.expectHold(v1alpha1.ReasonOwnedByAnother)
			old.Delete()
			old.WaitGone()
			expectControlledBy(t, c.World, c.settle(writes...), "tls")
		})
	}
}

func TestOwnerDeletesItsPredecessorAfterAHandOver(t *testing.T) {
	c := issuedCertificate(t, noFlag, replaceable)
	first := c.arn()
	must(t, c.aws.EditCertificate(first, func(in *awssim.Certificate) { in.InUseBy = []string{"arn:listener"} }))
	c.edit("domainName: new.example.org")
	c.StepUntil(func() error { return equal("predecessors", 1, len(c.mg.Get().Status.Predecessors)) })
	second, old := c.settle(requestCertificate).Status.AtProvider.ARN, c.mg

	// Git still has the first ARN, which must not cost the certificate that is in service.
	c.apply(noFlag, replaceable, "metadata: {name: renamed}", forProvider("domainName: new.example.org"), externalNamePatch(first))
	old.DeleteAndAwaitHeir()
	old.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonWaitingForDependency)
	c.mg.Merge(externalNamePatch(second))
	c.settle("AddTagsToCertificate")

	must(t, c.aws.EditCertificate(first, func(in *awssim.Certificate) { in.InUseBy = nil }))
	old.WaitGone()
	c.ExpectAWSWrites(deleteCertificate)
	c.expectCertificates(second)
}

func TestRevertOfAFailedCreateKeepsTheSoftware(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		addon    string
		conflict bool
		preserve bool
	}{
		"Conflict":       {"snapshot-controller", true, true},
		"InstalledByEKS": {"coredns", false, true},
		"InstalledByUs":  {"snapshot-controller", false, false},
	} {
		t.Run(name, func(t *testing.T) {
			a := newAddonStory(t)
			a.aws.SetAddonConflict(fixtures.Cluster, tc.addon, tc.conflict)
			a.apply(forProvider("addonName: " + tc.addon + ", addonVersion: null, preserve: null, resolveConflicts: null, configurationValues: null"))
			a.StepUntil(func() error {
				return equal("the create has ended", true, a.shown().Status != "" && a.shown().Status != "CREATING")
			})
			a.mg.Delete()
			a.mg.WaitGone()
			a.ExpectAWSWrites("CreateAddon", "DeleteAddon")
			expectEqual(t, "preserve", tc.preserve, a.lastParams("DeleteAddon")["preserve"] == "true")
		})
	}
}

func TestRenameUnderOrphan(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		const orphan = "spec: {deletionPolicy: Orphan}"
		old := w.created(orphan)
		name, heir := old.ExternalName(), w.apply(w.renamed(old, orphan)...)
		heir.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonOwnedByAnother)
		old.Delete()
		old.WaitGone()
		expectEqual(t, "the resource", name, heir.Settle().GetObservedID())
		w.ExpectAWSWrites(w.untag, w.tag)
	})
}

func TestRenameOfAnAttachmentThatCannotBeTagged(t *testing.T) {
	a := newAttachmentStory(t)
	existing, err := a.aws.AddAttachment(awssim.Attachment{GatewayID: fixtures.Gateway, SubnetIDs: []string{fixtures.InspectionSubnet1, fixtures.InspectionSubnet2}})
	must(t, err)
	denial := a.fail("CreateTags", awssim.Deny(), 0)
	a.apply(externalNamePatch(existing.ID))
	a.expectHold(v1alpha1.ReasonAWSRefused)
	old := a.mg
	a.apply("metadata: {name: renamed}")
	a.expectHold(v1alpha1.ReasonOwnedByAnother, old.Name())
	old.Delete()
	old.WaitGone()

	denial.Remove()
	a.retry("allowed now")
	expectEqual(t, "the attachment", existing.ID, a.mg.Settle().GetObservedID())
	expectEqual(t, "deletions", 0, a.AWS.Count(awssim.Filter{Operation: "DeleteTransitGatewayVpcAttachment"}))
}

func TestReplaceAfterATakeOverRequestsNoCertificate(t *testing.T) {
	c := issuedCertificate(t, noFlag)
	must(t, c.aws.EditCertificate(c.arn(), func(in *awssim.Certificate) { in.Tags[v1alpha1.TagKeyUID] = "another-cluster" }))
	c.expectHold(v1alpha1.ReasonManagedElsewhere)
	c.mg.Replace()
	c.Step(time.Hour)
	c.expectHold(v1alpha1.ReasonManagedElsewhere)
	c.ExpectAWSWrites()
}
