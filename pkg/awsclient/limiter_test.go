package awsclient

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/utils/clock"
)

// These tests run on synctest's clock, so their times are exact.

var describeKey = quotaKey{account: "1", region: "us-east-1", service: serviceACM, operation: "DescribeCertificate"}

// timeToAdmit returns how long calls that arrive together take to get their turns.
func timeToAdmit(ctx context.Context, t *testing.T, l *limiter, key quotaKey, calls int) time.Duration {
	t.Helper()
	start := time.Now()
	var wg sync.WaitGroup
	for range calls {
		wg.Go(func() {
			if err := l.wait(ctx, key); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	return time.Since(start).Round(10 * time.Millisecond)
}

func TestLimiterRates(t *testing.T) {
	for operation, tc := range map[string]struct {
		reason, service string
		calls           int
		want            time.Duration
	}{
		"DescribeCertificate":               {"Half of 10 a second.", serviceACM, 55, 10 * time.Second},
		"ListCertificates":                  {"Half of 8 a second.", serviceACM, 44, 10 * time.Second},
		"ImportCertificate":                 {"A burst is never below one.", serviceACM, 6, 10 * time.Second},
		"RequestCertificate":                {"Half of 5 a second.", serviceACM, 27, 10 * time.Second},
		"DescribeSubnets":                   {"Half of 100 at once, then of 20 a second.", serviceEC2, 150, 10 * time.Second},
		"CreateTags":                        {"Half of 100 at once, then of 10 a second.", serviceEC2, 100, 10 * time.Second},
		"CreateTransitGatewayVpcAttachment": {"Half of 50 at once, then of 5 a second.", serviceEC2, 50, 10 * time.Second},
		"DescribeAddon":                     {"Half of 20 a second.", serviceEKS, 110, 10 * time.Second},
		"UpdateAddon":                       {"Half of 5 a second.", serviceEKS, 27, 10 * time.Second},
	} {
		t.Run(operation, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if got := timeToAdmit(t.Context(), t, newLimiter(0.5, clock.RealClock{}), quotaKey{service: tc.service, operation: operation}, tc.calls); got != tc.want {
					t.Errorf("%s\n%d calls took %v, want %v", tc.reason, tc.calls, got, tc.want)
				}
			})
		})
	}
}

func TestLimiterLetsEditsOvertake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(1, clock.RealClock{})
		polls := make(chan time.Duration)
		go func() { polls <- timeToAdmit(Routine(t.Context()), t, l, describeKey, 1010) }()
		synctest.Wait()

		other := describeKey
		other.account = "2"
		if got := timeToAdmit(Routine(t.Context()), t, l, other, 1); got != 0 {
			t.Errorf("another account waited %v", got)
		}
		if got := timeToAdmit(t.Context(), t, l, describeKey, 1); got != 100*time.Millisecond {
			t.Errorf("the edit waited %v, want the time to the next token", got)
		}
		l.sweep()
		if l.buckets[describeKey] == nil {
			t.Error("a busy bucket was dropped")
		}
		if got, want := <-polls, 100100*time.Millisecond; got != want {
			t.Errorf("the polls took %v, want %v", got, want)
		}
		time.Sleep(time.Minute)
		if l.sweep(); len(l.buckets) != 0 {
			t.Errorf("%d idle buckets were kept", len(l.buckets))
		}
	})
}

func TestLimiterSpendsNothingOnCancelledCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(1, clock.RealClock{})
		timeToAdmit(t.Context(), t, l, describeKey, 10)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if err := l.wait(ctx, describeKey); !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("got %v, want the context's error", err)
		}
		if got := timeToAdmit(t.Context(), t, l, describeKey, 1); got != 50*time.Millisecond {
			t.Errorf("the next call waited %v, want the rest of the first interval", got)
		}
	})
}
