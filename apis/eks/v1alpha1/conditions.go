package v1alpha1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// Reasons for which Ready is False. The failures are reasons of Synced too.
const (
	ReasonDegraded     xpv2.ConditionReason = "Degraded"
	ReasonCreateFailed xpv2.ConditionReason = "CreateFailed"
	ReasonUpdateFailed xpv2.ConditionReason = "UpdateFailed"
	ReasonDeleteFailed xpv2.ConditionReason = "DeleteFailed"
)

// Reasons for which Synced is False.
const (
	ReasonInvalidConfiguration xpv2.ConditionReason = "InvalidConfiguration"
	ReasonVersionUnavailable   xpv2.ConditionReason = "VersionUnavailable"
)

// Reasons of warnings.
const (
	// ReasonComparedAsText warns that the configuration cannot be compared by meaning.
	ReasonComparedAsText xpv2.ConditionReason = "ComparedAsText"
	// ReasonSchemaViolation warns that the configuration does not fit the add-on's schema.
	ReasonSchemaViolation xpv2.ConditionReason = "SchemaViolation"
	// ReasonVersionIncompatible warns that AWS does not offer the installed or the pinned
	// version for the cluster.
	ReasonVersionIncompatible xpv2.ConditionReason = "VersionIncompatible"
	// ReasonVersionAhead warns that default or latest is not followed, as that would be a downgrade.
	ReasonVersionAhead xpv2.ConditionReason = "VersionAhead"
	// ReasonNoCanary warns that an upgrade waits for canaries, and rollout.after matches none.
	ReasonNoCanary xpv2.ConditionReason = "NoCanary"

	// ReasonStepsSkipped warns that an add-on which should move one minor version at a time is sent
	// further, because the versions in between are unknown or not offered.
	ReasonStepsSkipped xpv2.ConditionReason = "StepsSkipped"
	// ReasonFollowsDefault warns that a Marketplace add-on follows AWS's default, whatever
	// the numbers of its versions say.
	ReasonFollowsDefault xpv2.ConditionReason = "FollowsDefault"
)
