package crash

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var (
	modelGames = flag.Uint64("model.games", uint64(len(openings)), "how many games TestIdentityModel plays with each kind, from chaos.seed on")
	modelSteps = flag.Int("model.steps", 6, "how many random steps each game has")
)

const (
	modelRegion  = "us-east-1"
	modelCluster = "dev"
	modelLatency = 10 * time.Millisecond

	maxMovesPerStep = 3
)

// The shards of a game that has them. The label value both is in each, as by mistake.
var (
	shards      = []string{"shard!=second", "shard in (second, both)"}
	shardLabels = []string{"first", "second", "both"}
)

var accounts = []string{awssim.Account, "444455556666"}

// A modelKind is what a game must know of a kind.
type modelKind struct {
	// typos seeds resources that the spec does not describe, and returns their names and others.
	typos func(*testing.T, *awssim.Server) []string
	// remove and editTags may find that the provider has deleted the resource first.
	remove   func(in *awssim.Region, id string)
	editTags func(in *awssim.Region, id string, edit func(map[string]string))

	tagOperation      string
	specNamesResource bool
}

var modelKinds = map[string]modelKind{
	"Certificate": {
		typos: func(t *testing.T, aws *awssim.Server) []string {
			elsewhere, err := aws.Region("eu-west-1").AddCertificate(awssim.Certificate{DomainName: modelCluster + ".example.org"})
			must(t, err)
			payroll, err := aws.Region(modelRegion).AddCertificate(awssim.Certificate{DomainName: "payroll.example.org"})
			must(t, err)
			return []string{payroll.ARN, elsewhere.ARN, aws.Region(modelRegion).ARN("acm", "certificate/00000000-0000-0000-0000-000000000000"), "no-arn"}
		},
		remove: func(in *awssim.Region, id string) { _ = in.DeleteCertificate(id) },
		editTags: func(in *awssim.Region, id string, edit func(map[string]string)) {
			_ = in.EditCertificate(id, func(c *awssim.Certificate) { edit(c.Tags) })
		},
		tagOperation: "AddTagsToCertificate",
	},
	"Addon": {
		typos: func(t *testing.T, aws *awssim.Server) []string {
			for _, account := range accounts {
				in := aws.In(account, modelRegion)
				in.AddCluster(awssim.Cluster{Name: "prod"})
				_, otherCluster := in.AddAddon(awssim.Addon{Cluster: "prod", Name: "vpc-cni"})
				_, otherAddon := in.AddAddon(awssim.Addon{Cluster: modelCluster, Name: "coredns"})
				must(t, errors.Join(otherCluster, otherAddon))
			}
			namesake := aws.In("777788889999", modelRegion).ARN("eks", "addon/"+modelCluster+"/vpc-cni/0")
			return []string{"prod:vpc-cni", modelCluster + ":coredns", namesake, "dev/vpc-cni"}
		},
		remove: func(in *awssim.Region, _ string) { _ = in.DeleteAddon(modelCluster, "vpc-cni") },
		editTags: func(in *awssim.Region, _ string, edit func(map[string]string)) {
			_ = in.EditAddon(modelCluster, "vpc-cni", func(a *awssim.Addon) { edit(a.Tags) })
		},
		tagOperation:      "TagResource",
		specNamesResource: true,
	},
	"TransitGatewayVPCAttachment": {
		typos: func(t *testing.T, aws *awssim.Server) []string {
			in := aws.Region(modelRegion)
			subnet := in.AddSubnet(awssim.Subnet{VPCID: in.AddVPC(awssim.VPC{}).ID, Zone: modelRegion + "a"})
			otherVPC, err := in.AddAttachment(awssim.Attachment{GatewayID: in.Snapshot().Gateways[0].ID, SubnetIDs: []string{subnet.ID}})
			must(t, err)
			return []string{otherVPC.ID, "tgw-attach-0ffffffffffffffff", "no-id"}
		},
		remove: func(in *awssim.Region, id string) { _ = in.DeleteAttachment(id) },
		editTags: func(in *awssim.Region, id string, edit func(map[string]string)) {
			_ = in.EditAttachment(id, func(a *awssim.Attachment) { edit(a.Tags) })
		},
		tagOperation: "CreateTags",
	},
}

