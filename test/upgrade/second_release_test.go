//go:build upgrade

package upgrade

import (
	"fmt"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// runSecondRelease starts 0.2.0, and returns the function that replaces it with today's binary.
func runSecondRelease(t *testing.T) (_ *fleet, upgrade func()) {
	t.Helper()
	t.Parallel()
	if len(releases) < 2 {
		t.Fatal("-release does not name 0.2.0: run make test-upgrade")
	}
	r, today := releases[1], harness.BinaryPath(t)
	w := harness.New(t, harness.OwnControlPlane(), harness.WithoutProvider(), harness.WithSimulator(awssim.Options{Now: time.Now}))
	must(t, w.ControlPlane.InstallCRDFiles(r.file("package/crds")))
	earlier := w.StartBinaryAt(r.file("provider"), "--poll=1s")
	return &fleet{World: w, t: t, site: fixtures.NewSite(w.AWS, awssim.Account, "us-east-1")}, func() {
		must(t, earlier.Terminate(t.Context()))
		w.AWS.ResetCalls()
		must(t, w.ControlPlane.InstallCRDFiles(todaysCRDs))
		w.StartBinaryAt(today, "--poll=1s")
		w.Polls(3)
	}
}

func (f *fleet) awaitCall(operation string, count int) {
	f.t.Helper()
	f.Eventually(func() error {
		if got := f.AWS.Count(awssim.Filter{Operation: operation, Applied: true}); got < count {
			return fmt.Errorf("want %d calls to %s, got %d", count, operation, got)
		}
		return nil
	})
}

func TestWorkUnderWayIsFinished(t *testing.T) {
	f, upgrade := runSecondRelease(t)
	const from, to = fixtures.ProductionRouteTable, fixtures.StagingRouteTable
	mg := f.site.NewAttachment("moving")
	p := &mg.Spec.ForProvider
	p.TransitGatewayID = f.site.AddGateway(awssim.Gateway{NoDefaultAssociation: true, NoDefaultPropagation: true, RouteTables: []string{from, to}}).ID
	p.AssociationRouteTableID, p.PropagationRouteTableIDs = from, []string{from}
	moving, replaced := f.apply(mg), f.apply(f.site.NewCertificate("replaced"))
	f.Settle()

	issue, disassociate := f.AWS.Hold(awssim.CertificateIssuance), f.AWS.Hold(awssim.RouteTableAssociation)
	replaced.Merge(forProvider("replacementPolicy: CreateBeforeDelete, domainName: new.example.org"))
	moving.Merge(forProvider("associationRouteTableId: " + to + ", propagationRouteTableIds: [" + to + "]"))
	f.awaitCall("DisassociateTransitGatewayRouteTable", 1)
	replaced.WaitForEvent(string(acmv1alpha1.ReasonReplacing))
	successor := replaced.Get().(*acmv1alpha1.Certificate).Status.Successor.ARN

	upgrade()
	f.expectWrites(nil)
	replaced.Merge(forProvider("replacementGracePeriod: 0s"))
	issue()
	disassociate()
	f.awaitCall("DeleteCertificate", 1)
	f.Settle()
	f.expectWrites(map[string]int{"DeleteCertificate": 1, "AssociateTransitGatewayRouteTable": 1, "DisableTransitGatewayRouteTablePropagation": 1})
	aws := f.site.Snapshot()
	if got, want := fmt.Sprint(aws.Certificates[0].ARN, aws.Attachments[0].RouteTable, aws.Attachments[0].Propagations), fmt.Sprint(successor, to, []string{to}); got != want {
		t.Errorf("want AWS to have %s, got %s", want, got)
	}
}

// TestMistakesBecomeSafe lets 0.2.0 adopt what it should not have, and then deletes those objects.
func TestMistakesBecomeSafe(t *testing.T) {
	f, upgrade := runSecondRelease(t)
	importing := func(mg v1alpha1.Managed, name string) *object {
		meta.SetExternalName(mg, name)
		return f.apply(mg)
	}
	attachmentOfAnotherVPC := func(name string, byReference bool) *object {
		mg := f.site.NewAttachment(name)
		p := &mg.Spec.ForProvider
		subnet := f.site.AddSubnet(awssim.Subnet{VPCID: f.site.AddVPC(awssim.VPC{}).ID, Zone: f.site.Name + "a"})
		theirs, err := f.site.AddAttachment(awssim.Attachment{GatewayID: p.TransitGatewayID, SubnetIDs: []string{subnet.ID}})
		must(t, err)
		if byReference {
			p.VPCID, p.VPCIDRef = "", &v1alpha1.Reference{Name: f.Target(reference.VPC, name, nil, p.VPCID).Name()}
		}
		return importing(mg, theirs.ID)
	}
	shop := f.site.NewCertificate("shop")
	shop.Spec.ForProvider.ReplacementPolicy = acmv1alpha1.ReplacementCreateBeforeDelete
	payroll, err := f.site.AddCertificate(awssim.Certificate{DomainName: "payroll.example.org", CertificateAuthorityARN: shop.Spec.ForProvider.CertificateAuthorityARN})
	must(t, err)
	wrong := []*object{importing(shop, payroll.ARN), attachmentOfAnotherVPC("by-id", false), attachmentOfAnotherVPC("by-reference", true)}
	for _, mg := range wrong {
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, "")
	}
	f.awaitCall("CreateTags", 2)
	f.awaitCall("AddTagsToCertificate", 1)

	failing := f.site.NewAddon("failed")
	failing.Spec.ForProvider.AddonName, failing.Spec.ForProvider.AddonVersion, failing.Spec.ForProvider.ConfigurationValues = "metrics-server", "", ""
	f.site.SetAddonConflict("failed", "metrics-server", true)
	failed, contested := f.apply(failing), f.apply(f.site.NewAddon("contested"))
	failed.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, "CreateFailed")
	contested.Settle()
	// The release takes it over once, and then waits to see if the tag comes back.
	for taken := range 2 {
		f.awaitCall("TagResource", taken)
		f.Polls(2)
		must(t, f.site.EditAddon("contested", "vpc-cni", func(a *awssim.Addon) { a.Tags[v1alpha1.TagKeyUID] = "other-cluster" }))
	}

	upgrade()
	for _, mg := range append(wrong, contested) {
		mg.Merge(forProvider("tags: {edited: 'yes'}"))
		mg.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, "")
		mg.Delete()
		mg.WaitGone()
	}
	f.expectWrites(nil)

	failed.Delete()
	failed.WaitGone()
	if calls := f.AWS.Calls(awssim.Filter{Operation: "DeleteAddon"}); len(calls) != 1 || calls[0].Params["preserve"] != "true" {
		t.Errorf("want one deletion that preserves the software, got %v", calls)
	}
}
