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

// ReasonComparedAsText warns that the configuration cannot be compared by meaning.
const ReasonComparedAsText xpv2.ConditionReason = "ComparedAsText"
