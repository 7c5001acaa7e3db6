package crash

import (
	"fmt"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// A move is one thing that a user or AWS does to a seat.
type move struct {
	weight   int
	possible func(*seat) bool
	play     func(*game, *seat)
}

var moves = []move{
	{6, (*seat).vacant, (*game).create},
	{20, func(s *seat) bool { return s.vacant() && s.other.atRest != nil }, (*game).copyManifest},
	{4, func(s *seat) bool { return s.backup != nil }, (*game).restore},
	{4, (*seat).editable, (*game).apply},
	{3, (*seat).editable, (*game).replace},
	{3, (*seat).editable, (*game).mistype},
	{5, func(s *seat) bool { return !s.vacant() }, (*game).changePolicies},
	{8, (*seat).deletable, (*game).deleteObject},
	{4, always, (*game).swapKeys},
	{3, always, (*game).deleteInAWS},
	{1, always, (*game).restart},
	{4, always, (*game).passTime},
	{3, always, (*game).tagFromAnotherCluster},
	{3, always, (*game).removeTag},
	{8, func(s *seat) bool { return s.editable() && s.state().hasRival }, (*game).takeOver},
	{6, func(s *seat) bool { return s.vacant() && s.other.atRest != nil }, (*game).restoreBesideTheLiveCluster},
	{6, (*seat).vacant, (*game).forgeMemory},
	{2, always, func(g *game, _ *seat) { g.setTagsDenied(g.tagDenial == nil) }},
	{1, always, func(g *game, _ *seat) { g.setSTSDown(g.stsOutage == nil) }},
	// Without these, a game would spend most of its steps on hold.
	{12, (*seat).hasWrongKeys, (*game).swapKeys},
	{8, func(s *seat) bool { return s.editable() && s.mistyped() }, (*game).apply},
}

// relabelling is a further move of a game with shards.
var relabelling = move{12, (*seat).editable, func(g *game, s *seat) { g.relabel(s, pick(g, shardLabels...)) }}

// shardedOpening is the index of the opening that needs shards.
const shardedOpening = 0

// openings take an owner a, and a vacant b, to where chance alone would seldom lead a short game.
var openings = []func(g *game, a, b *seat){
	shardedOpening: func(g *game, a, b *seat) {
		g.renewAcrossShards(a, "second", "both", "first")
		g.step(func() { g.relabel(a, "second"); g.apply(a) })
		g.step(func() { g.copyName(b, a.atRest, allPolicies); g.relabel(b, "first") })
		g.step(func() { g.wait(10 * time.Minute) })
		g.step(func() { g.deleteObject(b); g.relabel(a, "both"); g.deleteInAWS(a) })
		g.step(func() { g.deleteInAWS(a); g.relabel(a, "first") })
	},
	func(g *game, a, _ *seat) {
		for _, typo := range g.rules.typos {
			g.step(func() { g.mistypeAs(a, typo) })
		}
		g.step(func() { g.apply(a) })
	},
	func(g *game, a, _ *seat) {
		g.step(func() { g.wait(10 * time.Minute); g.swapKeys(a) })
		g.step(func() { g.deleteObject(a) })
	},
	func(g *game, a, b *seat) {
		g.step(func() { g.placeExport(b, "copy all annotations", a.atRest, allPolicies) })
		g.step(func() { g.setPolicies(a, observeOnly); g.deleteObject(a) })
		g.step(func() { g.deleteAndWait(b) })
	},
	func(g *game, a, b *seat) {
		g.step(func() { g.replace(a) })
		from := a.atRest
		g.step(func() { g.setPolicies(a, observeOnly); g.deleteObject(a) })
		g.step(func() { g.copyName(b, from, xpv2.ManagementPolicies{"Observe", "Delete"}) })
		g.step(func() { g.deleteAndWait(b) })
	},
	// A name that exists and is the wrong one, a rename, and forged memory.
	func(g *game, a, b *seat) {
		g.step(func() { g.copyName(b, &export{state: objectState{externalName: g.rules.typos[0]}}, allPolicies) })
		g.step(func() { g.deleteAndWait(b) })
		g.step(func() { g.rename(a) })
		g.step(func() { g.forgeMemory(b) })
		g.step(func() { g.apply(b); g.apply(a) })
		g.step(func() { g.deleteAndWait(b) })
	},
	// A second cluster, and a restore beside it.
	func(g *game, a, b *seat) {
		g.step(func() { g.restoreBesideTheLiveCluster(b) })
		g.step(func() { g.apply(a); g.apply(b); g.wait(10 * time.Minute) })
		g.step(func() { g.deleteAndWait(a) })
		g.step(func() { g.takeOver(b) })
	},
	// A denied tag, and no STS.
	func(g *game, a, b *seat) {
		g.step(func() { g.setTagsDenied(true); g.removeTag(a) })
		g.step(func() { g.copyName(b, a.atRest, allPolicies) })
		g.step(func() { g.deleteAndWait(b) })
		g.step(func() { g.setTagsDenied(false); g.setSTSDown(true); g.wait(10 * time.Minute); g.swapKeys(a) })
		g.step(func() { g.deleteAndWait(a) })
	},
}

var (
	allPolicies = xpv2.ManagementPolicies{"*"}
	observeOnly = xpv2.ManagementPolicies{"Observe"}

	policyChoices = []xpv2.ManagementPolicies{
		allPolicies, allPolicies, observeOnly, {"Observe", "Create", "Update"}, {"Observe", "Create", "Update"},
		{"Observe", "Delete"}, {"Observe", "Create", "Delete"}, {"Observe", "Update"},
	}
)

func always(*seat) bool { return true }

func (s *seat) vacant() bool { return s.object == nil }

func (s *seat) editable() bool { return !s.vacant() && !s.state().deleting }

// Kubernetes drops an object without a finalizer at once, and no provider can help that.
func (s *seat) deletable() bool { return s.editable() && !s.awaitsFinalizer }

func (s *seat) mistyped() bool { return slices.Contains(s.typos, s.externalName) }

func (s *seat) hasWrongKeys() bool {
	return !s.vacant() && s.state().bound.account != "" && s.state().bound.account != s.account
}

func pick[T any](g *game, choices ...T) T { return choices[g.random.IntN(len(choices))] }

func (g *game) playAnyMove() {
	var choices []func()
	allowed := moves
	if g.sharded {
		allowed = append(slices.Clip(moves), relabelling)
	}
	for _, s := range g.seats {
		for _, m := range allowed {
			if m.possible(s) {
				choices = append(choices, slices.Repeat([]func(){func() { m.play(g, s) }}, m.weight)...)
			}
		}
	}
	pick(g, choices...)()
}

// place makes a new object. The state is what comes with the annotations.
func (g *game) place(s *seat, how string, annotations map[string]string, state objectState) {
	mg := g.manifest.DeepCopyObject().(v1alpha1.Managed)
	mg.SetName(s.objectName)
	mg.SetAnnotations(annotations)
	if g.sharded {
		mg.SetLabels(map[string]string{"shard": pick(g, shardLabels...)})
	}
	mg.SetManagementPolicies(state.policies)
	mg.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: v1alpha1.ClusterProviderConfigGroupVersionKind.Kind, Name: g.Name(s.name)})
	s.object, s.externalName = harness.Apply(g.World, mg), meta.GetExternalName(mg)

	state.uid, state.externalName = string(s.object.Get().GetUID()), s.externalName
	state.takeOverFrom = annotations[v1alpha1.AnnotationKeyTakeOverFrom]
	s.states, s.awaitsFinalizer = append(s.states, state), state.restored
	g.note("%s: %s, with the name %q, %v and %v, as %s", s.name, how, s.externalName, state.policies, mg.GetLabels(), state.uid)
}

