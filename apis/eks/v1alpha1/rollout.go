package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A Rollout says when an add-on may be upgraded.
type Rollout struct {
	// Selects the canaries: other Addons in this namespace with the same addonName. The
	// add-on is upgraded only to a version that a canary has run for the soak time, and
	// that no canary has failed on. If the selector matches nothing, the add-on waits.
	// +optional
	// +kubebuilder:validation:XValidation:rule="size(self.?matchLabels.orValue({})) > 0 || size(self.?matchExpressions.orValue([])) > 0",message="set matchLabels or matchExpressions"
	After *metav1.LabelSelector `json:"after,omitempty"`

	// How long a canary must have been ACTIVE on a version without health issues, such as
	// 24h. It applies only together with after. Default: 1h.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('0s')",message="must be a duration in h, m or s, such as 48h for two days"
	Soak *metav1.Duration `json:"soak,omitempty"`

	// When an upgrade, or a step of one, may begin. An update that has begun may end
	// later, and is retried at any time.
	// +optional
	Window *Window `json:"window,omitempty"`
}

// A Window is a recurring maintenance window.
type Window struct {
	// When the window opens, as a cron schedule of five fields: minute, hour, day of the
	// month, month and day of the week. "0 2 * * 1-4" is 02:00 from Monday to Thursday.
	// +kubebuilder:validation:MaxLength=100
	// +kubebuilder:validation:XValidation:rule="self.matches('^ *([-0-9A-Za-z*?,/]+ +){4}[-0-9A-Za-z*?,/]+ *$')",message="must be a cron schedule of five fields, such as '0 2 * * 1-4'"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^ *([^ ]*[-,])?([6-9][0-9]|[0-9]{3})')",message="the first field is the minute, from 0 to 59"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^ *[^ ]+ +([^ ]*[-,])?(2[4-9]|[3-9][0-9]|[0-9]{3})')",message="the second field is the hour, from 0 to 23"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^ *([^ ]+ +){2}([^ ]*[-,])?(0+[-, /]|3[2-9]|[4-9][0-9]|[0-9]{3})')",message="the third field is the day of the month, from 1 to 31"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^ *([^ ]+ +){3}([^ ]*[-,])?(0+[-, /]|1[3-9]|[2-9][0-9]|[0-9]{3})')",message="the fourth field is the month, from 1 to 12"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^ *([^ ]+ +){4}([^ ]*[-,])?0*([7-9]|[1-9][0-9])')",message="the fifth field is the day of the week, from 0 for Sunday to 6"
	Schedule string `json:"schedule"`

	// How long the window stays open, such as 3h.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self) >= duration('1m')",message="must be a duration of at least 1m, in h, m or s, such as 3h"
	Duration metav1.Duration `json:"duration"`

	// The time zone of the schedule, such as Europe/Berlin. Default: UTC.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Za-z][-+A-Za-z0-9_/]*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0",message="must be the name of a time zone, such as Europe/Berlin"
	TimeZone string `json:"timeZone,omitempty"`
}

// RolloutStatus says what an add-on's upgrade waits for, and what the add-on shows to the
// Addons that have it as a canary.
type RolloutStatus struct {
	// What the upgrade waits for: Canary, Soak, CanaryFailed, Window, Health or
	// ClusterUpdate. It is absent if no upgrade is waiting.
	// +optional
	WaitingFor WaitReason `json:"waitingFor,omitempty"`

	// The wait, in words.
	// +optional
	Message string `json:"message,omitempty"`

	// When the wait ends, if that is known.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`

	// The canaries that the upgrade waits for: at most 10, with those that block it first.
	// +optional
	// +listType=atomic
	Canaries []Canary `json:"canaries,omitempty"`

	// Since when the add-on has been ACTIVE on its version without health issues.
	// +optional
	HealthySince *metav1.Time `json:"healthySince,omitempty"`

	// The versions that the add-on has failed to reach. Each stays in the list until the
	// add-on is healthy on that version or a newer one.
	// +optional
	// +listType=atomic
	FailedToReach []string `json:"failedToReach,omitempty"`

	// The versions that the add-on has moved down from since its last upgrade.
	// +optional
	// +listType=atomic
	MovedDownFrom []string `json:"movedDownFrom,omitempty"`
}

// A WaitReason is what an upgrade waits for.
type WaitReason string

// The values of WaitReason.
const (
	// WaitingForCanary means that no canary runs the version yet.
	WaitingForCanary WaitReason = "Canary"
	// WaitingForSoak means that a canary is healthy on the version, but not for long enough.
	WaitingForSoak WaitReason = "Soak"
	// WaitingForFailedCanary means that a canary is unhealthy on the version, has failed to
	// reach it, or has moved down from it.
	WaitingForFailedCanary WaitReason = "CanaryFailed"
	// WaitingForWindow means that the maintenance window is closed.
	WaitingForWindow WaitReason = "Window"
	// WaitingForHealth means that the add-on is unhealthy, and so takes no step to another minor version.
	WaitingForHealth WaitReason = "Health"
	// WaitingForClusterUpdate means that the cluster is not yet on a Kubernetes version for which
	// AWS offers the pinned version.
	WaitingForClusterUpdate WaitReason = "ClusterUpdate"
)

// A Canary is an Addon that rollout.after selects.
type Canary struct {
	// The name of the Addon object.
	Name string `json:"name"`

	// The version that it runs. It is absent until the add-on exists.
	// +optional
	Version string `json:"version,omitempty"`

	// Unhealthy, FailedToReach or MovedDown if it blocks the upgrade. Paused, NotSynced or
	// NotActive if it cannot clear a version now. Otherwise Healthy.
	State CanaryState `json:"state"`
}

// A CanaryState says what a canary means for an upgrade.
type CanaryState string

// The values of CanaryState.
const (
	CanaryHealthy       CanaryState = "Healthy"
	CanaryUnhealthy     CanaryState = "Unhealthy"
	CanaryFailedToReach CanaryState = "FailedToReach"
	CanaryMovedDown     CanaryState = "MovedDown"
	CanaryPaused        CanaryState = "Paused"
	CanaryNotSynced     CanaryState = "NotSynced"
	CanaryNotActive     CanaryState = "NotActive"
)
