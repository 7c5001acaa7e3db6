package identity

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

const (
	// DeletionWaits ends the message of each hold that delays a deletion.
	DeletionWaits = ". The deletion waits; " + letGo

	letGo          = "to remove the object and leave AWS as it is, set managementPolicies: [Observe]"
	changesNothing = "this object changes nothing, and deleting it leaves AWS alone"
)

// A Permit is all that an object may do. Its zero value permits nothing, and policies
// can only take from it.
type Permit struct {
	Create, Update, Delete bool

	// Claim lets the object set its own tag and nothing else. Unclaim lets it remove that tag.
	Claim, Unclaim bool

	// Replace lets it create, promote and delete its relatives.
	Replace bool

	// Release lets an object that is being deleted go now.
	Release bool

	// Finish lets an owner that goes and leaves its resource first end the work that it has begun.
	Finish bool

	// Hold says why the object may do no more. Waiting means that this will soon change by itself.
	Hold    *outcome.Hold
	Waiting bool

	// Recheck, if set, is how soon time alone may change the permit.
	Recheck time.Duration

	// Ownership is what status is to say of a resource that exists.
	Ownership v1alpha1.Ownership

	// Donor is the peer that hands the resource over to this object, and Heir is the peer
	// that this object hands it over to.
	Donor, Heir *Peer

	// Record is what the object is to keep from here on.
	Record Record
}

// Judge is the identity rule. Every create, update, delete and release of a finalizer needs
// its permit. An object controls a resource only on evidence: it created the resource, or the
// resource is unclaimed and is what the spec describes, or a person said whose place it takes.
func Judge(o Object, at Location, peers Peers, now time.Time) Permit {
	p := Permit{Record: at.Record}
	switch {
	case at.BoundElsewhere != "":
		p.Release, p.Hold = !at.Record.HasOwn(), outcome.Holdf(v1alpha1.ReasonAccountMismatch,
			"the resource is in account %s, and the config's credentials are those of account %s, so nothing is changed; "+
				"put the right credentials back, or set the %s annotation to the ARN or ID of a resource in the new account",
			at.BoundElsewhere, at.Account, meta.AnnotationKeyExternalName)
	case at.Presence == Live:
		p = judgeExisting(o, at, peers)
	default:
		p = judgeAbsent(o, at)
	}

	// A resource may yet show.
	if at.Awaited || at.Record.PendingCreate != nil {
		p.Release, p.Waiting = false, at.BoundElsewhere == ""
	}
	if o.Deleting {
		return judgeDeletion(o, at, peers, p, now)
	}
	p.Delete, p.Release = false, false
	return p
}

func judgeAbsent(o Object, at Location) Permit {
	p := Permit{Record: at.Record, Release: true, Replace: at.Record.HasOwn()}
	switch {
	case at.Mismatch != nil:
		p.Hold = at.Mismatch
	case at.Awaited:
		p.Replace = false
	case at.Record.IsRestored() && at.Record.Successor != nil && at.Record.Successor.Name != "":
		p.Hold = outcome.Holdf(v1alpha1.ReasonNotFound,
			"the external name %.300q %s. The object was restored from a time when %.300q was about to replace that resource, so set the %s annotation to that",
			at.ExternalName, whyUnknown(o, at), at.Record.Successor.Name, meta.AnnotationKeyExternalName)
	case at.Unknown || !at.Record.HasOwn() && at.ExternalName != "" && !at.Given.Redundant:
		p.Hold = outcome.Holdf(v1alpha1.ReasonNotFound,
			"the external name %.300q %s, and the provider creates no resource for an object that names one; correct the %s annotation, or remove it to create a new resource",
			at.ExternalName, whyUnknown(o, at), meta.AnnotationKeyExternalName)
	default:
		p.Create = true
	}
	return p
}

