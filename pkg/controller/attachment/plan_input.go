package attachment

import (
	"cmp"
	"slices"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// desired is the spec, with all that it points to.
type desired struct {
	*parameters

	gateway, vpc, subnets    reference.Result
	association, propagation reference.Result

	// ownTags are the tags for the object's own account, and ownerTags are those for the gateway's owner.
	// Both include their config's default tags.
	ownTags, ownerTags map[string]string

	// mayUpdate is what the management policies allow.
	mayUpdate bool

	// account is the account of the object's own config, and uid is the object's UID.
	account, uid string

	retryToken string
}

// observed is the attachment in AWS, whose ID is empty if there is none.
type observed struct {
	*observation

	// candidates describe at least the selected subnets that exist and are not attached.
	candidates []subnet

	// routes is nil while the spec leaves the route tables alone, or nothing is known of them.
	routes *routes

	// These are set only if there is no attachment. previous is the last one, and others are the VPC's
	// other attachments.
	previous previous
	others   []observation
}

// previous is an attachment that is deleted, failed or rejected.
type previous struct{ id, state string }

func (o *observed) attached(subnet string) bool { return slices.Contains(o.SubnetIDs, subnet) }

// vpcOf returns the VPC that the subnets must be in. For an existing attachment that is its own VPC,
// whatever the spec says.
func vpcOf(want *desired, have *observed) string { return cmp.Or(have.VPCID, want.vpc.Value()) }

// memory is what plan must know of the past.
type memory struct {
	Guard     guard     `json:"guard,omitzero"`
	Rejection rejection `json:"rejection,omitzero"`

	Association associationMemory `json:"association,omitzero"`
	Propagation propagationMemory `json:"propagation,omitzero"`
	Move        move              `json:"move,omitzero"`

	// Isolated means that the spec has kept the attachment out of the default propagation table since
	// its creation, so that no traffic can depend on that propagation.
	Isolated bool `json:"isolated,omitempty"`

	// OwnerTags are the keys that the provider manages among the tags of the gateway's owner.
	OwnerTags tags.Owned `json:"ownerTags,omitzero"`
}

// heritage keeps what the provider may remove again: the propagations and the tags that it has set.
func (m memory) heritage() memory {
	return memory{Propagation: propagationMemory{Enabled: m.Propagation.Enabled}, OwnerTags: m.OwnerTags}
}

// A rejection is remembered because AWS forgets it within hours.
type rejection struct {
	ID string `json:"id"`
	// Spec is a digest of the spec and the retry token at the time.
	Spec string `json:"spec"`
}

// dead reports whether a state is one in which the attachment is gone, though AWS still lists it.
func dead(state string) bool {
	return state == stateDeleted || state == stateFailed || state == stateRejected
}

// ending reports whether a state leads to one that is dead.
func ending(state string) bool {
	return state == stateDeleting || state == stateFailing || state == stateRejecting
}

func carriesTraffic(state string) bool {
	return state == stateAvailable || state == stateModifying || state == stateRollingBack
}

// busy reports whether a state ends by itself. Until then, AWS refuses a deletion.
func busy(state string) bool { return state != stateAvailable && state != statePendingAcceptance }
