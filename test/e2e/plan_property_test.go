package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var (
	planSeed  = flag.Uint64("plan.seed", 1, "the seed of the first game of TestPlanAgreesWithApply")
	planGames = flag.Uint64("plan.games", 3, "how many games TestPlanAgreesWithApply plays with each kind")
)

// A planSubject is a manifest, with the edits and the drift that a game chooses from.
type planSubject struct {
	example, first string
	edits          []string
	drift          func(w *harness.World, id string)
}

var (
	commonEdits = []string{"tags: {a: b}", "tags: null", ""}

	// A drift may find that the resource is not there, which is no fault.
	planSubjects = map[string]planSubject{
		"Addon": {"addon/vpc-cni.yaml", "addonVersion: v1.18.6-eksbuild.1", []string{
			"addonVersion: latest", "addonVersion: v1.18.6-eksbuild.1", "addonVersion: null", "configurationValues: '{}'", "configurationValues: 'env: {WARM_IP_TARGET: \"2\"}'",
			"serviceAccountRoleArn: " + cniRole, "serviceAccountRoleArn: ''",
		}, func(w *harness.World, _ string) {
			_ = w.AWS.Region(fixtures.ClusterRegion).EditAddon(fixtures.Cluster, "vpc-cni", func(a *awssim.Addon) { a.Configuration = "" })
		}},
		"PublicCertificate": {"certificate/private.yaml", "certificateAuthorityArn: null, renewCertificate: null, replacementPolicy: CreateBeforeDelete, replacementGracePeriod: 0s, " +
			"options: {export: ENABLED}, dnsValidation: {route53: {}}", certificateEdits, deleteCertificateInAWS},
		"PrivateCertificate": {"certificate/private.yaml", "replacementPolicy: CreateBeforeDelete, replacementGracePeriod: 10m, renewal: {minInterval: 0s}", certificateEdits, deleteCertificateInAWS},
		"Attachment": {"attachment/ids.yaml", "", []string{
			"dnsSupport: disable", "dnsSupport: enable", "associationRouteTableId: " + lateTable, "associationRouteTableId: null",
			"propagationRouteTableIds: [" + lateTable + "]", "propagationRouteTableIds: []", "transitGatewayDefaultRouteTablePropagation: false",
		}, func(w *harness.World, id string) {
			_ = w.AWS.Region(fixtures.NetworkRegion).EditAttachment(id, func(a *awssim.Attachment) { a.Propagations = nil })
		}},
	}
	certificateEdits = []string{
		"subjectAlternativeNames: [www.example.org]", "subjectAlternativeNames: []", "keyAlgorithm: EC_secp384r1", "exportTo: {secretName: tls}",
		"renewCertificate: true", "renewCertificate: false",
	}
)

func deleteCertificateInAWS(w *harness.World, arn string) {
	_ = w.AWS.Region(fixtures.CertificateRegion).DeleteCertificate(arn)
}

// TestPlanAgreesWithApply leaves a resource in the middle of its work, plans an edit, and applies it.
func TestPlanAgreesWithApply(t *testing.T) {
	t.Parallel()
	for name, subject := range planSubjects {
		for n := range *planGames {
			t.Run(fmt.Sprint(name, "/Seed", *planSeed+n), func(t *testing.T) {
				t.Parallel()
				subject.play(t, rand.New(rand.NewPCG(*planSeed+n, uint64(len(name)))))
			})
		}
	}
}

func (s planSubject) play(t *testing.T, random *rand.Rand) {
	t.Helper()
	w := exampleWorld(t, harness.WithPoll(time.Minute))
	w.AWS.Configure(func(b *awssim.Behavior) { *b = fixtures.ProductionPace(); b.Quotas = false })
	w.AWS.Region(fixtures.CertificateRegion).AddZone(awssim.Zone{Name: "example.org"})
	must(t, w.AWS.Region(fixtures.NetworkRegion).EditGateway(fixtures.Gateway, func(g *awssim.Gateway) { g.RouteTables = []string{lateTable} }))
	p, text := newPlanner(t, w, "author", mayDryRun, mayReadKeys), manifestFor(t, w, s.example, forProvider(s.first))
	edit := func() {
		fields := pickOne(random, slices.Concat(s.edits, commonEdits)...)
		t.Log("edit", fields)
		text = w.Merged(text, forProvider(fields))
	}
	for round := range 5 {
		if round > 0 {
			edit()
		}
		mg := harness.ApplyYAML[v1alpha1.Managed](w, text)
		mg.Reapply()
		w.Run(time.Duration(pickOne(random, 0, 1, 3, 6, 12, 13, 15, 25, 90)) * time.Second)
		switch random.IntN(4) {
		case 0:
			edit()
		case 1:
			t.Log("drift")
			s.drift(w, mg.ExternalName())
		}
		expectPlanToHold(t, w, p.one(text, plan.Request{}), func() {
			harness.ApplyYAML[v1alpha1.Managed](w, text).Reapply()
			w.Run(20 * time.Minute)
		})
	}
}

// expectPlanToHold checks that each planned write is sent, and that no other is unless the plan says so.
func expectPlanToHold(t *testing.T, w *harness.World, planned plan.Resource, apply func()) {
	t.Helper()
	w.AWS.ResetCalls()
	apply()
	var unplanned []string
	missing := operationsOf(planned)
	for _, call := range w.AWS.Calls(awssim.Filter{Mutates: true, Applied: true}) {
		if i := slices.Index(missing, call.Operation); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else {
			unplanned = append(unplanned, call.Operation)
		}
	}
	takesAway := slices.Contains(unplanned, disassociate) || slices.Contains(unplanned, disablePropagation)
	if planned.Result == plan.ResultError || len(missing) > 0 || len(unplanned) > 0 && len(planned.Later)+len(planned.Holds)+len(planned.NotPlanned) == 0 ||
		takesAway && !planned.Destructive && len(planned.NotPlanned) == 0 {
		t.Errorf("%v was not sent, and %v was not planned, after %+v", missing, unplanned, planned)
	}
}
