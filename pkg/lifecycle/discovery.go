package lifecycle

import (
	"context"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
)

// A Discoverer lists a kind's resources in a session's region, for `provider import`.
type Discoverer func(context.Context, *awsclient.Session) ([]Listed, error)

// A Listed is an entry of a listing: one resource, or a cluster with its add-ons.
type Listed struct {
	// Cluster is set for a cluster.
	Cluster string

	// Read returns the entry's resources. It leaves out one that has vanished since the listing.
	Read func(context.Context) ([]Discovered, error)
}

// A Discovered is a resource that exists in AWS.
type Discovered struct {
	ExternalName string
	// Title is what people know the resource by, such as its domain.
	Title string
	Tags  map[string]string

	// Object has a spec.forProvider that AWS satisfies already, without tags. It is nil if the resource
	// is left out.
	Object v1alpha1.Managed

	// Notes say why the resource is left out, or what its spec lacks.
	Notes []string
}

// LeftOut returns the resource without an object, and with a note that gives the reason.
func (d Discovered) LeftOut(reason string) Discovered {
	d.Object, d.Notes = nil, []string{"it is left out, as " + reason}
	return d
}

// UnlessDefault returns a value for a spec, which leaves out what AWS does anyway.
func UnlessDefault[T comparable](value, standard T) (unset T) {
	if value == standard {
		return unset
	}
	return value
}
