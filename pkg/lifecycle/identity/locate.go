package identity

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// flickerWindow is how long after its creation AWS may still deny a resource
// that it has shown once.
const flickerWindow = 10 * time.Second

// A Lookup reads AWS.
type Lookup struct {
	// Parse reads an external name, which is not empty.
	Parse func(ctx context.Context, name string) Name

	// Read reads a resource. Given an Account, it may return a NamesakeError.
	Read func(ctx context.Context, name Name) (Resource, error)

	// Inspect reads a resource and compares it with the spec, without showing it in status.
	Inspect func(ctx context.Context, name Name) (Resource, Comparison, error)

	// Find returns the external name of a resource that should be the object's, or "".
	Find func(ctx context.Context, s Search) (string, error)

	// Account asks STS once more who the caller is, and returns "" without an answer.
	Account func(ctx context.Context) string

	// Peers returns the other objects of the kind that have a key. Only a survey asks.
	Peers func(ctx context.Context, key Key) ([]Peer, error)

	// Visibility is how long AWS may take to show a resource that it has created.
	Visibility time.Duration
}

// Locate finds an object's resource: by its external name, by memory, or else by a search.
func Locate(ctx context.Context, aws Lookup, o Object, r Record, now time.Time) (Location, error) {
	if o.ExternalName == "" && !r.KeepsName() && !o.Deleting {
		// The object has no external name, and knows another object's resource only because its spec led
		// there. It forgets that resource when the spec no longer does.
		name, err := aws.Find(ctx, r.searchFor(nil, string(r.UID)))
		if err != nil {
			return Location{}, err
		}
		if name != r.Name {
			r, o.ObservedID = r.unbound(), ""
		}
	}

	l := locator{Object: o, aws: aws, record: r, now: now}
	if o.ExternalName != "" {
		l.given = aws.Parse(ctx, o.ExternalName)
	}
	if r.Name != "" {
		l.remembered = aws.Parse(ctx, r.Name)
	} else if o.ObservedID != "" && (o.ExternalName == "" || l.given.ID == o.ObservedID) {
		// Memory is missing, but status still says which resource the object has.
		if shown := aws.Parse(ctx, o.ObservedID); shown.Mismatch == nil {
			l.remembered = shown
		}
	}

	at, err := l.locate(ctx)
	if l.Account == "" {
		if namesake, ok := errors.AsType[NamesakeError](err); ok {
			l.Account = namesake.Account
		} else if err == nil && l.missesItsResource(at) {
			// STS did not answer earlier, and may do so now.
			l.Account = aws.Account(ctx)
		}
		if l.Account != "" {
			at, err = l.locate(ctx)
		}
	}
	if err == nil && l.missesItsResource(at) && !l.isSameAccount() {
		return at, outcome.Holdf(v1alpha1.ReasonAWSUnavailable,
			"AWS does not find the resource, and STS has not confirmed that the credentials are those of its account, so nothing is changed; "+
				`let the provider reach STS with the original credentials. If the resource is really gone, remove the %s annotation and set %s to {"v":1}; or, %s`,
			meta.AnnotationKeyExternalName, v1alpha1.AnnotationKeyMemory, letGo)
	}
	return at, err
}

type locator struct {
	Object

	aws               Lookup
	record            Record
	given, remembered Name
	now               time.Time
}

// missesItsResource reports whether AWS does not find a resource that the object had, or may
// have created. Another account would not find it either.
func (l locator) missesItsResource(at Location) bool {
	if at.Presence != Missing || at.Awaited || at.BoundElsewhere != "" || l.DeleteAccepted || l.Deleting && !l.record.HasOwn() {
		return false
	}
	return l.remembered.ID != "" || l.record.PendingCreate != nil
}

// isSameAccount reports whether the caller is known to be in the account of the object's
// resource, given that locate has not found it to be in another.
func (l locator) isSameAccount() bool {
	if l.boundAccount() != "" {
		return l.Account != ""
	}
	// Nobody has ever named the account, so only the credentials can be compared.
	sameCredentials := l.record.Credentials == "" || l.record.Credentials == l.Credentials
	return sameCredentials && (l.Account != "" || l.remembered.ID == "")
}

// boundAccount returns the account of the object's resource. Memory has none if STS has never
// answered, and the resource's ARN then gives it.
func (l locator) boundAccount() string {
	if l.remembered.ID == "" {
		return l.record.Account
	}
	return cmp.Or(l.record.Account, l.remembered.Account, l.ObservedAccount)
}

