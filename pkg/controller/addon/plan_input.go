package addon

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/schema"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// desired is the spec, with all that it points to.
type desired struct {
	*eksv1alpha1.AddonParameters

	cluster, role reference.Result
	// podRoles are the roles of the pod identity associations, by service account.
	podRoles map[string]reference.Result

	// document is nil if the configuration is unset, or is invalid. badDocument then says what is wrong
	// with it.
	document    *document.Document
	badDocument error

	// versions may be unknown, unless the version follows the cluster.
	versions compatibleVersions
	// schemas has an entry for each of schemaVersions. It is nil if AWS gave no usable schema.
	schemas map[string]*schema.Schema

	rollout rollout

	retryToken string
	// observeOnly means that the management policies allow no update.
	observeOnly bool
}

// roleOr returns the service account role that the add-on should have, given its current one. If the
// field is unset or unresolved, the current role stays. If it is "", the role is removed once the pod
// identity associations can take its place.
func (w *desired) roleOr(current string) string {
	if w.role.Source == reference.Unset && w.ServiceAccountRoleARN != nil && !w.awaitsPodRole() {
		return ""
	}
	return cmp.Or(w.role.Value(), current)
}

func (w *desired) awaitsPodRole() bool {
	return slices.ContainsFunc(w.PodIdentityAssociation, func(a eksv1alpha1.PodIdentityAssociation) bool {
		return w.podRoles[a.ServiceAccount].Problem != nil
	})
}

// associations returns the pod identity associations that the add-on should have, with their roles
// resolved. It returns nil to keep the current ones. EKS replaces the whole list, so it does that
// until every role has resolved.
func (w *desired) associations() []eksv1alpha1.PodIdentityAssociation {
	if w.PodIdentityAssociation == nil || w.awaitsPodRole() {
		return nil
	}
	list := make([]eksv1alpha1.PodIdentityAssociation, len(w.PodIdentityAssociation))
	for i, a := range w.PodIdentityAssociation {
		role := cmp.Or(v1alpha1.RoleARN(w.podRoles[a.ServiceAccount].Value()), a.RoleARN)
		list[i] = eksv1alpha1.PodIdentityAssociation{ServiceAccount: a.ServiceAccount, RoleARN: role}
	}
	return list
}

// pinLacking reports whether the spec names a version that is known not to be offered.
func (w *desired) pinLacking() bool {
	return !follows(w.AddonVersion) && w.versions.lacks(w.AddonVersion)
}

// awaitsCluster reports whether the pinned version is not offered, and may be once the cluster has been
// upgraded. One commit often changes both, and the edit of the add-on can be the first to arrive.
func (w *desired) awaitsCluster() bool {
	after := w.versions.afterUpgrade
	return w.pinLacking() && (w.versions.updating || after != nil && !after.lacks(w.AddonVersion))
}

// observed is the add-on in AWS.
type observed struct {
	*eksv1alpha1.AddonObservation

	// created means that the provider created an add-on of this name. tagged means that this add-on has
	// the object's UID in its tag.
	created, tagged bool

	// updateRefused means that AWS has refused the last update for the spec as it is now.
	updateRefused bool
}

func (o *observed) is(statuses ...types.AddonStatus) bool {
	return slices.Contains(statuses, types.AddonStatus(o.Status))
}

// memory is what plan must know of the past.
type memory struct {
	// ARN differs for each creation of an add-on.
	ARN     string `json:"arn,omitempty"`
	Adopted bool   `json:"adopted,omitempty"`

	// Software is empty unless this object brought the add-on's software into the cluster.
	Software software `json:"software,omitempty"`

	// FirstRequest is the digest of the request that created the add-on. It becomes an Attempt only if
	// the create fails, so that a success needs no further save of memory.
	FirstRequest string `json:"firstRequest,omitempty"`

	// Attempt is the last update or repeated create. It is cleared once AWS has been seen to match it.
	Attempt attempt `json:"attempt,omitzero"`

	// Configured is a digest of the last configuration that the spec and AWS both had. While AWS still has
	// it, every key in AWS has come from the spec.
	Configured string `json:"configured,omitempty"`

	// Update is the last update that the provider started.
	Update *eksv1alpha1.AddonUpdate `json:"update,omitempty"`

	// VersionMoves means that EKS was seen to change the version on an update that sent none. Restore
	// is the version from before that update, until the add-on is back on it.
	VersionMoves bool   `json:"versionMoves,omitempty"`
	Restore      string `json:"restore,omitempty"`

	History history `json:"history,omitzero"`
}

// heritage keeps a canary's objections, and where the configuration came from.
func (m memory) heritage() memory { return memory{History: m.History, Configured: m.Configured} }

// software is how far the object has got in installing an add-on's software.
type software string

const (
	installing software = "installing"
	installed  software = "installed"
)

// recognise returns the memory as it applies to the add-on that exists now.
func (m memory) recognise(have *observed) memory {
	switch {
	case m.ARN == "":
		m.Adopted = !have.created
	case m.ARN != have.ARN && !have.tagged:
		m = memory{Adopted: true}
	}
	m.ARN = have.ARN
	switch {
	case m.Adopted || have.is(types.AddonStatusCreateFailed):
		// The usual cause of a failed create is software that was there before.
		m.Software = ""
	case m.Software == installing && have.is(types.AddonStatusActive, types.AddonStatusDegraded):
		m.Software = installed
	}
	if m.Update != nil && have.LastUpdate != nil && have.LastUpdate.ID == m.Update.ID {
		m.Update = have.LastUpdate
	}
	return m
}

func (m memory) updateIs(status types.UpdateStatus) bool {
	return m.Update != nil && m.Update.Status == string(status)
}

func (m memory) updateFailed() bool {
	return m.updateIs(types.UpdateStatusFailed) || m.updateIs(types.UpdateStatusCancelled)
}
