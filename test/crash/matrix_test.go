package crash

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// networkConfig names the config of the account that owns the shared gateways.
const networkConfig = "network"

// A point is the nth time that a story takes a step, such as "patch addons/status",
// "before CreateAddon" or "after CreateAddon". The zero point is never reached.
type point struct {
	step string
	n    int
}

func (p point) inAWS() bool {
	return strings.HasPrefix(p.step, "before ") || strings.HasPrefix(p.step, "after ")
}

// A matrix is a world of cells, each of which it freezes at its point. One signal
// then stops the provider at all of them.
type matrix struct {
	*harness.World
	t     *testing.T
	cells []*cell
	// thaw lets frozen calls fail.
	thaw chan struct{}

	mu      sync.Mutex
	passed  map[*cell][]point
	reached sets.Set[*cell]
}

func newMatrix(t *testing.T) *matrix {
	t.Helper()
	// The binary runs on the real clock, so the steps of the preparation must not overtake that.
	w := harness.New(t, harness.WithManager(), harness.StartingAt(time.Now().Add(-3*time.Hour)), harness.WithPoll(500*time.Millisecond))
	harness.Apply(w, harness.CredentialsSecret(networkConfig, w.AWS.AddKey(fixtures.NetworkAccount, awssim.Credentials{})))
	harness.Apply(w, w.ClusterConfig(w.Name(networkConfig), networkConfig))
	return &matrix{World: w, t: t, thaw: make(chan struct{}), passed: map[*cell][]point{}, reached: sets.New[*cell]()}
}

func (m *matrix) add(s story, at point) {
	letters := string([]rune{'a' + rune(len(m.cells)/26), 'a' + rune(len(m.cells)%26)})
	site := fixtures.NewSite(m.AWS, awssim.Account, "us-cell"+letters+"-1")
	m.cells = append(m.cells, &cell{Site: site, story: s, t: m.t, w: m.World, name: "cell-" + letters, point: at})
}

// stage leaves each cell's change waiting for a provider to start.
func (m *matrix) stage() {
	m.t.Helper()
	for _, c := range m.cells {
		if c.prepare != nil {
			c.prepare(c)
		}
	}
	m.Settle()
	m.ExpectSilence()
	m.StopProvider()
	m.Clock.SetTime(time.Now())
	m.AWS.ResetCalls()
	for _, c := range m.cells {
		c.act(c)
	}

	around := func(when string) func(awssim.Call) awssim.Verdict {
		return func(call awssim.Call) awssim.Verdict {
			if call.Mutates && !m.pass(when+call.Operation, func(c *cell) bool { return c.Name == call.Region || c.zone != "" && c.zone == call.Resource }) {
				return awssim.Drop
			}
			return awssim.Proceed
		}
	}
	m.AWS.AddHook(awssim.Hook{Before: around("before "), After: around("after ")})
}

// intercept makes points of the writes to Kubernetes. One that fails is applied all
// the same if only its answer is to be lost.
func (m *matrix) intercept(onlyTheAnswer bool) {
	m.Intercept(func(r harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
		ofCell := func(c *cell) bool { return strings.HasPrefix(r.Name, c.name) || strings.Contains(r.Body, c.name) }
		if !r.IsWrite() || r.Resource == "events" || m.pass(r.Verb+" "+r.Resource, ofCell) {
			return send()
		}
		if onlyTheAnswer {
			if answer, err := send(); err == nil {
				_ = answer.Body.Close() // It is lost anyway.
			}
		}
		return nil, errors.New("the connection broke")
	})
}

// pass reports whether a step may go ahead. From a cell's point until the thaw, none does.
func (m *matrix) pass(step string, ofCell func(*cell) bool) bool {
	i := slices.IndexFunc(m.cells, ofCell)
	if i < 0 {
		return true
	}
	c, here := m.cells[i], point{step: step, n: 1}

	m.mu.Lock()
	for _, earlier := range m.passed[c] {
		if earlier.step == step {
			here.n++
		}
	}
	m.passed[c] = append(m.passed[c], here)
	if here == c.point {
		m.reached.Insert(c)
	}
	frozen := m.reached.Has(c)
	m.mu.Unlock()

	select {
	case <-m.thaw:
		return here != c.point
	default:
		if frozen {
			<-m.thaw
		}
		return !frozen
	}
}

// awaitPoints waits until each cell is at its point. Status is written more or less
// often from run to run, so a cell may also finish without reaching such a point.
func (m *matrix) awaitPoints() {
	m.t.Helper()
	m.Eventually(func() error {
		time.Sleep(250 * time.Millisecond)
		m.mu.Lock()
		reached := m.reached.Clone()
		m.mu.Unlock()
		all := m.Managed()
		for _, c := range m.cells {
			if !reached.Has(c) && (c.point.inAWS() || c.done(all) != nil) {
				return fmt.Errorf("%s has not reached %v", c.title, c.point)
			}
		}
		m.t.Logf("stopped at %d of %d points", len(reached), len(m.cells))
		return nil
	})
}

