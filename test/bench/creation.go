package main

import (
	"context"
	"errors"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"golang.org/x/sync/errgroup"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// measureCreation applies the whole fleet at once, and waits until all of it is Ready.
func (b *bench) measureCreation(ctx context.Context) error {
	progress("Creating %d resources", b.size)
	first, scrapeErr := b.scrape(ctx)
	before, requestsErr := b.scrapeAPIServer(ctx)
	b.report("Resident memory with no resources", first.memory(), "MiB")
	begin := time.Now()
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return create(groupCtx, b.Client, b.fleet) })
	group.Go(func() error { return b.awaitReady(groupCtx) })
	if err := errors.Join(scrapeErr, requestsErr, group.Wait()); err != nil {
		return err
	}
	last, scrapeErr := b.scrape(ctx)
	after, requestsErr := b.scrapeAPIServer(ctx)
	took, err := b.lastReady(ctx, begin)
	if err = errors.Join(scrapeErr, requestsErr, err); err != nil {
		return err
	}

	size := float64(b.size)
	progress("Calls: %v", b.AWS.Counts(awssim.Filter{}))
	b.report("Time to create all", took.Seconds(), "s")
	// The apply is not the provider's request.
	b.report("Kubernetes requests for each create", (after.requests()-before.requests())/size-1, "")
	for _, kind := range controller.Kinds {
		calls := b.AWS.Count(awssim.Filter{Service: fixtures.Service(kind)})
		b.report("AWS calls for each create, "+kind.Kind, float64(calls*len(controller.Kinds))/size, "")
	}
	b.report("CPU for each create", 1000*(last.cpu()-first.cpu())/size, "ms")
	b.report("The API server's CPU for each create", 1000*(after.cpu()-before.cpu())/size, "ms")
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
	all, err := fixtures.ListManaged(ctx, b.Client, b.Client.Scheme(), namespace)
	var last time.Duration
	for _, mg := range all {
		last = max(last, mg.GetCondition(xpv2.TypeReady).LastTransitionTime.Add(time.Second).Sub(since))
	}
	return last, err
}
