package addon

import (
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
)

// These digests are stored in objects, so their inputs must never change.

// requestDigest includes the conflict mode, because changing that is how users fix most failures.
func requestDigest(want *desired, version string, mode types.ResolveConflicts) string {
	return digest.Of(version, want.document.Digest(), want.roleOr("unmanaged"),
		want.associations() != nil, sortedAssociations(want.associations()), mode, want.retryToken)
}

func valuesDigest(have *observed) string {
	return digest.Of(have.AddonVersion, have.ConfigurationValues, have.ServiceAccountRoleARN, have.PodIdentityAssociation)
}

func createDigest(n name, next attempt) string { return digest.Of(n.String(), next) }

// attemptDigest differs for each attempt at a request, so that package retry does not delay it. The
// plan spaces those attempts out itself.
func attemptDigest(next attempt) string {
	next.VersionLeftOut = false
	return digest.Of(next)
}

// updateDigest distinguishes the update that restores a version from the update that changed it by
// accident.
func updateDigest(d *decision) string {
	if d.memory.VersionMoves {
		return digest.Of(d.next, d.memory.VersionMoves)
	}
	return attemptDigest(d.next)
}

func deleteDigest(arn string, preserve bool) string { return digest.Of(arn, preserve) }