func judgeExisting(o Object, at Location, peers Peers) Permit {
	p := Permit{Record: at.Record, Hold: at.Unmatched}
	switch {
	case at.ManagedBy != "" && at.IsBound() && at.Unmatched == nil:
		p.Record.Bystander = Bystander{Owner: at.ManagedBy}
		p.Release, p.Hold = true, outcome.Holdf(v1alpha1.ReasonManagedElsewhere,
			"%s is managed by %s, which renews and deletes it, so %s. To only observe it, set managementPolicies: [Observe]", at.Name, at.ManagedBy, changesNothing)
	case !at.IsBound() || at.Record.Match == NeverMatched || at.ManagedBy != "":
		p.Release = true
	case at.Record.Match != Matched || at.Unmatched == nil:
		p = judgeOwner(o, at, peers)
	}
	switch {
	case at.InOtherAccount():
		p.Ownership = v1alpha1.OwnershipOtherAccount
	case p.Update && (o.MayUpdate || at.HasOwnTag()):
		p.Ownership = v1alpha1.OwnershipOwner
	default:
		p.Ownership = v1alpha1.OwnershipNone
	}

	wrongName := at.Mismatch
	if at.Unknown {
		wrongName = outcome.Holdf(v1alpha1.ReasonNotFound,
			"the external name %.300q %s, and %s is still there, so nothing is changed; correct the %s annotation",
			at.ExternalName, whyUnknown(o, at), at.Name, meta.AnnotationKeyExternalName)
	}
	if wrongName != nil {
		// The object may still be the owner, but it is not clear which resource the user means.
		return Permit{Record: p.Record, Ownership: p.Ownership, Release: p.Release, Hold: wrongName}
	}
	return p
}

func whyUnknown(o Object, at Location) string {
	if o.Deleting {
		return "does not name the resource that this object manages"
	}
	return cmp.Or(at.Given.Malformed, "does not exist in "+o.Region)
}

// judgeOwner decides whose a resource is that exists and has matched the spec.
func judgeOwner(o Object, at Location, peers Peers) Permit {
	if at.InOtherAccount() {
		// The caller cannot see the owner's tag, so the owner is whoever sees the resource from inside.
		if owner := firstPeer(peers.Showing, func(p Peer) bool { return p.Ownership != v1alpha1.OwnershipOtherAccount }); owner != nil {
			return ownedBy(owner, o, at)
		}
	}
	switch {
	case at.HasOwnTag():
		at.Record.RestoredFrom = nil
		return control(at)
	case at.OwnerTag() == "":
		return judgeUntagged(o, at, peers)
	default:
		return judgeForeignTag(o, at, peers.Tagged)
	}
}

// judgeUntagged gives a resource to the first object here that manages it. IAM may forbid the
// provider's tag, or another tool may have removed it.
func judgeUntagged(o Object, at Location, peers Peers) Permit {
	owner := firstPeer(peers.Showing, func(p Peer) bool { return p.MayUpdate && slices.Contains(p.Owned(), at.ARN) })
	switch {
	case o.Deleting && at.Record.IsBystander():
		// An object on its way out adopts nothing.
		return Permit{Record: at.Record, Release: true}
	case owner == nil && at.Record.IsRestored() && at.Record.IsBystander() && at.Record.Bystander.Owner != o.TakeOverFrom:
		return Permit{Record: at.Record, Hold: outcome.Holdf(v1alpha1.ReasonManagedElsewhere,
			"this object was restored or copied from another one, which may still manage %s from another cluster; %s. %s",
			at.Name, changesNothing, o.takeOverAdvice(at.Record.Bystander.Owner))}
	case owner == nil || slices.Contains(o.Owned, at.ARN):
		return control(at)
	case o.inheritsFrom(*owner):
		p := control(at)
		p.Donor = owner
		return p
	default:
		return ownedBy(owner, o, at)
	}
}