// A seat holds one object at a time. Its keys are its own, so AWS can tell who calls.
type seat struct {
	name    string
	other   *seat
	keys    map[string]awssim.Credentials
	account string
	typos   []string
	config  *harness.Object[*v1alpha1.ClusterProviderConfig]

	object *object
	// objectName changes in a rename.
	objectName string
	// externalName is the manifest's.
	externalName    string
	awaitsFinalizer bool
	// states are all that the seat's objects have had in this step.
	states []objectState

	// atRest is the object at the end of the last step, and backup at the end of some step.
	atRest, backup *export
}

// An export is what `kubectl get -o yaml` saved of an object.
type export struct {
	step        int
	annotations map[string]string
	state       objectState
}

func (s *seat) state() objectState { return s.states[len(s.states)-1] }

func (s *seat) change(edit func(*objectState)) {
	state := s.state()
	edit(&state)
	s.states = append(s.states, state)
}

// applied notes that the manifest's external name has been sent again.
func (s *seat) applied() { s.change(func(o *objectState) { o.externalName = s.externalName }) }

// A game is two seats with one spec, in two accounts that could each hold its resource.
// The seed fixes the choice of moves, though not how they interleave with the provider.
type game struct {
	*harness.World
	t        *testing.T
	random   *rand.Rand
	kind     modelKind
	manifest v1alpha1.Managed
	seats    []*seat
	rules    rules
	sharded  bool

	steps, edits int

	// These are nil while AWS allows tags, and while STS answers.
	tagDenial, stsOutage *awssim.InjectedFault

	mu          sync.Mutex
	story       []string
	writes      []awsWrite
	inventories []inventory
}

func newGame(t *testing.T, kind string, random *rand.Rand, sharded bool) *game {
	t.Helper()
	latency := awssim.Latency{Request: modelLatency, Answer: modelLatency}
	options := []harness.Option{harness.WithManager(), harness.WithSimulator(awssim.Options{Behavior: awssim.Behavior{Latency: latency}})}
	if sharded {
		options = append(options, harness.WithShards(shards...))
	}
	w := harness.New(t, options...)
	site := fixtures.NewSite(w.AWS, accounts[0], modelRegion)
	g := &game{World: w, t: t, random: random, sharded: sharded, kind: fixtures.ForKind(modelKinds, kind), manifest: site.New(kind, modelCluster)}
	copySite(site.Snapshot(), w.AWS.In(accounts[1], modelRegion))
	g.rules = rules{typos: g.kind.typos(t, w.AWS), specNamesResource: g.kind.specNamesResource}

	g.seats = []*seat{{name: "a", objectName: "a"}, {name: "b", objectName: "b"}}
	for i, s := range g.seats {
		s.other, s.typos, s.keys = g.seats[1-i], g.rules.typos, map[string]awssim.Credentials{}
		for _, account := range accounts {
			s.keys[account] = w.AWS.AddKey(account, awssim.Credentials{})
		}
		g.setKeys(s, accounts[0])
		s.config = harness.Apply(w, w.ClusterConfig(w.Name(s.name), s.name))
	}
	g.recordInventory()
	w.AWS.AddHook(awssim.Hook{Before: g.recordWrite})
	return g
}

// copySite keeps the IDs, so that only the provider stands between a spec and the wrong account.
func copySite(from awssim.Snapshot, to *awssim.Region) {
	for _, cluster := range from.Clusters {
		to.AddCluster(awssim.Cluster{Name: cluster.Name})
	}
	for _, gateway := range from.Gateways {
		to.AddGateway(awssim.Gateway{ID: gateway.ID})
	}
	for _, subnet := range from.Subnets {
		to.AddSubnet(subnet)
	}
}

func (g *game) note(format string, args ...any) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.story = append(g.story, fmt.Sprintf(format, args...))
}

func (g *game) recordInventory() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inventories = append(g.inventories, takeInventory(g.AWS))
}

func (g *game) recordWrite(call awssim.Call) awssim.Verdict {
	if !call.Mutates {
		return awssim.Proceed
	}
	g.note("    %s sends %s %s to %s", g.sender(call).name, call.Operation, call.Resource, call.Account)
	g.recordInventory()
	g.mu.Lock()
	defer g.mu.Unlock()
	g.writes = append(g.writes, awsWrite{Call: call, before: slices.Clone(g.inventories)})
	return awssim.Proceed
}