func (g *game) placeExport(s *seat, how string, from *export, policies xpv2.ManagementPolicies) {
	state := objectState{policies: policies}
	if from.state.externalName != "" {
		state.bound, state.hasRival, state.restored = from.state.bound, true, true
	}
	g.place(s, fmt.Sprintf("%s of %s from step %d", how, from.state.uid, from.step), from.annotations, state)
}

func (g *game) create(s *seat) {
	g.place(s, "apply", nil, objectState{policies: pick(g, allPolicies, pick(g, policyChoices...))})
}

func (g *game) copyManifest(s *seat) {
	from, policies := s.other.atRest, pick(g, allPolicies, pick(g, policyChoices...))
	if from.state.externalName != "" && pick(g, true, false) {
		g.copyName(s, from, policies)
		return
	}
	g.placeExport(s, "copy all annotations", from, policies)
}

func (g *game) copyName(s *seat, from *export, policies xpv2.ManagementPolicies) {
	g.place(s, "copy the name", map[string]string{meta.AnnotationKeyExternalName: from.state.externalName}, objectState{policies: policies})
}

// restore loses the object as the loss of a cluster does, with no provider to see it go.
func (g *game) restore(s *seat) {
	if !s.vacant() {
		g.StopProvider()
		defer g.StartProvider()
		g.patchIfPresent(s, `{"metadata":{"finalizers":null}}`)
		must(g.t, client.IgnoreNotFound(g.Client.Delete(g.t.Context(), g.reference(s))))
	}
	g.placeExport(s, "restore the backup", s.backup, s.backup.state.policies)
}

