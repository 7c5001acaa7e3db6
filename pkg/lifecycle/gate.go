package lifecycle

import (
	"slices"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

// gate works out which of a decision's writes are due. A write that AWS has refused, or has
// accepted and does not show yet, is delayed. gate also updates the history of earlier writes.
// Call it once for a decision.
func gate[T Object[T], M any](kind Kind[T, M], in Input[T], d *Decision[M]) {
	d.history = in.Object.GetManagedStatus().Writes
	if len(d.Writes) > 0 {
		d.inputsHash = digest.Of(in.Object.GetGeneration(), in.AWS.ID, in.RetryToken())
		if in.SecondAWS != nil && in.SecondAWS != in.AWS {
			d.inputsHash = digest.Of(d.inputsHash, in.SecondAWS.ID)
		}
	}
	review := retry.Review{Shown: func(key string) bool {
		operation, _, _ := strings.Cut(key, "/")
		return d.Converged || operation == kind.SetTagsOperation || operation == kind.RemoveTagsOperation
	}}
	for _, w := range d.Writes {
		d.delays = append(d.delays, d.history.Delay(d.request(w), in.Now))
		review.Planned = append(review.Planned, w.key())
	}
	if !meta.WasDeleted(in.Object) && !d.Location.Awaited {
		review.Busy = d.outcome().Busy
		d.history = d.history.Reviewed(review)
	}
}

func (d *Decision[M]) request(w write[M]) retry.Request {
	return retry.Request{Operation: w.key(), Digest: w.Request, Inputs: d.inputsHash}
}

func (d *Decision[M]) anyDue() bool { return slices.Contains(d.delays, retry.Delay{}) }

// outcome returns how the reconcile ends if nothing more is sent. It adds why each delayed write waits.
func (d *Decision[M]) outcome() outcome.Outcome {
	o := outcome.Outcome{Verdict: d.Verdict, Planned: true, References: d.References, History: d.history}
	o.Holds = slices.Clone(o.Holds)
	for _, delay := range d.delays {
		o.RecheckIn(delay.Wait)
		if delay.Hold != nil {
			o.Holds = append(o.Holds, *delay.Hold)
		} else if delay.Wait > 0 {
			// AWS has accepted the write, and does not show it yet.
			o.Busy = true
		}
	}
	return o
}
