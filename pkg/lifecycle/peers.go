package lifecycle

import (
	"context"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/adapter"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// Naming says whether an object names a resource.
type Naming int

const (
	// NamesOther means that the object names another resource, or none.
	NamesOther Naming = iota
	// MayName means that the answer depends on a reference that has not resolved.
	MayName
	// Names means that the object names the resource.
	Names
)

// NamingOf compares the result of one field with the value that a resource has in it.
func NamingOf(result reference.Result, observed string) Naming {
	switch {
	case result.Value() == observed:
		return Names
	case result.Problem != nil && result.Source != reference.FromIDs:
		return MayName
	default:
		return NamesOther
	}
}

// peerOf describes an object as the identity rule sees it from another one.
func (k Kind[T, M]) peerOf(mg T) identity.Peer {
	policies := adapter.Policies(mg)
	p := identity.Peer{
		NamespacedName: client.ObjectKeyFromObject(mg), UID: mg.GetUID(),
		Config:   ptr.Deref(mg.GetProviderConfigReference(), xpv2.ProviderConfigReference{}),
		Resource: k.ObservedARN(mg), Ownership: mg.GetManagedStatus().Ownership,
		MayUpdate: policies.ShouldUpdate(), MayDelete: policies.ShouldDelete(), Deleting: meta.WasDeleted(mg),
	}
	p.Mismatched = p.Ownership == v1alpha1.OwnershipNone && mg.GetCondition(xpv2.TypeSynced).Reason == v1alpha1.ReasonImmutableField
	if k.ObservedRelatives != nil {
		p.Relatives = k.ObservedRelatives(mg)
	}
	if p.Deleting {
		p.Departing, p.Finishing = mg, k.mustFinish(mg)
	}
	if k.Outline != nil {
		p.Group, p.Outline = k.Outline(mg)
	}
	hasItsResource := p.Ownership == v1alpha1.OwnershipOwner && meta.GetExternalName(mg) == mg.GetObservedID()
	if p.MayUpdate && !p.Deleting && !hasItsResource {
		p.Candidate = mg
	}
	return p
}

// peersWith returns the objects that have a key, without the one under evaluation.
func (e *evaluation[T, M]) peersWith(ctx context.Context, key identity.Key) ([]identity.Peer, error) {
	peers, err := e.cluster.Peers(ctx, e.Object, key)
	if err != nil {
		return nil, fmt.Errorf("cannot check whether another object has the resource: %w", err)
	}
	return slices.DeleteFunc(slices.Clone(peers), func(p identity.Peer) bool { return p.UID == e.Object.GetUID() }), nil
}

// ownedHere reports whether another object in this cluster manages a resource as its own.
func (e *evaluation[T, M]) ownedHere(ctx context.Context, arn string) (bool, error) {
	peers, err := e.peersWith(ctx, identity.Showing(arn))
	return slices.ContainsFunc(peers, func(p identity.Peer) bool { return p.MayUpdate && slices.Contains(p.Owned(), arn) }), err
}

// findPeers looks up what the identity rule needs. An owner that is not being deleted needs nothing.
func (e *evaluation[T, M]) findPeers(ctx context.Context, o identity.Object, at identity.Location) (peers identity.Peers, err error) {
	if !at.IsBound() || at.Record.Match == identity.NeverMatched || o.DeleteAccepted && at.HasOwnTag() {
		return peers, nil
	}
	tag := at.OwnerTag()
	if tag != "" && !at.HasOwnTag() {
		tagged, err := e.peersWith(ctx, identity.WithUID(tag))
		if err != nil {
			return peers, err
		}
		if len(tagged) > 0 {
			peers.Tagged = &tagged[0]
		}
	}
	if o.Deleting || at.InOtherAccount() || tag == "" && !slices.Contains(o.Owned, at.ARN) {
		if peers.Showing, err = e.peersWith(ctx, identity.Showing(at.ARN)); err != nil {
			return peers, err
		}
	}
	if !o.Deleting {
		return peers, nil
	}

	candidates, err := e.peersWith(ctx, identity.CandidatesIn(o.Namespace))
	for _, candidate := range candidates {
		switch e.namingBy(ctx, candidate, at.Record) {
		case Names:
			peers.Naming = append(peers.Naming, candidate)
		case MayName:
			peers.MayBeNaming = append(peers.MayBeNaming, candidate)
		}
	}
	return peers, err
}

// namingBy says whether a candidate names the object's resource. Only here does another
// object's spec count, and the identity rule heeds it only within the namespace.
func (e *evaluation[T, M]) namingBy(ctx context.Context, candidate identity.Peer, r identity.Record) Naming {
	heir, ok := candidate.Candidate.(T)
	if !ok || heir.GetRegion() != e.Object.GetRegion() {
		return NamesOther
	}
	// The manifest in git may still have the name of a resource that was replaced.
	if name := meta.GetExternalName(heir); r.Has(name) || slices.Contains(r.Replaced, name) {
		return Names
	}
	// The resolver keeps one query for each UID and field, to wake the object that asked. These queries
	// get another UID, so that they do not replace the heir's own.
	asker := &metav1.ObjectMeta{Namespace: heir.GetNamespace(), UID: e.Object.GetUID() + "/heir", OwnerReferences: heir.GetOwnerReferences()}
	defer e.cluster.Forget(asker.UID)
	return e.kind.NamesResourceOf(heir, e.Object, func(q reference.Query) reference.Result {
		return e.cluster.Resolve(ctx, asker, q, func() {})
	})
}