// newTag gives the object something to write.
func (g *game) newTag() string {
	g.edits++
	return fmt.Sprintf("spec: {forProvider: {tags: {edit: e%d}}}", g.edits)
}

// apply also corrects a mistyped name.
func (g *game) apply(s *seat) {
	if s.mistyped() {
		name := s.state().bound.id
		// With another object's memory and no name, a manifest asks for a new resource.
		if pick(g, true, false) && !s.state().restored {
			name = ""
		}
		g.setName(s, name)
	}
	g.note("%s: apply", s.name)
	s.object.Merge(g.newTag())
	s.applied()
}

func (g *game) relabel(s *seat, shard string) {
	g.note("%s: move to the shard %s", s.name, shard)
	s.object.Merge("metadata: {labels: {shard: " + shard + "}}")
	s.applied()
}

func (g *game) replace(s *seat) {
	g.note("%s: replace", s.name)
	s.object.Replace(g.newTag())
	s.applied()
	s.awaitsFinalizer = true
}

func (g *game) mistype(s *seat) { g.mistypeAs(s, pick(g, g.rules.typos...)) }

func (g *game) mistypeAs(s *seat, typo string) {
	g.setName(s, typo)
	s.object.Merge(g.newTag())
}

func (g *game) setName(s *seat, name string) {
	g.note("%s: set the name %q", s.name, name)
	s.externalName = name
	if s.state().deleting {
		g.patchIfPresent(s, fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, meta.AnnotationKeyExternalName, name))
	} else {
		s.object.Annotate(meta.AnnotationKeyExternalName, name)
	}
	s.applied()
}

func (g *game) changePolicies(s *seat) { g.setPolicies(s, pick(g, policyChoices...)) }

func (g *game) setPolicies(s *seat, policies xpv2.ManagementPolicies) {
	g.note("%s: set the policies %v", s.name, policies)
	patch := g.toJSON(map[string]any{"spec": map[string]any{"managementPolicies": policies}})
	if s.state().deleting {
		g.patchIfPresent(s, patch)
		s.change(func(o *objectState) { o.policies = policies })
		return
	}
	s.object.Merge(patch)
	s.change(func(o *objectState) { o.policies, o.externalName = policies, s.externalName })
}

// patchIfPresent is for an object that may go at any time, which an apply would make anew.
func (g *game) patchIfPresent(s *seat, patch string) {
	must(g.t, client.IgnoreNotFound(g.Client.Patch(g.t.Context(), g.reference(s), client.RawPatch(types.MergePatchType, []byte(patch)))))
}

func (g *game) deleteObject(s *seat) {
	g.note("%s: delete", s.name)
	s.object.Delete()
	s.change(func(o *objectState) { o.deleting = true })
}

// deleteAndWait outlasts the wait for an heir.
func (g *game) deleteAndWait(s *seat) {
	g.deleteObject(s)
	g.Polls(2)
	g.wait(time.Minute)
	g.Polls(2)
}

// swapKeys changes one config, or both.
func (g *game) swapKeys(s *seat) {
	account := accounts[1-slices.Index(accounts, s.account)]
	if pick(g, true, false) {
		g.setKeys(s.other, account)
	}
	g.setKeys(s, account)
}

func (g *game) setKeys(s *seat, account string) {
	g.note("%s: use the keys of %s", s.name, account)
	s.account = account
	harness.Apply(g.World, harness.CredentialsSecret(s.name, s.keys[account]))
}

// resourceIn returns the ID of a resource that the spec describes in a seat's account, or "".
func (g *game) resourceIn(s *seat) string {
	for _, resource := range storedIn(g.AWS.In(s.account, modelRegion).Snapshot()) {
		if !slices.Contains(g.rules.typos, resource.ID) {
			return resource.ID
		}
	}
	return ""
}

func (g *game) deleteInAWS(s *seat) {
	if id := g.resourceIn(s); id != "" {
		g.note("delete %s in account %s", id, s.account)
		g.recordInventory()
		g.kind.remove(g.AWS.In(s.account, modelRegion), id)
	}
}

func (g *game) restart(*seat) {
	g.note("restart")
	g.RestartProvider()
}

func (g *game) passTime(*seat) { g.wait(pick(g, 20*time.Second, 90*time.Second, 10*time.Minute)) }

func (g *game) wait(d time.Duration) {
	g.note("wait %v", d)
	g.Clock.Step(d)
}
