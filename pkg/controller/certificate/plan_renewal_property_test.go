package certificate

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// TestMain fixes the seed, so that a failure can be had again. Pass -rapid.seed=0 for a random one.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true"), flag.Set("rapid.checks", "3000"), flag.Set("rapid.steps", "80")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const life = 100 * day

// A renewalModel is a user, ACM and the provider's annotation. Status has no part
// in it: each reconcile builds that anew, as after its loss.
type renewalModel struct {
	now        time.Time
	spec       acmv1alpha1.CertificateParameters
	annotation []byte

	serial             int
	issued             time.Time
	exported, renewing bool
	summary            []acmv1alpha1.RenewalSummary

	// The rest is the bound, kept without the code under test. flagAsks is a change
	// to true that has had no call; highest and windowSerial are what has had one.
	flagAsks     bool
	highest      int64
	windowSerial int
	// mayRepeat means that the last call was the first for its request, and was ambiguous.
	mayRepeat bool
	lastCall  time.Time
}

func (m *renewalModel) observed() *observed {
	o := &acmv1alpha1.CertificateObservation{
		Type: typePrivate, Status: statusIssued, Serial: fmt.Sprintf("%02x", m.serial), RenewalSummary: m.summary,
		NotBefore: lifecycle.Time(&m.issued), NotAfter: lifecycle.Time(new(m.issued.Add(life))),
	}
	if m.exported {
		o.RenewalEligibility = eligible
	}
	return &observed{CertificateObservation: o}
}

func (m *renewalModel) summarize(status string) {
	m.summary = []acmv1alpha1.RenewalSummary{{RenewalStatus: status, UpdatedAt: lifecycle.Time(&m.now)}}
}

func (m *renewalModel) beginRenewal() {
	m.renewing = true
	m.summarize("PENDING_AUTO_RENEWAL")
}

func (m *renewalModel) endRenewal() {
	if m.renewing {
		m.serial, m.issued, m.exported, m.renewing = m.serial+1, m.now, false, false
		m.summarize("SUCCESS")
	}
}

// asked reports whether the user has a request that no call has served.
func (m *renewalModel) asked() bool {
	return m.flagAsks || m.spec.Renewal.Trigger > m.highest || m.inWindow() && m.windowSerial != m.serial
}

func (m *renewalModel) inWindow() bool {
	window := m.spec.Renewal.RenewBefore
	return window != nil && m.now.Sub(m.issued) >= life-min(window.Duration, life/2)
}

// A fate is what becomes of a call.
type fate struct {
	result  callResult
	applied bool
	// killed means that the provider dies before it can record the outcome.
	killed bool
}

var fates = []fate{
	{result: accepted, applied: true}, {result: retryable}, {result: refused},
	{result: lost}, {result: lost, applied: true},
	{result: lost, killed: true}, {result: lost, applied: true, killed: true},
}

// pass is one reconcile by a provider that has just started.
func (m *renewalModel) pass(t *rapid.T, f fate) {
	var remembered memory
	if err := json.Unmarshal(m.annotation, &remembered); err != nil {
		t.Fatal(err)
	}
	d := plan(&desired{CertificateParameters: &m.spec}, m.observed(), remembered, m.now)
	if d.renew != nil {
		m.judgeCall(t, f)
		d.memory.Renewal = d.renew.settle(d.memory.Renewal, answer{result: f.result})
		if f.killed {
			d.memory.Renewal = d.renew.intent
		}
		if f.applied {
			m.beginRenewal()
		}
	}
	var err error
	if m.annotation, err = json.Marshal(d.memory); err != nil {
		t.Fatal(err)
	}
}

func (m *renewalModel) judgeCall(t *rapid.T, f fate) {
	switch {
	case m.renewing || !m.exported:
		t.Fatalf("a call that AWS cannot serve: renewing %t, exported %t", m.renewing, m.exported)
	case !m.asked() && !m.mayRepeat:
		t.Fatal("a call that nobody asked for")
	case !m.mayRepeat && m.now.Sub(m.lastCall) < m.spec.Renewal.MinInterval.Duration:
		t.Fatalf("a call only %s after the last", m.now.Sub(m.lastCall))
	}
	if f.result == retryable || f.result == refused {
		return
	}
	// AWS shows a call that it applied, so only one that it did not may be repeated.
	m.mayRepeat = m.asked() && !f.applied
	m.flagAsks, m.highest, m.lastCall = false, max(m.highest, m.spec.Renewal.Trigger), m.now
	if m.inWindow() {
		m.windowSerial = m.serial
	}
}

// TestRenewalBound shows that each call has a request behind it, that only an
// ambiguous failure buys a second, and that a request which stands is served.
func TestRenewalBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		duration := func(label string, choices ...time.Duration) *metav1.Duration {
			return &metav1.Duration{Duration: rapid.SampledFrom(choices).Draw(t, label)}
		}
		m := &renewalModel{now: start, issued: start, serial: 1, annotation: []byte("{}"), highest: rapid.Int64Range(0, 2).Draw(t, "trigger")}
		m.spec.RenewCertificate = rapid.Bool().Draw(t, "flag")
		m.spec.Renewal = &acmv1alpha1.Renewal{Trigger: m.highest, MinInterval: duration("minInterval", 0, day)}
		m.pass(t, fates[0])

		refusals := false
		t.Repeat(map[string]func(*rapid.T){
			"Flag": func(*rapid.T) {
				m.spec.RenewCertificate = !m.spec.RenewCertificate
				m.flagAsks = m.spec.RenewCertificate
			},
			"Trigger":  func(t *rapid.T) { m.spec.Renewal.Trigger = rapid.Int64Range(0, 9).Draw(t, "trigger") },
			"Window":   func(*rapid.T) { m.spec.Renewal.RenewBefore = duration("renewBefore", 10*day, 2*life) },
			"NoWindow": func(*rapid.T) { m.spec.Renewal.RenewBefore = nil },
			"Export":   func(*rapid.T) { m.exported = true },
			"Time":     func(*rapid.T) { m.now = m.now.Add(duration("step", time.Second, 3*time.Minute, day, 20*day).Duration) },
			"AWSBegins": func(*rapid.T) {
				if m.exported && !m.renewing {
					m.beginRenewal()
				}
			},
			"AWSEnds": func(*rapid.T) { m.endRenewal() },
			"": func(t *rapid.T) {
				m.now = m.now.Add(time.Second)
				// The provider is down for some steps, but does see the flag go off.
				if !m.spec.RenewCertificate || rapid.IntRange(0, 3).Draw(t, "down") < 3 {
					f := rapid.SampledFrom(fates).Draw(t, "fate")
					refusals = refusals || f.result == refused
					m.pass(t, f)
				}
			},
		})

		// With AWS willing and a certificate that is still valid, nothing is left waiting.
		m.spec.Renewal.RenewBefore = nil
		for range 6 {
			m.endRenewal()
			m.exported, m.now = true, m.now.Add(day)
			m.pass(t, fates[0])
		}
		if m.asked() && !refusals && m.now.Sub(m.issued) < life {
			t.Fatal("a request was never served")
		}
	})
}