func (l locator) locate(ctx context.Context) (at Location, err error) {
	if bound := l.boundAccount(); bound != "" && l.Account != "" {
		if bound != l.Account {
			return l.fromAnotherAccount(ctx)
		}
		l.record = l.record.BoundTo(bound, l.Region)
	}
	// An external name that only repeats the spec does not name another resource, even while a
	// reference keeps it from being completed.
	namesAnother := l.ExternalName != "" && (l.given.ID != l.remembered.ID || l.given.ID == "" && !l.given.Redundant)
	replaced := namesAnother && slices.ContainsFunc(l.record.Replaced, func(old string) bool { return old == l.ExternalName || old == l.given.ID })
	// The external name may lead back to a resource that had vanished and is there again, but never to
	// a successor or a predecessor.
	relative := l.record.HasOwn() && (namesAnother && l.record.Has(l.given.ID) || replaced && l.record.Successors > 0)
	mismatch := l.mismatch()
	if namesAnother && !relative {
		if at, err = l.readGiven(ctx); err != nil || at.Presence == Live {
			return at, err
		}
		mismatch = cmp.Or(mismatch, at.Mismatch)
	}
	if at, err = l.read(ctx, l.remembered); err != nil {
		return at, err
	}

	switch {
	case replaced || relative:
		at.Replaced = true
	case namesAnother || l.namesAnotherAccount():
		at.Mismatch = mismatch
		at.Unknown = at.Mismatch == nil && (!l.given.Redundant || at.Presence == Live)
	}
	if at.Presence != Live {
		return l.search(ctx, at)
	}
	if m := l.remembered.Mismatch; m != nil && !l.remembered.Unchecked && at.Mismatch == nil {
		at.Mismatch = outcome.Holdf(m.Reason, `%s. To have the provider forget that resource and leave it as it is, also set the %s annotation to {"v":1}`, m.Message, v1alpha1.AnnotationKeyMemory)
	}
	return at, nil
}

// readGiven reads the resource that the external name leads to, unless that name contradicts the spec.
// An object that only observes is shown the resource all the same, so that the user sees what differs,
// but is not bound to it.
func (l locator) readGiven(ctx context.Context) (Location, error) {
	mismatch := l.mismatch()
	if mismatch == nil {
		return l.moveToGiven(ctx)
	}
	if !l.DryRun || l.Deleting || l.remembered.ID != "" || l.namesAnotherAccount() {
		return Location{}, nil
	}
	at, err := l.read(ctx, l.given)
	at.Mismatch, at.Record, at.NewlyBound = mismatch, l.record, false
	return at, err
}

// moveToGiven reads the resource of the external name. An object that has a resource of its
// own leaves that only for one that the spec describes and that it may control. Otherwise it
// gets a Mismatch.
func (l locator) moveToGiven(ctx context.Context) (Location, error) {
	if l.given.ID != "" && l.record.Name != "" && l.record.HasOwn() {
		given, comparison, err := l.aws.Inspect(ctx, l.given)
		if err != nil || given.Presence != Live {
			return Location{}, err
		}
		hold := comparison.Hold(l.ExternalName)
		if tag := given.OwnerTag(); hold == nil && l.MayUpdate && !slices.Contains([]string{"", string(l.record.UID), l.TakeOverFrom}, tag) {
			hold = outcome.Holdf(v1alpha1.ReasonOwnedByAnother,
				"the external name %.300q is that of another object's resource, so nothing is changed; correct the %s annotation, or, if that object is not in this cluster, set the %s annotation to its UID, %.64q",
				l.ExternalName, meta.AnnotationKeyExternalName, v1alpha1.AnnotationKeyTakeOverFrom, tag)
		}
		if hold != nil {
			hold.Message += ". The object still has " + l.record.Name
			return Location{Mismatch: hold}, nil //nolint:nilerr // A mismatch is a finding.
		}
	}
	return l.read(ctx, l.given)
}

func (l locator) namesAnotherAccount() bool {
	return l.given.Account != "" && l.Account != "" && l.given.Account != l.Account
}

func (l locator) mismatch() *outcome.Hold {
	if l.namesAnotherAccount() {
		return Mismatchf(v1alpha1.ReasonAccountMismatch, l.ExternalName, "is in account %.32s, and the credentials are those of account %s", l.given.Account, l.Account)
	}
	return l.given.Mismatch
}

