package identity

import (
	"cmp"
	"slices"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

const (
	// heirWait is how long an owner waits for an heir before it deletes its resource. A rename
	// in git creates a new object and deletes the old one, in either order.
	heirWait = 10 * time.Second

	// nextLook is how soon the last look for an heir follows the end of the wait.
	nextLook = time.Second
)

// HeirWait records how long an object that is being deleted has waited for an heir.
type HeirWait struct {
	Since time.Time `json:"since"`

	// Over is saved before the last look for an heir. Peers are never older than the object's
	// last save, so that look finds every heir that came in time, even if a watch lags.
	Over bool `json:"over,omitempty"`
}

func (o Object) sharesTenantWith(p Peer) bool {
	return p.Namespace == o.Namespace && p.Config == o.Config
}

// inheritsFrom reports whether the object is the heir of a resource's owner.
func (o Object) inheritsFrom(owner Peer) bool {
	return owner.Deleting && !owner.Finishing && o.sharesTenantWith(owner) && o.MayUpdate && !o.Deleting
}

// judgeDeletion narrows a permit down to what an object that is being deleted may do.
func judgeDeletion(o Object, at Location, peers Peers, p Permit, now time.Time) Permit {
	p.Create, p.Update = false, false
	switch {
	case p.Delete:
		p = judgeDisposal(o, at, peers, p, now)
		p.Finish = (p.Release || p.Heir != nil) && o.MayUpdate
	case p.Release:
		// A resource that was handed over leaves its relatives behind. After a take-over by
		// another cluster, that cluster needs them.
		p.Replace = at.BoundElsewhere == "" && (!p.Record.IsBystander() || p.Record.Bystander.Here)
	}
	switch {
	case p.Release || p.Waiting && p.Heir == nil:
		p.Hold = nil
	case p.Hold != nil:
		hold := *p.Hold
		hold.Message += DeletionWaits
		p.Hold = &hold
	}
	return p
}

// judgeDisposal decides whether an owner deletes its resource, hands it over or leaves it.
func judgeDisposal(o Object, at Location, peers Peers, owner Permit, now time.Time) Permit {
	p := Permit{Record: owner.Record, Ownership: owner.Ownership}
	wait := &p.Record.HeirWait
	wait.Since = cmp.Or(wait.Since, now)
	p.Heir = o.heirAmong(peers, at.ARN)

	untagged := at.OwnerTag() == ""
	switch {
	case !o.MayDelete:
		p.Unclaim, p.Release = !untagged, true
	case o.DeleteAccepted:
		return owner
	case at.InOtherAccount():
		p.Release = true
	case at.OwnerAccount != "" && p.Record.Account == "" && p.Record.CreatedAt.IsZero():
		p.Heir, p.Hold = nil, outcome.Holdf(v1alpha1.ReasonAWSUnavailable,
			"STS does not confirm that the credentials are those of account %s, which %s belongs to; let the provider reach STS", at.OwnerAccount, at.Name)
	case p.Heir != nil && (!untagged || !slices.Contains(p.Heir.Owned(), at.ARN)):
		p.Waiting, p.Hold = true, outcome.Holdf(v1alpha1.ReasonWaitingForDependency,
			"handing %s over to %s %s, which takes this object's place. If this lasts, see the Synced condition of %[3]s. "+
				"To delete the resource instead, delete %[3]s too", at.Name, o.Kind, p.Heir.NamespacedName)
		if p.Record.Successor != nil {
			p.Hold.Message += ". A replacement was under way: give the new object the spec from before the replacement, and repeat your edit once it has taken over"
		}
	case untagged && slices.ContainsFunc(peers.Showing, func(p Peer) bool { return p.manages() && !p.Mismatched }):
		p.Release, p.Replace = true, true
	case wait.Over:
		p.Delete, p.Replace = true, true
	default:
		left := wait.Since.Add(heirWait).Sub(now)
		p.Waiting, p.Recheck, wait.Over = true, max(left, nextLook), left <= 0
	}
	return p
}

// heirAmong returns the peer that is to take the object's place, or that may be once its
// references resolve. It returns nil if there is none.
func (o Object) heirAmong(peers Peers, arn string) *Peer {
	eligible := func(p Peer) bool { return o.sharesTenantWith(p) && p.manages() }
	// An heir that has taken over is no longer a candidate, though AWS may still show the old tag.
	tookOver := firstPeer(peers.Showing, func(p Peer) bool { return eligible(p) && slices.Contains(p.Owned(), arn) })
	return cmp.Or(tookOver, firstPeer(peers.Naming, eligible), firstPeer(peers.MayBeNaming, eligible))
}