func (m *matrix) done(all []v1alpha1.Managed) error {
	var errs []error
	for _, c := range m.cells {
		errs = append(errs, c.done(all))
	}
	return errors.Join(errs...)
}

// rehearse runs each story undisturbed, and returns the points that it passed.
func rehearse(t *testing.T) map[string][]point {
	m := newMatrix(t)
	for _, s := range stories() {
		m.add(s, point{})
	}
	m.stage()
	m.intercept(false)
	m.StartProvider()
	// The deletions wait for an heir.
	m.Polls(2)
	m.Clock.Step(10 * time.Second)
	m.Eventually(func() error {
		m.Polls(2)
		return m.done(m.Managed())
	})
	m.ExpectSilence()

	// The simulator must model any new call, and then a story must make it.
	if diff := cmp.Diff(awssim.MutatingOperations(), slices.Sorted(maps.Keys(m.AWS.Counts(awssim.Filter{Mutates: true})))); diff != "" {
		t.Errorf("each write needs a story: -modelled, +made:\n%s", diff)
	}
	// Every test checks that the IAM policies allow enough. Only here are all calls made.
	services := []string{awssim.Route53}
	for _, kind := range controller.Kinds {
		services = append(services, fixtures.Service(kind))
	}
	for _, service := range services {
		if unused := m.Policy(service).Difference(m.Actions(service)); len(unused) > 0 {
			t.Errorf("cluster/iam allows what no call needs: %v", sets.List(unused))
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	points := map[string][]point{}
	for _, c := range m.cells {
		points[c.title] = slices.Clone(m.passed[c])
		// If its requests were not recognised, a story would be stopped nowhere, and pass.
		inKubernetes := func(p point) bool { return !p.inAWS() }
		if !slices.ContainsFunc(m.passed[c], point.inAWS) || !slices.ContainsFunc(m.passed[c], inKubernetes) {
			t.Errorf("%s: want points in both AWS and Kubernetes, got %v", c.title, m.passed[c])
		}
	}
	return points
}

func TestCrashMatrix(t *testing.T) {
	var points map[string][]point
	if !t.Run("Rehearsal", func(t *testing.T) { points = rehearse(t) }) || points == nil {
		t.Fatal("the matrix is generated from the rehearsal")
	}

	// Each frozen cell occupies a worker, and a kind has more cells than the default number of workers.
	flags := []string{"--poll=1s", "--aws-quota-share=0", "--max-reconcile-rate=100"}
	kill := func(m *matrix, p *binary.Provider) {
		p.Kill()
		close(m.thaw)
	}
	cases := map[string]struct {
		onlyCreates bool
		// stop is nil if the provider goes on, and only loses an answer.
		stop      func(*matrix, *binary.Provider)
		meanwhile func(*matrix)
	}{
		"LostAnswer": {},
		"Kill":       {stop: kill},
		"Terminate": {stop: func(m *matrix, p *binary.Provider) {
			ended := make(chan error, 1)
			go func() { ended <- p.Terminate(m.t.Context()) }()
			m.Eventually(func() error { return expect("stopping", true, strings.Contains(m.Logs(), "Shutdown signal received")) })
			close(m.thaw)
			must(m.t, <-ended)
		}},
		"KillAndDelete": {onlyCreates: true, stop: kill, meanwhile: func(m *matrix) {
			for _, c := range m.cells {
				c.mg.Delete()
			}
		}},
		"KillUntilTheTokenHasLapsed": {onlyCreates: true, stop: kill, meanwhile: func(m *matrix) { m.Clock.Step(2 * time.Hour) }},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			m := newMatrix(t)
			for _, s := range stories() {
				for _, at := range points[s.title] {
					if s.creates || !tc.onlyCreates {
						m.add(s, at)
					}
				}
			}
			m.stage()
			m.intercept(tc.stop == nil)
			thaw := func() {
				select {
				case <-m.thaw:
				default:
					close(m.thaw)
				}
			}
			defer thaw()
			provider := m.StartBinary(flags...)
			m.awaitPoints()

			// What was created and has not been read yet stays hidden for now.
			showCertificates, showAttachments := m.AWS.Hold(awssim.CertificateVisibility), m.AWS.Hold(awssim.AttachmentVisibility)
			before := m.Clock.Now()
			if tc.stop != nil {
				tc.stop(m, provider)
				if tc.meanwhile != nil {
					tc.meanwhile(m)
				}
				if m.Clock.Now().Equal(before) {
					provider = m.StartBinary(flags...)
				}
			}
			thaw()
			if m.Clock.Now().Equal(before) {
				m.Polls(3)
				must(t, provider.Terminate(t.Context()))
				m.Clock.SetTime(time.Now())
			}
			showCertificates()
			showAttachments()

			// The rest needs minutes to pass, and so a provider on the world's clock.
			m.StartProvider()
			recovery(t, m.World, m.done)
		})
	}
}