// fromAnotherAccount handles credentials of another account than the bound resource's. The object
// moves only to a resource that these credentials can read, under a name that cannot also mean the old
// resource.
func (l locator) fromAnotherAccount(ctx context.Context) (Location, error) {
	elsewhere := l.nowhere()
	elsewhere.BoundElsewhere = l.boundAccount()

	moved := l.given.Account == l.Account || l.given.ID != "" && l.given.ID != l.remembered.ID && !l.given.Namesakes
	switch {
	case moved && l.mismatch() == nil:
		// The resource and its relatives in the old account are left as they are.
		l.remembered, l.record.PendingCreate, l.record.Relatives = Name{}, nil, Relatives{}
		if at, err := l.moveToGiven(ctx); err != nil || at.Presence == Live {
			return at, err
		}
	case l.record.Account == "" && l.remembered.Account == "" && !l.remembered.Namesakes:
		// The account in the ARN need not be the caller's, because a gateway's owner also sees the
		// attachments of other accounts.
		at, err := l.read(ctx, l.remembered)
		if err != nil {
			return at, err
		}
		if at.Presence != Missing {
			l.record.Account = l.Account
			return l.locate(ctx)
		}
	}
	return elsewhere, nil
}

// search looks for a resource that has no name yet.
func (l locator) search(ctx context.Context, at Location) (Location, error) {
	pending := l.record.PendingCreate
	if at.Presence == Missing && l.record.Name != "" && l.mayBeHidden() {
		at.Awaited = true
		return at, nil
	}
	// An object that is being deleted, or has a wrong external name, searches only for the resource of
	// a create whose answer was lost.
	if pending == nil && (l.Deleting || at.Unknown || at.Mismatch != nil) {
		return at, nil //nolint:nilerr // A mismatch is a finding.
	}

	name, err := l.aws.Find(ctx, l.record.searchFor(pending, string(l.record.UID)))
	if err != nil {
		return at, err
	}
	if name != "" && name != at.Name {
		found, err := l.read(ctx, l.aws.Parse(ctx, name))
		if err != nil || found.Presence == Live {
			return found, err
		}
		// The search has listed the resource, but it cannot be read yet.
		at.Awaited = found.Presence == Missing && pending != nil
	}
	if pending != nil && l.now.Sub(pending.At) >= l.aws.Visibility {
		at.Record, at.Awaited = at.Record.NotCreated(), false
	}
	return at, nil
}

func (l locator) nowhere() Location {
	return Location{Given: l.given, Account: l.Account, Record: l.record, ExternalName: l.ExternalName}
}

// read reads a resource, and binds the object to it if it is there.
func (l locator) read(ctx context.Context, name Name) (at Location, err error) {
	at, r := l.nowhere(), l.record
	if at.Name = name.ID; name.ID == "" {
		return at, nil
	}
	name.Account = cmp.Or(l.Account, l.given.Account, l.boundAccount())
	if at.Resource, err = l.aws.Read(ctx, name); err != nil || at.Presence != Live {
		return at, err
	}

	known := r.Name != "" && name.ID == l.remembered.ID
	switch ours := at.OwnerTag() == string(r.UID); {
	case ours && r.PendingCreate != nil:
		at.Record, known = r.Created(name.ID, r.PendingCreate.At), false
	case !ours && !known && l.Deleting:
		// An object that is being deleted adopts nothing.
		at.Resource = Resource{}
		return at, nil
	case !known:
		at.Record, at.NewlyBound = r.unbound(), true
		at.Record.Match = NeverMatched
		if r.HasOwn() {
			at.Left = r.Name
		}
	}
	// If the user's external name already means this resource, it keeps its spelling. Otherwise a
	// Composition would keep changing it back.
	if l.ExternalName == "" || !known && name.ID != l.given.ID && !l.given.Redundant {
		at.ExternalName = name.ID
	}
	at.Record.Name, at.Record.PendingCreate = name.ID, nil
	at.Record = at.Record.BoundTo(l.Account, l.Region)
	return at, nil
}

// mayBeHidden reports whether a resource is so new that "not found" proves nothing.
func (l locator) mayBeHidden() bool {
	age := l.now.Sub(l.record.CreatedAt)
	if l.ObservedID == "" {
		return age < l.aws.Visibility
	}
	return age < flickerWindow && !l.DeleteAccepted
}
