package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

const editsInPoll = 300

var editedFields = map[string]string{
	"Certificate": `"tags": {"edited": "true"}`, "Addon": `"configurationValues": "{}"`, "TransitGatewayVPCAttachment": `"dnsSupport": "disable"`,
}

// take returns resources that no phase has had yet, of one kind or with "" of any.
func (b *bench) take(count int, kind string) (taken []int) {
	b.untouched = slices.DeleteFunc(b.untouched, func(n int) bool {
		wanted := len(taken) < count && (kind == "" || fixtures.KindInTurn(n) == kind)
		if wanted {
			taken = append(taken, n)
		}
		return wanted
	})
	return taken
}

func (b *bench) edit(ctx context.Context, n int) error {
	field := fixtures.ForKind(editedFields, fixtures.KindInTurn(n))
	return b.Client.Patch(ctx, b.fleet[n], client.RawPatch(types.MergePatchType, []byte(`{"spec": {"forProvider": {`+field+`}}}`)))
}

// watchWrites returns a function that waits for the next write to reach AWS, and says when it did.
func (b *bench) watchWrites(ctx context.Context) (next func() (time.Time, error), stop func()) {
	written := make(chan time.Time, b.size)
	stop = b.AWS.AddHook(awssim.Hook{Before: func(call awssim.Call) awssim.Verdict {
		if call.Mutates {
			written <- time.Now()
		}
		return awssim.Proceed
	}})
	return func() (time.Time, error) {
		select {
		case at := <-written:
			return at, nil
		case <-ctx.Done():
			return time.Time{}, ctx.Err()
		case <-time.After(patience):
			return time.Time{}, errors.New("an edit has not reached AWS")
		}
	}, stop
}

// editLatency makes five edits a second, and returns the p99 in seconds.
func (b *bench) editLatency(ctx context.Context) (float64, error) {
	edited := b.take(min(editsInPoll, b.size/3), "")
	progress("Editing %d resources", len(edited))
	nextWrite, stop := b.watchWrites(ctx)
	defer stop()

	var latencies []time.Duration
	for _, n := range edited {
		begin := time.Now()
		if err := b.edit(ctx, n); err != nil {
			return 0, err
		}
		at, err := nextWrite()
		if err = errors.Join(err, sleep(ctx, poll/editsInPoll-time.Since(begin))); err != nil {
			return 0, err
		}
		latencies = append(latencies, at.Sub(begin))
	}
	slices.Sort(latencies)
	return latencies[len(latencies)*99/100].Seconds(), nil
}

func (b *bench) measureEdits(ctx context.Context) error {
	// These are set aside first, as the edits could use them up.
	b.failing = b.take(b.size/10, "Addon")
	latency, err := b.editLatency(ctx)
	b.report("From a spec edit to its AWS call, p99", latency, "s")
	return err
}

// measureEditsBesideFailures fails add-ons, whose every poll is a call of its own. The edits
// begin when half have failed once, and so meet both first tries and retries.
func (b *bench) measureEditsBesideFailures(ctx context.Context) error {
	progress("Failing every call for %d resources", len(b.failing))
	for _, n := range b.failing {
		defer b.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Resource: fmt.Sprintf("r%d:vpc-cni", n)}, Effect: awssim.ServerError()}).Remove()
	}
	if err := sleep(ctx, poll/2); err != nil {
		return err
	}
	latency, err := b.editLatency(ctx)
	page, scrapeErr := b.scrape(ctx)
	progress("%v resources are held", page.sum("steady_held_resources", nil))
	b.report("The same while a tenth of the fleet fails", latency, "s")
	return errors.Join(err, scrapeErr)
}
