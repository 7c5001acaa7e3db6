package e2e

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var (
	routesSeed  = flag.Uint64("routes.seed", 1, "the seed of TestRouteModel's first game")
	routesGames = flag.Uint64("routes.games", 12, "how many games TestRouteModel plays")
)

const (
	// lateTable is pending at first. unresolved stands for a reference to an object that does not exist.
	unresolved    = "unresolved"
	lateTable     = "tgw-rtb-0ddddddddddddddd1"
	mistypedTable = "tgw-rtb-0eeeeeeeeeeeeeee1"
)

// wantedTables is what a spec says of route tables. An empty association leaves the field unset.
type wantedTables struct {
	association  string
	propagations []string
}

// A routeGame does random things to a spoke, in an AWS that takes as long as the real one.
type routeGame struct {
	*spokeStory
	random *rand.Rand
	id     string

	// mu guards the rest, which the simulator's hooks use too.
	mu           sync.Mutex
	spec, before wantedTables
	// lastTable is the last table that the attachment joined.
	lastTable string
	// killAt is the side of the next write on which the provider dies, and dead means that it has.
	killAt string
	dead   bool
}

// TestRouteModel checks the two rules that pkg/controller/attachment/plan_move.go states.
func TestRouteModel(t *testing.T) {
	t.Parallel()
	for n := range *routesGames {
		seed := *routesSeed + n
		t.Run(fmt.Sprint("Seed", seed), func(t *testing.T) {
			g := newRouteGame(t, seed)
			steps := []func(){g.move, g.move, g.move, g.revert, g.addLateTable, g.deleteTable, g.refuse, g.kill}
			for range 12 {
				pickOne(g.random, steps...)()
				g.pass(pickOne(g.random, 0, 5*time.Second, 15*time.Second, 30*time.Second, 3*time.Minute))
			}
			if seed%2 == 0 {
				g.orphan()
			}
			g.AWS.ClearFaults()
			g.finishAsPlanned()
			expectEqual(t, "the association at the end", "associated", g.tables().AssociationState)
			expectEqual(t, "the object's existence", seed%2 != 0, g.mg.Exists())
		})
	}
}

func pickOne[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func newRouteGame(t *testing.T, seed uint64) *routeGame {
	t.Helper()
	g := &routeGame{spokeStory: newSpokeStory(t, harness.WithPoll(time.Minute)), random: rand.New(rand.NewPCG(seed, 0)), lastTable: production}
	g.editGateway(func(gateway *awssim.Gateway) {
		gateway.RouteTables, gateway.RouteTableStates = append(gateway.RouteTables, lateTable), map[string]string{lateTable: "pending"}
	})
	g.spec = wantedTables{production, []string{production}}
	g.before = g.spec
	g.applySpoke("associationRouteTableId: " + production + ", propagationRouteTableIds: [" + production + "]")
	g.mg.Merge("spec: {deletionPolicy: Orphan}")
	g.id = g.mg.Settle().Status.AtProvider.ID
	g.AWS.Configure(func(b *awssim.Behavior) {
		*b = fixtures.ProductionPace()
		b.EC2 = awssim.EC2Behavior{SlowPropagation: seed%3 == 0, ShowDisassociated: seed%5 == 0}
	})

	g.AWS.AddHook(awssim.Hook{
		Before: func(c awssim.Call) awssim.Verdict { return g.dieAt("before", c) },
		After: func(c awssim.Call) awssim.Verdict {
			if c.Mutates && c.Applied {
				g.checkWrite(c)
			}
			return g.dieAt("after", c)
		},
	})
	g.Intercept(func(_ harness.Request, send func() (*http.Response, error)) (*http.Response, error) {
		if g.isDead() {
			return nil, errors.New("the provider is dead")
		}
		return send()
	})
	return g
}

func (g *routeGame) tables() awssim.Attachment {
	attachment, _ := g.aws.Attachment(g.id)
	return attachment
}

func (g *routeGame) checkWrite(c awssim.Call) {
	g.mu.Lock()
	defer g.mu.Unlock()
	table, now := c.Params["TransitGatewayRouteTableId"], g.tables()
	g.t.Log("  ", c.Operation, table)
	switch c.Operation {
	case associate:
		g.lastTable = table
	case disassociate:
		if !g.isAvailable(g.spec.association) || g.spec.association == table {
			g.t.Errorf("the attachment left %s with no other table to go to: the spec is %v", table, g.spec)
		}
	case disablePropagation:
		associated := now.AssociationState == "associated" && (g.spec.association == "" || g.spec.association == now.RouteTable)
		lacking := slices.ContainsFunc(g.spec.propagations, func(p string) bool {
			return !slices.Contains(now.Propagations, p) || now.PropagationStates[p] != ""
		})
		if !associated || lacking {
			g.t.Errorf("the propagation to %s was disabled before the spec %v worked: %+v", table, g.spec, now)
		}
	}
}

func (g *routeGame) isAvailable(table string) (available bool) {
	g.editGateway(func(gateway *awssim.Gateway) {
		available = slices.Contains(gateway.RouteTables, table) && gateway.RouteTableStates[table] == ""
	})
	return available
}

func (g *routeGame) editGateway(edit func(*awssim.Gateway)) {
	if err := g.hub.EditGateway(fixtures.SharedGateway, edit); err != nil {
		g.t.Error(err)
	}
}

func (g *routeGame) dieAt(side string, c awssim.Call) awssim.Verdict {
	g.mu.Lock()
	defer g.mu.Unlock()
	if c.Mutates && g.killAt == side {
		g.killAt, g.dead = "", true
	}
	if g.dead {
		return awssim.Drop
	}
	return awssim.Proceed
}

func (g *routeGame) isDead() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.dead
}

