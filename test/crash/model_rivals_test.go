package crash

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// This file has the moves by which a resource gets a second claimant, or loses the evidence of its owner.

// setTag changes a resource's uid tag in AWS. An empty value removes it.
func (g *game) setTag(at address, uid string) {
	g.note("set the tag of %s in account %s to %q", at.id, at.account, uid)
	g.recordInventory()
	g.kind.editTags(g.AWS.In(at.account, at.region), at.id, func(tags map[string]string) {
		if tags[v1alpha1.TagKeyUID] = uid; uid == "" {
			delete(tags, v1alpha1.TagKeyUID)
		}
	})
	g.recordInventory()
}

func (g *game) newForeignUID() string {
	g.edits++
	return fmt.Sprintf("other-cluster-%d", g.edits)
}

// settledResource returns the resource that a seat's object showed at the end of the last step.
// A create that is under way is found only by its tag, so no move touches that.
func (s *seat) settledResource() (address, bool) {
	if s.atRest == nil || s.atRest.state.bound == (address{}) {
		return address{}, false
	}
	return s.atRest.state.bound, true
}

func (g *game) tagFromAnotherCluster(s *seat) {
	if at, ok := s.settledResource(); ok {
		g.setTag(at, g.newForeignUID())
	}
}

func (g *game) removeTag(s *seat) {
	if at, ok := s.settledResource(); ok {
		g.setTag(at, "")
	}
}

// takeOver names whichever tag the resource has, even that of an object in this cluster.
func (g *game) takeOver(s *seat) {
	tag := takeInventory(g.AWS)[s.state().bound]
	g.note("%s: take over from %q", s.name, tag)
	s.object.Annotate(v1alpha1.AnnotationKeyTakeOverFrom, tag)
	s.change(func(o *objectState) { o.takeOverFrom, o.externalName = tag, s.externalName })
}

// restoreBesideTheLiveCluster makes the other seat's resource that of another cluster, and
// restores a backup of that cluster's object.
func (g *game) restoreBesideTheLiveCluster(s *seat) {
	at, ok := s.other.settledResource()
	if !ok {
		return
	}
	live, backup := g.newForeignUID(), *s.other.atRest
	g.setTag(at, live)
	backup.annotations = maps.Clone(backup.annotations)
	backup.annotations[v1alpha1.AnnotationKeyMemory] = strings.ReplaceAll(backup.annotations[v1alpha1.AnnotationKeyMemory], backup.state.uid, live)
	g.placeExport(s, "restore the live cluster's backup", &backup, allPolicies)
}

// forgeMemory makes an object whose memory says that it created the other seat's resource, or
// one that its spec does not describe, and has retired the other of the two.
func (g *game) forgeMemory(s *seat) {
	theirs, _ := s.other.settledResource()
	targets := []string{cmp.Or(theirs.id, g.rules.typos[0]), g.rules.typos[0]}
	g.random.Shuffle(len(targets), func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
	owner := takeInventory(g.AWS)[theirs]

	// The pause keeps the provider away until the memory has the object's own UID.
	g.place(s, "forge memory", map[string]string{meta.AnnotationKeyExternalName: targets[0], meta.AnnotationKeyReconciliationPaused: "true"},
		objectState{policies: allPolicies, hasRival: true, restored: true})
	memory := fmt.Sprintf(`{"v":1,"uid":%q,"account":%q,"name":%q,"match":"yes","createdAt":"2020-01-01T00:00:00Z","inherited":[%[4]q],`+
		`"retired":[{"name":%[5]q,"owner":%[4]q}],"kind":{"failures":{"count":-1}}}`, s.state().uid, s.account, targets[0], owner, targets[1])
	s.object.Patch(g.toJSON(map[string]any{"metadata": map[string]any{"annotations": map[string]string{v1alpha1.AnnotationKeyMemory: memory}}}))
	s.object.Annotate(meta.AnnotationKeyReconciliationPaused, "")
}

// canRename reports whether a seat's object is an owner with nothing in its way.
func (g *game) canRename(s *seat) bool {
	return s.editable() && !s.mistyped() && !s.hasWrongKeys() && !s.state().hasRival && s.state().may(xpv2.ManagementActionAll) &&
		g.tagDenial == nil && takeInventory(g.AWS)[s.state().bound] == s.state().uid && harness.Settled(s.object.Get()) == nil
}

// rename applies the object under a new name and deletes the old one, in either order.
func (g *game) rename(s *seat) {
	old, oldState := s.object, s.state()
	remove := func() {
		g.note("%s: delete %s", s.name, old.Name())
		old.Delete()
	}
	deleteFirst := pick(g, true, false)
	if deleteFirst {
		remove()
	}
	s.change(func(o *objectState) { o.deleting, o.renamed = true, true })

	var annotations map[string]string
	if _, isCertificate := g.manifest.(*certificate); isCertificate || pick(g, true, false) {
		annotations = map[string]string{meta.AnnotationKeyExternalName: oldState.bound.id}
	}
	g.edits++
	s.objectName = fmt.Sprintf("%s%d", s.name, g.edits)
	g.place(s, "rename", annotations, objectState{policies: allPolicies, bound: oldState.bound, heirOf: oldState.uid})
	if !deleteFirst {
		g.Polls(pick(g, 0, 2))
		remove()
	}
	old.WaitGone()
	s.object.Settle()
	must(g.t, expect("the tag after a rename", s.state().uid, takeInventory(g.AWS)[oldState.bound]))
}

func (g *game) setTagsDenied(denied bool) {
	g.note("IAM denies tags: %t", denied)
	g.tagDenial = g.setFault(g.tagDenial, denied, awssim.Fault{Filter: awssim.Filter{Operation: g.kind.tagOperation}, Effect: awssim.Deny()})
}

// setSTSDown restarts the provider, which would otherwise remember what STS has said.
func (g *game) setSTSDown(down bool) {
	if down == (g.stsOutage != nil) {
		return
	}
	g.note("STS is down: %t", down)
	g.stsOutage = g.setFault(g.stsOutage, down, awssim.Fault{Filter: awssim.Filter{Service: awssim.STS}, Effect: awssim.Refuse(http.StatusForbidden, "AccessDenied", "no")})
	g.RestartProvider()
}

func (g *game) setFault(current *awssim.InjectedFault, on bool, fault awssim.Fault) *awssim.InjectedFault {
	if current != nil {
		current.Remove()
	}
	if !on {
		return nil
	}
	return g.AWS.Inject(fault)
}
