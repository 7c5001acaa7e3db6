package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var daySeed = flag.Uint64("day.seed", 1, "the seed of TestADayInProduction")

const (
	dayAttachments, dayCertificates, dayAddons = 16, 6, 2

	// Something happens every 20 minutes.
	dayEventInterval = 20 * time.Minute
)

// A productionDay is a mixed fleet under production's settings, and a tally of what it costs.
type productionDay struct {
	*harness.World

	t       *testing.T
	random  *rand.Rand
	site    fixtures.Site
	gateway string
	fleet   []*harness.Object[v1alpha1.Managed]
	named   int

	// changes counts the creates, edits and deletions, and outages the failures of a service.
	changes, outages int
	// attachmentsRead counts the IDs that were described, and sharedAt is when many last were at once.
	attachmentsRead, sharedAt atomic.Int64
}

func newProductionDay(t *testing.T) *productionDay {
	t.Helper()
	d := &productionDay{t: t, random: rand.New(rand.NewPCG(*daySeed, 0)), World: harness.New(t,
		harness.WithSimulator(awssim.Options{Seed: *daySeed, CountsOnly: true, Behavior: fixtures.ProductionPace()}),
		harness.WithOptions(func(o *controller.Options) {
			o.Poll, o.QuotaShare, o.MaxReconcileRate, o.Log = time.Minute, 0.9, 10, logr.Discard()
		}),
	)}
	d.site = fixtures.NewSite(d.AWS, awssim.Account, "us-east-1")
	d.gateway = d.site.AddGateway(awssim.Gateway{NoDefaultAssociation: true, NoDefaultPropagation: true, RouteTables: []string{production}}).ID
	d.AWS.AddHook(awssim.Hook{Before: func(call awssim.Call) awssim.Verdict {
		if call.Operation == "DescribeTransitGatewayVpcAttachments" {
			ids := len(call.Params.List("Filter.1.Value"))
			if d.attachmentsRead.Add(int64(max(ids, 1))); ids > 1 {
				d.sharedAt.Store(d.Clock.Now().UnixNano())
			}
		}
		return awssim.Proceed
	}})
	return d
}

// create adds a resource. Every other attachment also joins a route table.
func (d *productionDay) create(kind string) {
	d.named++
	name := fmt.Sprint(strings.ToLower(kind[:1]), d.named)
	mg := d.site.New(kind, name)
	if a, ok := mg.(*ec2v1alpha1.TransitGatewayVPCAttachment); ok && d.named%2 == 0 {
		p := &a.Spec.ForProvider
		p.TransitGatewayID, p.AssociationRouteTableID, p.PropagationRouteTableIDs = d.gateway, production, []string{production}
	}
	d.fleet, d.changes = append(d.fleet, harness.Apply(d.World, mg)), d.changes+1
}

// replace deletes one resource, and creates another of its kind.
func (d *productionDay) replace() {
	i := d.random.IntN(len(d.fleet))
	old := d.fleet[i]
	d.fleet, d.changes = slices.Delete(d.fleet, i, i+1), d.changes+1
	d.create(old.Kind())
	old.Delete()
}

func (d *productionDay) edit() {
	d.changes++
	mg := d.fleet[d.random.IntN(len(d.fleet))]
	mg.Merge(forProvider(fixtures.ForKind(map[string]string{
		"Certificate":                 fmt.Sprintf("tags: {edit: '%d'}", d.changes),
		"Addon":                       fmt.Sprintf(`configurationValues: '{"env": {"WARM_IP_TARGET": "%d"}}'`, d.changes),
		"TransitGatewayVPCAttachment": "subnetTagSelector: {matchTags: {set: " + []string{"blue", "green"}[d.random.IntN(2)] + "}}",
	}, mg.Kind())))
}

// outage fails one service for two seconds, just as the attachments' shared read is made. No object
// may begin to fail once the service has been back for a few seconds.
func (d *productionDay) outage() {
	d.outages++
	d.Run(time.Unix(0, d.sharedAt.Load()).Add(time.Minute - time.Second).Sub(d.Clock.Now()))
	service := []string{awssim.EC2, awssim.EC2, awssim.ACM, awssim.EKS}[d.random.IntN(4)]
	fault := d.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Service: service}, Effect: awssim.ServerError()})
	d.Run(2 * time.Second)
	fault.Remove()
	d.Run(5 * time.Second)

	before := d.failures()
	d.Run(time.Minute)
	if late := d.failures() - before; late > 0 {
		d.t.Errorf("%d objects failed after %s had recovered", late, service)
	}
}

func (d *productionDay) failures() (count int32) {
	for _, e := range d.Events() {
		if e.Reason == string(v1alpha1.ReasonAWSUnavailable) {
			count += e.Count
		}
	}
	return count
}

func (d *productionDay) atMost(what string, got, limit int) {
	d.t.Helper()
	d.t.Logf("%s: %d of at most %d", what, got, limit)
	if got > limit {
		d.t.Errorf("%s: want at most %d, got %d", what, limit, got)
	}
}

// Each limit is what the idle fleet costs, plus a fixed amount for each change. None has a term
// for the fleet's size times its changes.
func TestADayInProduction(t *testing.T) {
	t.Parallel()
	d := newProductionDay(t)
	for _, kind := range slices.Concat(
		slices.Repeat([]string{"TransitGatewayVPCAttachment"}, dayAttachments), slices.Repeat([]string{"Certificate"}, dayCertificates), slices.Repeat([]string{"Addon"}, dayAddons),
	) {
		d.create(kind)
	}
	mostEntries := 0
	for end := d.Clock.Now().Add(day); d.Clock.Now().Before(end); {
		for range dayEventInterval / time.Minute {
			d.Run(time.Minute)
			mostEntries = max(mostEntries, int(d.Metric("steady_cache_entries")))
		}
		for _, mg := range d.Managed() {
			must(t, harness.Settled(mg))
		}
		[]func(){d.edit, d.edit, d.edit, d.replace, d.replace, d.outage}[d.random.IntN(6)]()
	}

	const polls = int((day + dayEventInterval) / time.Minute)
	calls := func(service string) int { return d.AWS.Count(awssim.Filter{Service: service}) }
	d.atMost("attachments read", int(d.attachmentsRead.Load()), polls*dayAttachments+50*d.changes)
	d.atMost("calls to EC2", calls(awssim.EC2), polls*7/2+50*d.changes)
	d.atMost("calls to ACM", calls(awssim.ACM), polls+polls*dayCertificates*2/10+10*d.changes)
	d.atMost("calls to EKS", calls(awssim.EKS), polls*dayAddons*105/100+10*d.changes)
	d.atMost("throttled calls", int(d.Metric("steady_aws_throttles_total")), 0)
	d.atMost("writes to Kubernetes", len(d.Writes()), 14*d.changes+10*d.outages)
	d.atMost("cache entries", mostEntries, 6*len(d.fleet))

	for _, mg := range d.fleet {
		mg.Delete()
	}
	d.Run(4 * time.Hour)
	d.atMost("objects left", len(d.Managed()), 0)
	d.atMost("cache entries once the fleet is gone", int(d.Metric("steady_cache_entries")), 0)
}
