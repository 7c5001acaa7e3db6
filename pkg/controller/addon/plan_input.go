package addon

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// desired is the spec, with all that it points to.
type desired struct {
	*eksv1alpha1.AddonParameters

	cluster, role reference.Result
	// podRoles are the roles of the pod identity associations, by service account.
	podRoles map[string]reference.Result

	// document is nil while the configuration is unset, or refused for badDocument.
	document    *document.Document
	badDocument error

	// versions may be unknown, unless the version follows the cluster.
	versions compatibleVersions

	retryToken string
}

// roleOr returns the role to have, given the one that there is. An unset or
// unresolved field keeps it, and "" removes it once the associations can take its place.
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

// associations returns the associations to have, each with an ARN alone, or nil to keep
// those that there are. EKS replaces the whole list, so it waits for all of its roles.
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

// observed is the add-on in AWS.
type observed struct {
	*eksv1alpha1.AddonObservation

	// created means that the provider created an add-on of this name, and tagged that
	// this one carries the object's UID.
	created, tagged bool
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

	// FirstRequest is the request that created the add-on. It becomes an Attempt only if that
	// fails, so that success needs no write.
	FirstRequest string `json:"firstRequest,omitempty"`

	// Attempt is the last update or further create, until AWS has been seen to match it.
	Attempt attempt `json:"attempt,omitzero"`

	// Update is the last update that the provider started.
	Update *eksv1alpha1.AddonUpdate `json:"update,omitempty"`

	// VersionMoves means that an update without a version was seen to change it.
	// Restore is the version from before that, until the add-on is back on it.
	VersionMoves bool   `json:"versionMoves,omitempty"`
	Restore      string `json:"restore,omitempty"`

	// Marketplace means that the add-on has been planned for as a Marketplace add-on. Stay
	// is a digest of the circumstances in which it keeps the version from before that.
	Marketplace bool   `json:"marketplace,omitempty"`
	Stay        string `json:"stay,omitempty"`
}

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
