package identity

import (
	"cmp"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// Presence is whether a resource exists.
type Presence int

const (
	// Missing means that AWS does not know the resource, or does not yet.
	Missing Presence = iota
	// Dead means that AWS still lists a resource that has ended.
	Dead
	// Live means that the resource exists.
	Live
)

// A Resource is what a read of AWS tells of every kind.
type Resource struct {
	Presence Presence
	Tags     map[string]string

	// ARN is how the status of other objects names the resource.
	ARN string

	// OwnerAccount is set by a kind whose resources other accounts can see, without their tags.
	OwnerAccount string

	// ManagedBy names the AWS service that manages the resource, if one does.
	ManagedBy string

	// Ready is set by a read that failed after AWS had described the resource.
	Ready xpv2.Condition
}

// An Object is what matters here of a managed resource.
type Object struct {
	types.NamespacedName

	// Kind and KubectlName name the kind in messages and in commands.
	Kind, KubectlName string

	Region string
	Config xpv2.ProviderConfigReference

	// Account is the caller's, or "" while STS has not told. Credentials is a digest of the caller's.
	Account, Credentials string

	// ExternalName and TakeOverFrom are the annotations.
	ExternalName, TakeOverFrom string

	// ObservedID and ObservedAccount are those of the resource that status last showed.
	ObservedID, ObservedAccount string

	// Owned are the ARNs of the resources that status last showed as the object's own.
	// Unlike memory, a user cannot write them.
	Owned []string

	// RetryToken changes when the user asks for a reconcile.
	RetryToken string

	// MayUpdate and MayDelete are what the policies allow. DryRun means that they allow no write.
	MayUpdate, MayDelete, DryRun bool

	// JustTagged means that AWS accepted the object's tag so recently that a read may not show it.
	JustTagged bool

	// DeleteAccepted means that the object is Deleting, and AWS has accepted the delete call.
	Deleting, DeleteAccepted bool
}

// A Location is where an object's resource is, or where it is not.
type Location struct {
	// Resource is the one with the given name if that exists, or else the remembered one.
	Resource

	// Name is its ID.
	Name string

	// Given is what the object's external name says.
	Given Name

	// Account is the caller's, as far as it is known.
	Account string

	// BoundElsewhere is the object's account, if that is not the caller's. Nothing is
	// then known of the resource.
	BoundElsewhere string

	// Mismatch is set if the name is not that of the resource which the spec describes.
	Mismatch *outcome.Hold

	// Unmatched says why the bound resource is not known to be the one that the spec describes.
	Unmatched *outcome.Hold

	// Unknown means that the user gave a name which AWS does not know, and Replaced that it
	// is that of a resource which has been replaced, or of a relative.
	Unknown, Replaced bool

	// NewlyBound means that others made the resource, and that the object has not seen it
	// before. Left is the resource that the object owned until now, if there was one.
	NewlyBound bool
	Left       string

	// Awaited means that the resource was created, and AWS does not show it yet.
	Awaited bool

	// Record and ExternalName are what the object is to keep from here on.
	Record       Record
	ExternalName string
}

// OwnerTag returns the UID in the resource's tag, or "".
func (r Resource) OwnerTag() string { return r.Tags[v1alpha1.TagKeyUID] }

// HasOwnTag reports whether the resource's tag names the object.
func (l Location) HasOwnTag() bool { return l.OwnerTag() == string(l.Record.UID) }

// IsBound reports whether the resource exists, and is the one in memory. A dry run can
// show a resource that it is not bound to.
func (l Location) IsBound() bool { return l.Presence == Live && l.Name == l.Record.Name }

// InOtherAccount reports whether the caller sees the resource from another account than
// its own, as a gateway's owner sees an attachment. The tags are then not the owner's.
func (l Location) InOtherAccount() bool {
	caller := cmp.Or(l.Account, l.Record.Account)
	return l.OwnerAccount != "" && caller != "" && l.OwnerAccount != caller
}

// Misnamed reports whether the external name is wrong, and not just at odds with the spec:
// it is not that of the resource which was read.
func (l Location) Misnamed() bool {
	otherAccount := l.Mismatch != nil && l.Mismatch.Reason == v1alpha1.ReasonAccountMismatch
	return l.Unknown || otherAccount || l.Mismatch != nil && l.ExternalName != "" && l.Given.ID != l.Name
}
