package attachment

import (
	"maps"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

const ownerTagsField = "gatewayOwner.tags"

// tagsAsOwner reports whether the gateway owner's tags are to be read: the spec has some, or the provider
// has set some that it may have to remove.
func tagsAsOwner(p *parameters, m memory) bool {
	return p.GatewayOwner != nil && (p.GatewayOwner.Tags != nil || len(m.OwnerTags.Keys) > 0)
}

// ownerTagChange returns the tags that the gateway's owner should see, and the change that leads there.
func ownerTagChange(want *desired, have *observed, m memory) (map[string]string, tags.Change) {
	if !tagsAsOwner(want.parameters, m) {
		return nil, tags.Change{}
	}
	desired := maps.Clone(want.ownerTags)
	shown := maps.Clone(have.GatewayOwnerTags)
	if have.routes.caller == want.account {
		// One account has one set of tags, in which those of spec.forProvider.tags win.
		for key := range want.ownTags {
			delete(desired, key)
			delete(shown, key)
		}
	}
	return desired, tags.Diff(desired, shown, m.OwnerTags.Keys)
}

func (d *decision) findOwnerTagDrift(want *desired, have *observed, now time.Time) {
	if !tagsAsOwner(want.parameters, d.memory) {
		d.memory.OwnerTags = tags.Owned{}
		return
	}
	if !have.ownsGateway() {
		d.holdRoute(ownerTagsField, "%s", notOwner(want, have))
		return
	}
	desired, change := ownerTagChange(want, have, d.memory)
	for _, key := range change.Keys() {
		d.Differs(ownerTagsField + "[" + key + "]")
	}
	if want.mayUpdate {
		d.memory.OwnerTags = d.memory.OwnerTags.Next(desired, have.GatewayOwnerTags, now)
	}
	// Removal goes first, to make room under AWS's limit.
	if len(change.Remove) > 0 {
		d.routing = append(d.routing, routeChange{operation: deleteTags, tags: tags.Change{Remove: change.Remove}, named: true})
	}
	if len(change.Set) > 0 {
		d.routing = append(d.routing, routeChange{operation: createTags, tags: tags.Change{Set: change.Set}, named: true})
	}
}
