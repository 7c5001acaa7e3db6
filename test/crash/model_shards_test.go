package crash

import (
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

// This file has what a hand-over must keep beside ownership.

// renewAcrossShards asks a certificate for one renewal with each move to another shard.
func (g *game) renewAcrossShards(s *seat, labels ...string) {
	if _, renews := g.manifest.(*acmv1alpha1.Certificate); !renews {
		return
	}
	aws, arn := g.AWS.In(s.account, modelRegion), s.state().bound.id
	serial := func() string {
		certificate, _ := aws.Certificate(arn) // The export has found it.
		return certificate.Serial
	}
	must(g.t, aws.ExportCertificate(arn))
	for i, label := range labels {
		trigger, before := i+1, serial()
		g.step(func() {
			g.note("%s: raise the trigger to %d", s.name, trigger)
			s.object.Merge(fmt.Sprintf("spec: {forProvider: {renewal: {minInterval: 0s, trigger: %d}}}", trigger))
			g.relabel(s, label)
			g.StepUntil(func() error { return expect("a new serial", true, serial() != before) })
			// From here on AWS would take a further call.
			must(g.t, aws.ExportCertificate(arn))
			s.object.Settle()
		})
		must(g.t, expect("renewal calls", trigger, g.AWS.Count(awssim.Filter{Operation: "RenewCertificate"})))
	}
}

// deleteConfig deletes the config of an owner, which changes shards meanwhile if it can.
func (g *game) deleteConfig(s *seat) {
	g.note("%s: delete the config", s.name)
	s.config.Delete()
	if g.sharded && s.editable() {
		g.relabel(s, pick(g, shardLabels...))
	}
}

// expectConfigKept checks that an owner has its usage, and that its deleted config waits for it.
func (g *game) expectConfigKept(s *seat) {
	usages := &v1alpha1.ProviderConfigUsageList{}
	must(g.t, g.Client.List(g.t.Context(), usages, client.InNamespace(g.Namespace)))
	used := slices.ContainsFunc(usages.Items, func(u v1alpha1.ProviderConfigUsage) bool { return u.Name == s.state().uid })
	// An owner that is being deleted may have gone since the step ended.
	if kept := s.config.Exists(); s.object.Exists() && (!used || !kept) {
		g.t.Fatalf("%s owns a resource; it has a usage: %t, and its config: %t", s.name, used, kept)
	}
}
