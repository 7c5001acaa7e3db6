package v1alpha1

import xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

// TypeReferencesResolved says whether every reference and selector has a result
// that can be used.
const TypeReferencesResolved xpv2.ConditionType = "ReferencesResolved"

// The conditions that kstatus reads. Each is absent unless it is True.
const (
	// TypeReconciling means that the resource is on its way, with no person needed.
	TypeReconciling xpv2.ConditionType = "Reconciling"
	// TypeStalled means that it gets no further without one.
	TypeStalled xpv2.ConditionType = "Stalled"
)

// ReasonProgressing is the reason of Reconciling while AWS is at work. Otherwise both
// conditions have that of Synced or of Ready.
const ReasonProgressing xpv2.ConditionReason = "Progressing"

// Reasons of ReferencesResolved. Those for which it is False are also reasons
// of Synced.
const (
	ReasonResolved           xpv2.ConditionReason = "Resolved"
	ReasonNoMatch            xpv2.ConditionReason = "NoMatch"
	ReasonTargetNotReady     xpv2.ConditionReason = "TargetNotReady"
	ReasonAmbiguousMatch     xpv2.ConditionReason = "AmbiguousMatch"
	ReasonReferenceForbidden xpv2.ConditionReason = "ReferenceForbidden"
	ReasonReferenceFailed    xpv2.ConditionReason = "ReferenceFailed"
)

// Reasons for which Synced is False, on every kind. The first is also why a config is
// not Ready.
const (
	ReasonConfigUnusable   xpv2.ConditionReason = "ConfigUnusable"
	ReasonAWSRefused       xpv2.ConditionReason = "AWSRefused"
	ReasonAWSUnavailable   xpv2.ConditionReason = "AWSUnavailable"
	ReasonInvalidSpec      xpv2.ConditionReason = "InvalidSpec"
	ReasonInvalidMemory    xpv2.ConditionReason = "InvalidMemory"
	ReasonImmutableField   xpv2.ConditionReason = "ImmutableField"
	ReasonNotFound         xpv2.ConditionReason = "NotFound"
	ReasonOwnedByAnother   xpv2.ConditionReason = "OwnedByAnother"
	ReasonManagedElsewhere xpv2.ConditionReason = "ManagedElsewhere"
	ReasonNotConverging    xpv2.ConditionReason = "NotConverging"
	ReasonContested        xpv2.ConditionReason = "Contested"

	ReasonAccountMismatch      xpv2.ConditionReason = "AccountMismatch"
	ReasonWaitingForDependency xpv2.ConditionReason = "WaitingForDependency"
)

// Reasons of warnings, on every kind.
const (
	ReasonSourcesDisagree   xpv2.ConditionReason = "SourcesDisagree"
	ReasonStaleExternalName xpv2.ConditionReason = "StaleExternalName"
	ReasonAccountUnchecked  xpv2.ConditionReason = "AccountUnchecked"
	ReasonNoLongerManaged   xpv2.ConditionReason = "NoLongerManaged"
)