// judgeForeignTag is for a resource whose tag names another object. Owner is nil if that
// object is not in this cluster.
func judgeForeignTag(o Object, at Location, owner *Peer) Permit {
	if owner != nil && owner.Namespace == o.Namespace && owner.movedOnFrom(at.ARN) && at.OwnerTag() == o.TakeOverFrom {
		// The tag is a leftover. Only the same tenant may take it over, as status can lag.
		owner = nil
	}
	switch tag := at.OwnerTag(); {
	case o.JustTagged && (owner == nil || owner.Deleting):
		// The read may be from before the object replaced this tag.
		return Permit{Record: at.Record, Waiting: true}
	case owner != nil && owner.MayDelete && o.inheritsFrom(*owner):
		p := claim(at)
		p.Donor = owner
		return p
	case owner != nil:
		return ownedBy(owner, o, at)
	case tag == o.TakeOverFrom && o.MayUpdate:
		return claim(at)
	default:
		at.Record.Bystander = Bystander{Owner: tag}
		return Permit{Record: at.Record, Release: tag != o.TakeOverFrom, Hold: outcome.Holdf(v1alpha1.ReasonManagedElsewhere,
			"the tag %s of %s is %.64q, which is not the UID of an object that has it in this cluster, so another cluster may manage it; %s. %s",
			v1alpha1.TagKeyUID, at.Name, tag, changesNothing, o.takeOverAdvice(tag))}
	}
}

func control(at Location) Permit {
	at.Record.Bystander = Bystander{}
	return Permit{Record: at.Record, Update: true, Delete: true, Replace: true}
}

// claim lets the object tag the resource. It controls the resource once AWS shows that tag.
func claim(at Location) Permit {
	if at.NewlyBound {
		at.Record.Bystander = Bystander{Owner: at.OwnerTag()}
	}
	return Permit{Record: at.Record, Claim: true, Waiting: true}
}

func ownedBy(owner *Peer, o Object, at Location) Permit {
	// Memory that came with a copy of the owner's manifest is not a restore.
	at.Record.Bystander, at.Record.RestoredFrom = Bystander{Owner: string(owner.UID), Here: true}, nil
	const otherwise = "Otherwise delete this object, or set managementPolicies: [Observe] on it"
	advice := "To move the resource to this object, first set deletionPolicy: Orphan on the other object, so that deleting it keeps the resource. " + otherwise
	switch {
	case owner.movedOnFrom(at.ARN) && owner.Namespace == o.Namespace:
		advice = "That object has moved to another resource. " + o.takeOverAdvice(at.OwnerTag())
	case owner.movedOnFrom(at.ARN):
		advice = "That object has moved to another resource, so to free this one, remove its tag " + v1alpha1.TagKeyUID + " in AWS"
	case o.sharesTenantWith(*owner) && o.MayUpdate && owner.MayUpdate:
		advice = "If this is a rename, delete the other one, which then hands the resource over. " + otherwise
	}
	return Permit{Record: at.Record, Release: true, Hold: outcome.Holdf(v1alpha1.ReasonOwnedByAnother,
		"%s is managed by %s %s, so %s. %s", at.Name, o.Kind, owner.NamespacedName, changesNothing, advice)}
}

// safeInShell matches what can stand in a command as it is. Anyone who may tag a resource
// chooses the tag's value.
var safeInShell = regexp.MustCompile(`^[\w.-]{1,64}$`)

func (o Object) takeOverAdvice(tag string) string {
	advice := "To take it over, stop the other manager"
	if !o.MayUpdate {
		advice += ", allow Update in managementPolicies"
	}
	if !safeInShell.MatchString(tag) {
		return fmt.Sprintf("%s and set the %s annotation to the value of that tag", advice, v1alpha1.AnnotationKeyTakeOverFrom)
	}
	return fmt.Sprintf("%s and run: kubectl annotate %s %s -n %s --overwrite %s=%s", advice, o.KubectlName, o.Name, o.Namespace, v1alpha1.AnnotationKeyTakeOverFrom, tag)
}