func (g *game) sender(call awssim.Call) *seat {
	if first := g.seats[0]; first.keys[call.Account].AccessKeyID == call.AccessKey {
		return first
	}
	return g.seats[1]
}

// step plays moves while the provider runs, lets it finish, and judges all that it did.
func (g *game) step(play func()) {
	g.t.Helper()
	g.steps++
	g.note("step %d", g.steps)
	play()
	writes, inventories, live := g.comeToRest()

	g.rules.here = map[string]bool{}
	for _, s := range g.seats {
		if mg := live[s.objectName]; mg != nil {
			g.rules.here[string(mg.GetUID())] = true
			s.change(func(o *objectState) { o.externalName = meta.GetExternalName(mg) })
		}
		for i := range s.states {
			s.states[i].noteRivals(s.other.states, inventories)
		}
	}

	aws := inventories[len(inventories)-1]
	violations := []error{checkNoDuplicates(aws)}
	for _, w := range writes {
		s := g.sender(w.Call)
		if err := g.rules.checkWrite(w, s.states, s.other.states); err != nil {
			violations = append(violations, fmt.Errorf("%s sent %s %s to %s, but %w", s.name, w.Operation, w.Resource, w.Account, err))
		}
	}
	for _, s := range g.seats {
		if s.vacant() {
			continue
		}
		mg := live[s.objectName]
		s.change(func(o *objectState) { g.learn(o, mg, s.other.states, inventories) })
		if mg != nil {
			continue
		}
		g.note("    %s is gone", s.name)
		if err := checkDeparture(s.states, aws); err != nil {
			violations = append(violations, fmt.Errorf("%s %w", s.name, err))
		}
	}
	if err := errors.Join(violations...); err != nil {
		g.t.Fatalf("step %d: %v", g.steps, err)
	}
	for _, s := range g.seats {
		g.endStep(s, live[s.objectName])
	}
}

// comeToRest waits for a round of polls in which AWS gets no write and no object goes, so
// that a pass which outlasts the step has seen all of it. It returns the step's records.
func (g *game) comeToRest() (writes []awsWrite, inventories []inventory, live map[string]v1alpha1.Managed) {
	g.t.Helper()
	g.Eventually(func() error {
		g.mu.Lock()
		writesBefore := len(g.writes)
		g.mu.Unlock()
		objectsBefore := len(g.Managed())
		g.Polls(1)
		live = map[string]v1alpha1.Managed{}
		for _, mg := range g.Managed() {
			live[mg.GetName()] = mg
		}

		g.mu.Lock()
		defer g.mu.Unlock()
		if len(g.writes) > writesBefore || len(live) != objectsBefore {
			return errors.New("the provider does not come to rest")
		}
		now := takeInventory(g.AWS)
		writes, inventories = g.writes, slices.Concat(g.inventories, []inventory{now})
		g.writes, g.inventories = nil, []inventory{now}
		return nil
	})
	return writes, inventories, live
}

// learn updates an object's binding. The live object is nil if it has gone.
func (g *game) learn(o *objectState, live v1alpha1.Managed, others []objectState, inventories []inventory) {
	var synced xpv2.Condition
	if live != nil {
		synced = live.GetCondition(xpv2.TypeSynced)
		// A dry run may show a resource that it does not follow.
		if account := g.observedAccount(live); account != "" && !slices.Contains(g.rules.typos, live.GetObservedID()) {
			if o.hasOwn() && o.bound.account != account {
				g.t.Errorf("%s was bound to account %s, and shows a resource of %s", live.GetName(), o.bound.account, account)
			}
			o.bound = address{account, modelRegion, live.GetObservedID()}
		}
		g.note("    %s says %s of %v", live.GetName(), synced.Reason, o.bound)
	}
	o.noteRivals(others, inventories)
	switch tag := inventories[len(inventories)-1][o.bound]; {
	case tag == o.uid && synced.Reason == xpv2.ReasonReconcileSuccess && !slices.Contains(g.rules.typos, o.externalName):
		o.hasRival, o.toldAnothers = false, false
	case tag != o.uid:
		o.toldAnothers = synced.Reason == v1alpha1.ReasonOwnedByAnother || synced.Reason == v1alpha1.ReasonManagedElsewhere
	}
}