// pass lets time pass, and replaces a provider that has died.
func (g *routeGame) pass(d time.Duration) {
	const slice = 5 * time.Second
	g.t.Log("wait", d)
	for ; d > 0; d -= slice {
		existed := g.mg.Exists()
		g.Run(slice)
		if state := g.tables().AssociationState; existed && !g.mg.Exists() && state != "associated" {
			g.t.Errorf("the object went while the association was %q", state)
		}
		if g.isDead() {
			g.StopProvider()
			g.mu.Lock()
			g.dead = false
			g.mu.Unlock()
			g.StartProvider()
		}
	}
}

func (g *routeGame) commit(spec wantedTables) {
	g.t.Log("commit", spec)
	g.mu.Lock()
	g.before, g.spec = g.spec, spec
	g.mu.Unlock()
	id, ref := spec.association, "null"
	switch id {
	case "":
		id = "null"
	case unresolved:
		id, ref = "null", "{name: missing}"
	}
	g.edit(fmt.Sprintf("associationRouteTableId: %s, associationRouteTableIdRef: %s, propagationRouteTableIds: [%s]", id, ref, strings.Join(spec.propagations, ", ")))
}

func (g *routeGame) move() {
	g.commit(wantedTables{
		pickOne(g.random, production, production, staging, staging, lateTable, mistypedTable, unresolved, ""),
		pickOne(g.random, []string{production}, []string{staging}, []string{production, staging}, []string{lateTable}, nil),
	})
}

func (g *routeGame) revert() { g.commit(g.before) }

func (g *routeGame) addLateTable() {
	g.t.Log("the late table comes")
	g.editGateway(func(gateway *awssim.Gateway) { gateway.RouteTableStates = nil })
}

// deleteTable spares the table that the attachment was last in, so that there is always one to end in.
func (g *routeGame) deleteTable() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if table := g.spec.association; table != g.lastTable && g.isAvailable(table) {
		g.t.Log("delete", table)
		g.editGateway(func(gateway *awssim.Gateway) { gateway.RouteTableStates = map[string]string{table: "deleted"} })
	}
}

func (g *routeGame) refuse() {
	operation := pickOne(g.random, associate, associate, disassociate, enablePropagation)
	code := pickOne(g.random, "UnauthorizedOperation", "InvalidParameterValue", "IncorrectState")
	g.t.Log("refuse", operation, code)
	g.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: operation, Mutates: true}, Effect: awssim.Refuse(http.StatusBadRequest, code, "no"), Times: 1})
}

func (g *routeGame) kill() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.killAt = pickOne(g.random, "before", "after")
	g.t.Log("kill", g.killAt, "the next write")
}

// orphan deletes the object, if it can in the middle of a move.
func (g *routeGame) orphan() {
	table := production
	if g.tables().RouteTable == production {
		table = staging
	}
	g.commit(wantedTables{table, []string{table}})
	g.pass(pickOne(g.random, 10*time.Second, 25*time.Second, 40*time.Second))
	g.t.Log("delete the object")
	g.mg.Delete()
}

// finishAsPlanned holds provider plan to whatever state the game has reached.
func (g *routeGame) finishAsPlanned() {
	g.t.Helper()
	g.mu.Lock()
	g.killAt = ""
	g.mu.Unlock()
	if !g.mg.Exists() {
		return
	}
	p := newPlanner(g.t, g.World, "reader")
	p.role = "arn:aws:iam::{account}:role/plan"
	// No manager runs, so nothing else gives the configs their accounts.
	for account, config := range map[string]*v1alpha1.ClusterProviderConfig{awssim.Account: g.Config.Get(), fixtures.NetworkAccount: g.config.Get()} {
		must(g.t, g.AWS.AddRole(awssim.Role{ARN: "arn:aws:iam::" + account + ":role/plan"}))
		config.Identity.Account = account
		must(g.t, g.Client.Status().Update(g.t.Context(), config))
	}
	// A deleted table takes up to twenty polls to notice: ten for the shared read to expire, and ten for the attachment's own.
	expectPlanToHold(g.t, g.World, p.one("", plan.Request{}), func() { g.pass(23 * time.Minute) })
}
