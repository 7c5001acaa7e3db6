package identity

import (
	"fmt"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// A Name is what an external name says of a resource. Its zero value names none.
type Name struct {
	// ID is the name as status.atProvider.id spells it. It is empty if the name is too incomplete to
	// ask AWS about.
	ID string

	// Malformed says why no resource has the name, as the rest of a sentence: "is not an ARN".
	Malformed string

	// Account is set if the name gives one.
	Account string

	// Namesakes means that each account can have a resource with this ID.
	Namesakes bool

	// Redundant means that the name adds nothing to the spec, and so is no import.
	Redundant bool

	// Mismatch is set if the name is not that of the resource which the spec describes. Unchecked means
	// that this only cannot be told yet, because a reference has not resolved.
	Mismatch  *outcome.Hold
	Unchecked bool
}

// Mismatchf returns the Mismatch of a name, given the rest of a sentence about it.
func Mismatchf(reason xpv2.ConditionReason, name, format string, args ...any) *outcome.Hold {
	return outcome.Holdf(reason, "the external name %.300q %s, so nothing is changed; correct the %s annotation or the spec",
		name, fmt.Sprintf(format, args...), meta.AnnotationKeyExternalName)
}

// InOtherRegion returns the Name of an ARN that is not in the spec's region.
func InOtherRegion(arn, region, specRegion string) Name {
	return Name{Mismatch: Mismatchf(v1alpha1.ReasonNotFound, arn, "is in %.32q, not in %s", region, specRegion)}
}

// A NamesakeError is returned by a read that has found a resource of the right name in an unexpected
// account. A caller can find only its own account's resource, so this tells which account the
// credentials belong to.
type NamesakeError struct{ Account string }

func (e NamesakeError) Error() string { return "the resource belongs to account " + e.Account }
