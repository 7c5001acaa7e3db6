package main

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/sync/errgroup"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// addonFleet is how many add-ons are created by themselves, to see what one costs.
const addonFleet = 150

// A creation is what it took to make a fleet Ready. CPU time and requests are for each resource.
type creation struct {
	took, cpu time.Duration
	requests  float64
}

func (b *bench) createFleet(ctx context.Context) (c creation, _ error) {
	progress("Creating %d resources with %s", b.size, b.program)
	first, scrapeErr := b.scrape(ctx)
	before, requestsErr := b.scrapeAPIServer(ctx)
	b.emptyMemory = first.memory()
	begin := time.Now()
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return create(groupCtx, b.Client, b.fleet) })
	group.Go(func() error { return b.awaitReady(groupCtx) })
	if err := errors.Join(scrapeErr, requestsErr, group.Wait()); err != nil {
		return c, err
	}
	last, scrapeErr := b.scrape(ctx)
	after, requestsErr := b.scrapeAPIServer(ctx)
	took, err := b.lastReady(ctx, begin)
	size := float64(b.size)
	// The apply is not the provider's request.
	c = creation{took: took, cpu: time.Duration((last.cpu() - first.cpu()) / size * float64(time.Second)), requests: (after.requests()-before.requests())/size - 1}
	progress("That took %v, and for each %v of CPU, %.1f requests and %.0f ms of the API server's CPU. Calls: %v",
		c.took, c.cpu, c.requests, 1000*(after.cpu()-before.cpu())/size, b.AWS.Counts(awssim.Filter{}))
	return c, errors.Join(scrapeErr, requestsErr, err)
}

// createApart creates another fleet, in a world of its own.
func createApart(ctx context.Context, other *bench) (creation, error) {
	defer other.Stop()
	if err := other.start(ctx); err != nil {
		return creation{}, err
	}
	return other.createFleet(ctx)
}

func (b *bench) withFirstRelease(size int, only string) *bench {
	return &bench{program: filepath.Join(b.firstRelease, "provider"), crds: filepath.Join(b.firstRelease, "package", "crds"), size: size, only: only}
}

// measureFirstRelease comes first, so that the two worlds never share the machine.
func (b *bench) measureFirstRelease(ctx context.Context) (err error) {
	b.formerCreation, err = createApart(ctx, b.withFirstRelease(b.size, ""))
	return err
}

func (b *bench) measureAddonCPU(ctx context.Context) error {
	former, err := createApart(ctx, b.withFirstRelease(addonFleet, "Addon"))
	if err != nil {
		return err
	}
	c, err := createApart(ctx, &bench{program: b.program, flags: b.flags, size: addonFleet, only: "Addon"})
	b.report("CPU from apply to Ready, add-on", 1000*c.cpu.Seconds(), 1000*former.cpu.Seconds()/3, "ms")
	return err
}

// measureCreation compares a small fleet with the slowest quota, which is five
// RequestCertificate calls a second. A large one is bound by the API server.
func (b *bench) measureCreation(ctx context.Context) error {
	c, err := b.createFleet(ctx)
	if err != nil {
		return err
	}
	b.report("Kubernetes requests from apply to Ready", c.requests, 7, "")
	if b.size < largeFleet {
		allowed := time.Duration(b.size/len(controller.Kinds))*time.Second/5 + 2*transition
		b.report("Creation, against what the quotas allow", c.took.Seconds()/allowed.Seconds(), 1.25, "times")
	} else {
		b.report("Creation, against the first release", c.took.Seconds()/b.formerCreation.took.Seconds(), 2.0/3, "times")
	}
	return b.reportThrottles(ctx, "while creating")
}

func (b *bench) awaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for looks := 0; ; looks++ {
		page, err := b.scrape(ctx)
		ready := int(page.sum("crossplane_managed_resource_ready", nil))
		if err != nil || ready >= b.size {
			return err
		}
		if looks%6 == 0 {
			progress("%d of %d are Ready", ready, b.size)
		}
		if err := sleep(ctx, 5*time.Second); err != nil {
			return err
		}
	}
}

// lastReady rounds up, since conditions keep whole seconds.
func (b *bench) lastReady(ctx context.Context, since time.Time) (time.Duration, error) {
	all, err := fixtures.ListManaged(ctx, b.Client, namespace)
	var last time.Duration
	for _, mg := range all {
		last = max(last, mg.GetCondition(xpv2.TypeReady).LastTransitionTime.Add(time.Second).Sub(since))
	}
	return last, err
}
