package batch

import (
	"context"
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
)

// A fleet polls a Reader, whose source has a value for each key.
type fleet struct {
	t      *testing.T
	clock  *clocktesting.FakeClock
	reader *Reader[int]

	values  map[string]int
	err     error
	fetches [][]string
	woken   []string
}

func newFleet(t *testing.T) *fleet {
	c := clocktesting.NewFakeClock(time.Now())
	return &fleet{t: t, clock: c, reader: NewReader[int](c), values: map[string]int{"a": 1, "b": 1, "c": 1}}
}

// poll spreads the keys over a minute, and returns those that got a value.
func (f *fleet) poll(ctx context.Context, keys ...string) (served []string) {
	f.fetches = nil
	for _, key := range keys {
		f.clock.Step(time.Minute / time.Duration(len(keys)))
		request := Request{Interval: time.Minute, Object: types.UID(key), Key: key, Wake: func() { f.woken = append(f.woken, key) }}
		_, ok, err := f.reader.Get(ctx, request, func(ctx context.Context, keys []string) (map[string]int, error) {
			f.fetches = append(f.fetches, keys)
			return maps.Clone(f.values), errors.Join(f.err, ctx.Err())
		})
		if ok && err == nil {
			served = append(served, key)
		}
	}
	return served
}

func (f *fleet) expect(what string, want, got any) {
	f.t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.t.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}

func TestOneFetchInEachPoll(t *testing.T) {
	f, all := newFleet(t), []string{"a", "b", "c"}
	f.poll(t.Context(), all...)

	// The fetch is for all, even if the one that begins it has given up.
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	f.expect("served", all, f.poll(cancelled, all...))
	f.expect("fetches", [][]string{all}, f.fetches)

	f.values["c"] = 2
	f.poll(t.Context(), all...)
	f.expect("woken", []string{"c"}, f.woken)

	for range missedPolls + 1 {
		f.poll(t.Context(), "a", "b")
	}
	f.expect("fetches once c has left", [][]string{{"a", "b"}}, f.fetches)
}

func TestFailedFetchServesNothingOld(t *testing.T) {
	f := newFleet(t)
	f.poll(t.Context(), "a", "b")
	f.err = errors.New("refused")
	f.expect("served", []string(nil), f.poll(t.Context(), "a", "b"))
}

func TestCostlyReadIsTriedAgainOnlyByTwiceAsMany(t *testing.T) {
	f := newFleet(t)
	f.err = ErrTooExpensive
	f.poll(t.Context(), "a")
	f.err = nil
	f.expect("served", []string(nil), f.poll(t.Context(), "a"))
	f.expect("fetches", [][]string(nil), f.fetches)
	f.expect("served with a second member", []string{"b"}, f.poll(t.Context(), "a", "b"))

	for range missedPolls + 2 {
		f.poll(t.Context(), "a")
	}
	f.expect("fetches once the second has left", [][]string{{"a"}}, f.fetches)
}

func TestUnusableReadIsTriedOnceAnHour(t *testing.T) {
	for name, err := range map[string]error{
		"Denied":  &smithy.GenericAPIError{Code: "AccessDeniedException"},
		"Endless": awsclient.ErrEndlessListing,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			f.err = err
			f.poll(t.Context(), "a")
			f.err = nil
			f.expect("served", []string(nil), f.poll(t.Context(), "a", "b", "c"))
			f.expect("fetches", [][]string(nil), f.fetches)
			f.expect("unusable", true, f.reader.Unusable(Request{Interval: time.Minute}))

			f.clock.Step(suspension)
			f.expect("served an hour later", []string{"a"}, f.poll(t.Context(), "a"))
		})
	}
}

func TestGroupsAreDroppedOnceIdleOrCostly(t *testing.T) {
	f := newFleet(t)
	f.err = ErrTooExpensive
	f.poll(t.Context(), "a")
	f.err = nil
	f.clock.Step(suspension)
	f.expect("served an hour later", []string{"a"}, f.poll(t.Context(), "a"))

	f.clock.Step(suspension)
	f.expect("entries", 0, f.reader.Sweep())
	f.expect("groups", 0, len(f.reader.groups))
}
