package identity

import (
	"cmp"
	"slices"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A Peer is another object of the same kind in this cluster. What it has is taken from its
// status, which only the provider writes. Its annotations decide nothing, since a tenant
// could write them to disturb the objects of other tenants.
type Peer struct {
	types.NamespacedName

	UID    types.UID
	Config xpv2.ProviderConfigReference

	// Resource and Relatives are the ARNs that its status shows.
	Resource  string
	Relatives []string
	// Ownership is empty until a reconcile has put it into the peer's status.
	Ownership v1alpha1.Ownership

	MayUpdate, MayDelete, Deleting bool

	// Finishing means that the peer has work to end before it can hand its resource over.
	Finishing bool

	// Departing is the whole object if it is being deleted, for what its heir inherits. It must not be modified.
	Departing v1alpha1.Managed

	// Mismatched means that the resource in its status is not the one that its spec describes.
	Mismatched bool

	// Candidate is the whole object if it could be an heir, and nil otherwise. It must not be modified.
	Candidate v1alpha1.Managed

	// Group and Outline are set for a kind whose objects look at each other. The identity rule
	// uses neither.
	Group   string
	Outline v1alpha1.Managed
}

// A Key finds peers in an index.
type Key string

// WithUID finds the peer that a tag names.
func WithUID(uid string) Key { return Key("uid/" + uid) }

// Showing finds the peers whose status shows a resource.
func Showing(arn string) Key { return Key("arn/" + arn) }

// CandidatesIn finds the peers in a namespace that could be heirs.
func CandidatesIn(namespace string) Key { return Key("candidates/" + namespace) }

// InGroup finds the peers of a group in a namespace.
func InGroup(namespace, group string) Key { return Key("group/" + namespace + "/" + group) }

// InGroupWithLabel finds those of them that have a label.
func InGroupWithLabel(namespace, group, key, value string) Key {
	return InGroup(namespace, group) + Key("/"+key+"="+value)
}

// Keys returns all keys that find the peer.
func (p Peer) Keys() []string {
	keys := []string{string(WithUID(string(p.UID)))}
	for _, arn := range append([]string{p.Resource}, p.Relatives...) {
		if arn != "" {
			keys = append(keys, string(Showing(arn)))
		}
	}
	if p.Candidate != nil {
		keys = append(keys, string(CandidatesIn(p.Namespace)))
	}
	if p.Group != "" {
		keys = append(keys, string(InGroup(p.Namespace, p.Group)))
		for key, value := range p.Outline.GetLabels() {
			keys = append(keys, string(InGroupWithLabel(p.Namespace, p.Group, key, value)))
		}
	}
	return keys
}

// Owned returns the ARNs of the resources that the peer's status shows as its own.
func (p Peer) Owned() []string {
	if p.Resource != "" && (p.Ownership == v1alpha1.OwnershipOwner || p.Ownership == "") {
		return append([]string{p.Resource}, p.Relatives...)
	}
	return p.Relatives
}

// manages reports whether the peer keeps the resource in its status as its spec says.
func (p Peer) manages() bool { return p.MayUpdate && !p.Deleting }

// movedOnFrom reports whether the peer has left a resource for another one.
func (p Peer) movedOnFrom(arn string) bool {
	return p.Resource != "" && p.Resource != arn && !slices.Contains(p.Relatives, arn)
}

// Peers are the other objects that the identity rule must know of for one resource.
type Peers struct {
	// Tagged is the peer that the resource's tag names, or nil.
	Tagged *Peer

	// Showing are the peers whose status shows the resource. They are needed only if the
	// resource has no tag or is in another account, or if the object is being deleted.
	Showing []Peer

	// Naming are the candidates whose spec or external name leads to the resource. MayBeNaming
	// are those for which that depends on a reference that has not resolved. Both are needed
	// only if the object is being deleted.
	Naming, MayBeNaming []Peer
}

// firstPeer returns a peer that passes a test, or nil. It picks the same one every time, as
// messages name it.
func firstPeer(peers []Peer, test func(Peer) bool) (first *Peer) {
	for i, p := range peers {
		if test(p) && (first == nil || cmp.Less(p.UID, first.UID)) {
			first = &peers[i]
		}
	}
	return first
}
