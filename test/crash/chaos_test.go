package crash

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var (
	chaosSeed  = flag.Uint64("chaos.seed", 1, "the seed of TestChaos; 0 picks one")
	chaosSteps = flag.Int("chaos.steps", 200, "how many things TestChaos does")
)

const chaosResources = 60

// chaos is a user, a Composition, and bad luck. The seed fixes what they do, though
// not how that interleaves with the provider.
type chaos struct {
	*harness.World
	site    fixtures.Site
	random  *rand.Rand
	objects []*object
	// dead cuts the provider off, as a kill does.
	dead atomic.Bool

	edits, kills int
	// triggers counts the renewal requests for each domain.
	triggers map[string]int
}

func (c *chaos) create(slot int) {
	c.edits++
	c.objects[slot] = harness.Apply(c.World, c.site.NewResource(slot, fmt.Sprintf("r%d", c.edits)))
}

func (c *chaos) edit(o *object) {
	c.edits++
	if c.random.IntN(2) == 0 {
		o.Merge(fmt.Sprintf("spec: {forProvider: {tags: {k%d: null}}}", c.random.IntN(3)))
		o.Merge(fmt.Sprintf("spec: {forProvider: {tags: {k%d: v%d}}}", c.random.IntN(3), c.edits))
		return
	}
	o.Edit(func(mg v1alpha1.Managed) {
		switch mg := mg.(type) {
		case *certificate:
			p := &mg.Spec.ForProvider
			p.ExportTo = &acmv1alpha1.TLSSecret{SecretName: mg.Name}
			p.Renewal = &acmv1alpha1.Renewal{Trigger: int64(c.edits), MinInterval: &metav1.Duration{}}
			c.triggers[p.DomainName]++
		case *addon:
			mg.Spec.ForProvider.ConfigurationValues = fmt.Sprintf("edit: %d\n", c.edits)
		case *attachment:
			mg.Spec.ForProvider.SubnetTagSelector.MatchTags["set"] = []string{"blue", "green"}[c.random.IntN(2)]
		}
	})
}

func (c *chaos) kill() {
	c.kills++
	c.dead.Store(true)
	c.StopProvider()
	c.dead.Store(false)
	c.StartProvider()
}

func (c *chaos) step() {
	slot := c.random.IntN(len(c.objects))
	switch o, luck := c.objects[slot], c.random.IntN(100); {
	case luck < 3:
		c.kill()
	case luck < 8:
		o.DropStatus()
	case luck < 18:
		c.edits++
		o.Delete()
		c.create(slot)
	default:
		c.edit(o)
	}
	for range 3 {
		c.objects[c.random.IntN(len(c.objects))].Reapply()
	}
	c.Clock.Step(time.Duration(c.random.IntN(8)) * time.Second)
	time.Sleep(time.Duration(c.random.IntN(100)) * time.Millisecond) // Varies where in its work the next step finds the provider.
}

func TestChaos(t *testing.T) {
	seed := *chaosSeed
	if seed == 0 {
		seed = rand.Uint64()
	}
	t.Logf("to repeat: make chaos SEED=%d STEPS=%d", seed, *chaosSteps)

	w := harness.New(t, harness.WithManager(), harness.WithPoll(500*time.Millisecond), harness.WithSimulator(awssim.Options{Seed: seed}))
	c := &chaos{
		World: w, site: fixtures.NewSite(w.AWS, awssim.Account, "us-east-1"), random: rand.New(rand.NewPCG(seed, 0)),
		objects: make([]*object, chaosResources), triggers: map[string]int{},
	}
	w.Intercept(func(_ harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if c.dead.Load() {
			return nil, errors.New("killed")
		}
		return send()
	})
	cut := func(awssim.Call) awssim.Verdict {
		if c.dead.Load() {
			return awssim.Drop
		}
		return awssim.Proceed
	}
	w.AWS.AddHook(awssim.Hook{Before: cut, After: cut})
	// Together they hit a fifth of all calls.
	for _, effect := range []awssim.Effect{awssim.Throttle(), awssim.ServerError(), awssim.LoseAnswer(), awssim.AfterApplying(awssim.ServerError())} {
		w.AWS.Inject(awssim.Fault{Effect: effect, Rate: 0.055})
	}

	for slot := range c.objects {
		c.create(slot)
	}
	for range *chaosSteps {
		c.step()
	}
	w.AWS.ClearFaults()
	recovery(t, w, func(all []v1alpha1.Managed) error { return converged(c.site, all) })

	for _, certificate := range c.site.Snapshot().Certificates {
		if asked := c.triggers[certificate.DomainName]; certificate.RenewCalls > asked {
			t.Errorf("%s: AWS accepted %d renewal calls for %d requests", certificate.DomainName, certificate.RenewCalls, asked)
		}
	}
	writes := w.AWS.Calls(awssim.Filter{Mutates: true})
	faults := len(slices.DeleteFunc(slices.Clone(writes), func(call awssim.Call) bool { return call.ErrorCode == "" }))
	t.Logf("%d edits and %d kills took %d writes, %d of which failed", c.edits, c.kills, len(writes), faults)
	// The dearest edit is a first renewal, which takes two exports as well.
	if bound := 3*c.edits + c.kills; len(writes)-faults > bound || faults > len(writes)/2 {
		t.Errorf("want at most %d writes that succeed, and fewer that fail", bound)
	}
}
