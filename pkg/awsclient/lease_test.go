package awsclient

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/utils/clock"
)

// An issuer numbers its fetches. Each takes a second and lasts an hour.
type issuer struct {
	fetches int
	broken  string
}

func (i *issuer) lease() *lease[int] {
	return newLease(clock.RealClock{}, func(_ context.Context, region string) (int, time.Duration, error) {
		time.Sleep(time.Second)
		i.fetches++
		if region == i.broken {
			return 0, 0, errors.New("refused")
		}
		return i.fetches, time.Hour, nil
	})
}

func wantValue(t *testing.T, l *lease[int], want int, reason string) {
	t.Helper()
	if got, err := l.get(t.Context(), "a"); got != want || err != nil {
		t.Errorf("%s\ngot %d, %v; want %d", reason, got, err, want)
	}
}

func TestLeaseRenews(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		i := &issuer{}
		l := i.lease()
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := l.get(ctx, "a"); !Transient(err) {
			t.Errorf("a cancelled caller got %v", err)
		}
		wantValue(t, l, 1, "The fetch outlives the caller that started it.")
		time.Sleep(56 * time.Minute)
		wantValue(t, l, 1, "Nobody waits for a renewal.")
		time.Sleep(time.Minute)
		wantValue(t, l, 2, "The value is renewed before it ends.")

		l.revoke()
		wantValue(t, l, 3, "A revoked value is replaced.")
		l.revoke()
		wantValue(t, l, 3, "Late reports about the old value do not revoke the new.")

		i.broken = "a"
		time.Sleep(56 * time.Minute)
		wantValue(t, l, 3, "A renewal starts.")
		time.Sleep(1500 * time.Millisecond)
		wantValue(t, l, 3, "A failed renewal keeps the valid value.")
		time.Sleep(5 * time.Minute)
		if got, err := l.get(t.Context(), "a"); err == nil {
			t.Errorf("got the expired value %d", got)
		}
	})
}

func TestLeaseBacksOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		i := &issuer{broken: "b"}
		l := i.lease()
		var pauses []int
		for pause := 0; len(pauses) < 9; pause++ {
			before := i.fetches
			if _, err := l.get(t.Context(), "b"); err == nil {
				t.Fatal("got no error")
			}
			if i.fetches > before {
				pauses, pause = append(pauses, pause), 0
			}
			time.Sleep(time.Second)
		}
		if diff := cmp.Diff([]int{0, 2, 4, 8, 16, 32, 64, 120, 120}, pauses); diff != "" {
			t.Errorf("seconds between fetches: -want +got:\n%s", diff)
		}
		wantValue(t, l, 10, "One region's failure does not block another.")
	})
}
