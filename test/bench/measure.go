package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

const (
	idlePolls = 2
	probes    = 30
	// patience bounds each wait for the provider.
	patience = 30 * time.Minute
)

func (b *bench) reportThrottles(ctx context.Context, when string) error {
	page, err := b.scrape(ctx)
	if err == nil {
		b.report("Throttled calls "+when, 100*page.sum("steady_aws_throttles_total", nil)/page.sum("steady_aws_calls_total", nil), "%")
	}
	return err
}

// idle lets polls pass, with a scrape every 15 seconds. It returns the CPU time in
// seconds, and the greatest resident memory of any provider in MiB.
func (b *bench) idle(ctx context.Context, polls int) (cpu, memory float64, err error) {
	const interval = 15 * time.Second
	first, err := b.scrape(ctx)
	for range polls * int(poll/interval) {
		err = errors.Join(err, sleep(ctx, interval))
		for _, p := range b.Providers() {
			page, scrapeErr := parseMetrics(binary.Fetch(ctx, p.MetricsURL))
			cpu, memory, err = page.cpu()-first.cpu(), max(memory, page.memory()), errors.Join(err, scrapeErr)
		}
	}
	return cpu, memory, err
}

func (b *bench) scrapeAPIServer(ctx context.Context) (metrics, error) {
	return parseMetrics(b.Plane.Kubectl(ctx, nil, "get", "--raw=/metrics"))
}

// requests counts the API server's for the kinds that the provider uses, watches aside.
func (m metrics) requests() float64 {
	return m.sum("apiserver_request_total", func(labels map[string]string) bool {
		used := strings.HasSuffix(labels["group"], ".io") && !strings.HasSuffix(labels["group"], ".k8s.io") || labels["resource"] == "secrets" || labels["resource"] == "events"
		return used && labels["verb"] != "WATCH"
	})
}

func (b *bench) measureIdle(ctx context.Context) error {
	// It takes that long for every resource to have joined the shared reads.
	progress("Idling for two polls, and then measuring %d", idlePolls)
	if _, _, err := b.idle(ctx, 2); err != nil {
		return err
	}
	before, beforeErr := b.scrapeAPIServer(ctx)
	b.AWS.ResetCalls()
	begin := time.Now()
	cpu, memory, idleErr := b.idle(ctx, idlePolls)
	polls := float64(b.size) * time.Since(begin).Minutes()
	perKind := func(service string) float64 {
		return float64(len(controller.Kinds)*b.AWS.Count(awssim.Filter{Service: service})) / polls
	}
	attachment, certificate, addon := perKind(awssim.EC2), perKind(awssim.ACM), perKind(awssim.EKS)
	b.idleCalls = float64(b.size*b.AWS.Count(awssim.Filter{})) / polls
	after, afterErr := b.scrapeAPIServer(ctx)
	if err := errors.Join(beforeErr, idleErr, afterErr); err != nil {
		return err
	}
	// A metric that is not served sums to zero, which would look like a good result.
	if before.requests() == 0 || cpu == 0 || memory == 0 {
		return fmt.Errorf("a metric is missing: %v Kubernetes requests so far, %v s of CPU, %v MiB", before.requests(), cpu, memory)
	}
	b.report("Idle AWS calls, attachment", attachment, "")
	b.report("Idle AWS calls, certificate", certificate, "")
	// Whole polls never fit the window exactly.
	b.report("Idle AWS calls, add-on", math.Round(100*addon)/100, "")
	b.report("Idle Kubernetes requests", (after.requests()-before.requests())/polls, "")
	b.report("Idle CPU", 1000*cpu/polls, "ms")
	b.report("Resident memory", memory, "MiB")
	return nil
}

// measureReadiness keeps AWS at work on new resources for a while, and then lets it finish.
func (b *bench) measureReadiness(ctx context.Context) error {
	progress("Creating %d slow resources", probes)
	// The holds below decide when these steps end.
	b.AWS.Configure(func(behavior *awssim.Behavior) { clear(behavior.Timings) })
	defer b.AWS.Configure(func(behavior *awssim.Behavior) { *behavior = fixtures.ProductionPace() })
	var releases []func()
	for _, t := range []awssim.Transition{awssim.CertificateIssuance, awssim.AddonCreation, awssim.AttachmentCreation} {
		releases = append(releases, b.AWS.Hold(t))
	}
	var slow []v1alpha1.Managed
	for n := range probes {
		mg, subnets := b.member(b.size + n)
		slow = append(slow, mg)
		if err := errors.Join(create(ctx, b.Client, append(subnets, mg)), sleep(ctx, time.Second)); err != nil {
			return err
		}
	}
	if err := sleep(ctx, 10*time.Second); err != nil {
		return err
	}

	finished := time.Now()
	for _, release := range releases {
		release()
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, mg := range slow {
		for mg.GetCondition(xpv2.TypeReady).Status != corev1.ConditionTrue {
			if err := errors.Join(sleep(ctx, 10*time.Millisecond), b.Client.Get(ctx, client.ObjectKeyFromObject(mg), mg)); err != nil {
				return err
			}
		}
	}
	b.report("From AWS finishing to Ready, worst", time.Since(finished).Seconds(), "s")
	return nil
}
