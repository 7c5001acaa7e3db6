package v1alpha1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

const (
	// TypeRenewed says whether the latest renewal request has been served.
	TypeRenewed xpv2.ConditionType = "Renewed"

	// TypeAutoRenewable says whether AWS will renew the certificate by itself.
	TypeAutoRenewable xpv2.ConditionType = "AutoRenewable"
)

// Reasons for which Ready is False.
const (
	ReasonPendingValidation xpv2.ConditionReason = "PendingValidation"
	ReasonIssuanceFailed    xpv2.ConditionReason = "IssuanceFailed"
	ReasonExpired           xpv2.ConditionReason = "Expired"
	ReasonRevoked           xpv2.ConditionReason = "Revoked"
)

// Reasons for which Synced is False.
const (
	ReasonInUse          xpv2.ConditionReason = "InUse"
	ReasonImportUnusable xpv2.ConditionReason = "ImportUnusable"
	ReasonExportBlocked  xpv2.ConditionReason = "ExportBlocked"

	ReasonDNSValidationBlocked xpv2.ConditionReason = "DNSValidationBlocked"
	ReasonReplacementFailed    xpv2.ConditionReason = "ReplacementFailed"
)

// Reasons of Renewed. It is True only for ReasonRenewed.
const (
	ReasonRenewed            xpv2.ConditionReason = "Renewed"
	ReasonNotRequested       xpv2.ConditionReason = "NotRequested"
	ReasonNotSupported       xpv2.ConditionReason = "NotSupported"
	ReasonNotExported        xpv2.ConditionReason = "NotExported"
	ReasonWaitingForIssuance xpv2.ConditionReason = "WaitingForIssuance"
	ReasonRateLimited        xpv2.ConditionReason = "RateLimited"
	ReasonRequested          xpv2.ConditionReason = "Requested"
	ReasonInProgress         xpv2.ConditionReason = "InProgress"
	ReasonActionRequired     xpv2.ConditionReason = "ActionRequired"
)

// Reasons of AutoRenewable, beside ReasonActionRequired, ReasonWaitingForIssuance
// and those of Ready. It is True only for ReasonEligible.
const (
	ReasonEligible        xpv2.ConditionReason = "Eligible"
	ReasonNotEligible     xpv2.ConditionReason = "NotEligible"
	ReasonImported        xpv2.ConditionReason = "Imported"
	ReasonEmailValidation xpv2.ConditionReason = "EmailValidation"
)

// Reasons of warnings.
const (
	ReasonExpiresSoon         xpv2.ConditionReason = "ExpiresSoon"
	ReasonValidationMigration xpv2.ConditionReason = "ValidationMigration"
	ReasonReplacing           xpv2.ConditionReason = "Replacing"
	ReasonPredecessorRemains  xpv2.ConditionReason = "PredecessorRemains"
	ReasonNamesKept           xpv2.ConditionReason = "NamesKept"
)