func (g *game) observedAccount(mg v1alpha1.Managed) string {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(mg)
	must(g.t, err)
	text, _, err := unstructured.NestedString(fields, "status", "atProvider", "arn")
	must(g.t, err)
	observed, _ := arn.Parse(text) // Without a resource there is no ARN, and so no account.
	return observed.AccountID
}

func (g *game) endStep(s *seat, live v1alpha1.Managed) {
	s.atRest, s.awaitsFinalizer = nil, false
	backUp := pick(g, true, true, false)
	if live == nil {
		s.object, s.states = nil, nil
		return
	}
	s.states = []objectState{s.state()}
	s.atRest = &export{step: g.steps, annotations: live.GetAnnotations(), state: s.state()}
	if backUp {
		s.backup = s.atRest
	}
}

func (g *game) reference(s *seat) v1alpha1.Managed {
	mg := g.manifest.DeepCopyObject().(v1alpha1.Managed)
	mg.SetNamespace(g.Namespace)
	mg.SetName(s.objectName)
	return mg
}

func (g *game) toJSON(value any) string {
	text, err := json.Marshal(value)
	must(g.t, err)
	return string(text)
}

func (g *game) play(opening func(g *game, a, b *seat)) {
	g.step(func() {
		g.place(g.seats[0], "apply", nil, objectState{policies: allPolicies})
		g.Settle()
	})
	opening(g, g.seats[0], g.seats[1])
	for range *modelSteps {
		g.step(func() {
			if s := pick(g, g.seats...); g.canRename(s) && g.random.IntN(3) == 0 {
				g.rename(s)
				return
			}
			for range 1 + g.random.IntN(maxMovesPerStep) {
				g.playAnyMove()
				time.Sleep(pick(g, 0, 0, 2*modelLatency, 6*modelLatency)) // Varies where in its work the next move finds the provider.
			}
		})
	}
	g.finish()
}

// finish shows that no hold is for ever: with its keys and name back, an owner deletes its
// resource though its config was deleted first, and without Delete any object goes.
func (g *game) finish() {
	var owners []string
	g.step(func() {
		g.setTagsDenied(false)
		g.setSTSDown(false)
		for _, s := range g.occupied() {
			for _, at := range takeInventory(g.AWS).taggedBy(s.state().uid) {
				owners = append(owners, s.state().uid)
				g.setKeys(s, at.account)
				g.setName(s, at.id)
				g.setPolicies(s, allPolicies)
				g.deleteConfig(s)
			}
		}
	})
	for _, s := range g.occupied() {
		if slices.Contains(owners, s.state().uid) {
			g.expectConfigKept(s)
		}
	}
	g.step(func() {
		for _, s := range g.occupied() {
			if s.editable() {
				g.deleteObject(s)
			}
		}
		g.StepUntil(func() error {
			for _, mg := range g.Managed() {
				if slices.Contains(owners, string(mg.GetUID())) {
					return fmt.Errorf("%s owns its resource, and does not go", mg.GetName())
				}
			}
			return nil
		})
	})
	g.step(func() {
		for _, s := range g.occupied() {
			g.setPolicies(s, observeOnly)
			s.object.WaitGone()
		}
	})
}

func (g *game) occupied() []*seat {
	return slices.DeleteFunc(slices.Clone(g.seats), (*seat).vacant)
}

func TestIdentityModel(t *testing.T) {
	first := *chaosSeed
	if first == 0 {
		first = uint64(rand.Uint32())
	}
	t.Logf("to repeat: make chaos SEED=%d GAMES=%d", first, *modelGames)

	for seed := first; seed < first+*modelGames; seed++ {
		for i, kind := range controller.Kinds {
			t.Run(fmt.Sprintf("%s/%d", kind.Kind, seed), func(t *testing.T) {
				t.Parallel()
				opening := seed % uint64(len(openings))
				g := newGame(t, kind.Kind, rand.New(rand.NewPCG(seed, uint64(i))), opening == shardedOpening || (seed+uint64(i))%2 == 0)
				defer func() {
					if t.Failed() {
						g.mu.Lock()
						defer g.mu.Unlock()
						t.Logf("to repeat: make chaos SEED=%d GAMES=1\n%s", seed, strings.Join(g.story, "\n"))
					}
				}()
				g.play(openings[opening])
			})
		}
	}
}
