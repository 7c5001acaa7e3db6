package addon

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

const (
	updateInProgress = string(types.UpdateStatusInProgress)
	updateUnknown    = "Unknown"
)

// retryDelays are the waits before a request that failed is sent again. After the
// last of them it is held.
var retryDelays = [...]time.Duration{5 * time.Minute, 20 * time.Minute, 80 * time.Minute}

// An attempt is a create or update that AWS accepted.
type attempt struct {
	Request string `json:"request"`
	Version string `json:"version,omitempty"`

	// VersionLeftOut means that Version was installed already, and was not sent.
	VersionLeftOut bool `json:"versionLeftOut,omitempty"`

	// Step means that Version was only a step to another, so that the rest of the spec was not sent.
	Step bool `json:"step,omitempty"`

	// Count is how often in a row the request has been sent.
	Count int `json:"count"`

	// FailedAt is when the provider first saw that the attempt had failed.
	FailedAt time.Time `json:"failedAt,omitzero"`

	// Left is a digest of the values that AWS showed after the attempt had succeeded, if they still
	// differed from the spec.
	Left string `json:"left,omitempty"`
}

func (a attempt) followedBy(request, version string) attempt {
	next := attempt{Request: request, Version: version, Count: 1}
	if a.Request == request && !a.FailedAt.IsZero() {
		next.Count += a.Count
	}
	return next
}

// findRequestDue decides whether the changes found are to be sent now.
func (d *decision) findRequestDue(want *desired, have *observed, c course, now time.Time) {
	switch {
	case d.memory.updateIs(types.UpdateStatusInProgress) || have.is(types.AddonStatusCreating, types.AddonStatusDeleting):
		d.Busy, d.memory.Attempt.FailedAt = true, time.Time{}
	case have.is(types.AddonStatusUpdating):
		d.Busy = true
		// The provider's own update has succeeded, so someone else started this one. Whatever it changes
		// is drift.
		if len(d.changes) == 0 && d.memory.updateIs(types.UpdateStatusSuccessful) {
			d.memory.Attempt = attempt{}
		}
	case have.is(types.AddonStatusDeleteFailed):
		d.Hold(eksv1alpha1.ReasonDeleteFailed, "%s. Someone else tried to delete it; finish that, and the provider creates it again", trouble(have, nil))
	case have.is(types.AddonStatusCreateFailed):
		d.planCreateAgain(want, have, c, now)
	case want.badDocument != nil:
	case len(d.changes) > 0 || have.is(types.AddonStatusUpdateFailed):
		d.planUpdate(want, have, c, now)
	case !d.memory.updateFailed() || have.is(types.AddonStatusActive):
		d.memory.Attempt = attempt{}
	}
}

// planCreateAgain handles CREATE_FAILED. It prepares both a create and an update, because AWS does not
// document which of them it accepts in that state.
func (d *decision) planCreateAgain(want *desired, have *observed, c course, now time.Time) {
	if len(d.changes) == 0 {
		d.changes = []string{"resolveConflictsOnCreate"}
	}
	if first := d.memory.FirstRequest; first != "" {
		d.memory.Attempt, d.memory.FirstRequest = attempt{Request: first, Count: 1}, ""
	}
	d.memory.Attempt.fail(now)
	d.planCreate(name{cluster: have.ClusterName, addon: have.AddonName}, want, c.next)
	if d.create != nil && !d.mayRetry(eksv1alpha1.ReasonCreateFailed, trouble(have, nil), "resolveConflictsOnCreate", now) {
		d.create = nil
	}
	if d.create != nil {
		d.update = toUpdateRequest(want, have, c.next)
		d.update.ResolveConflicts = d.create.ResolveConflicts
	}
}

func (d *decision) planUpdate(want *desired, have *observed, c course, now time.Time) {
	version, last := c.next, &d.memory.Attempt
	update := toUpdateRequest(want, have, version)
	request := requestDigest(want, version, update.ResolveConflicts)
	// The request that created the add-on can have the same digest, so this is a repeat only if an
	// update was sent.
	repeated := last.Request == request && last.Step == c.intermediate() && d.memory.Update != nil
	if len(d.changes) == 0 {
		// AWS shows the spec's values, but the update to them has failed. Another conflict mode can fix
		// that.
		d.changes = []string{"resolveConflictsOnUpdate"}
	}

	switch {
	case repeated && (d.memory.updateFailed() || have.is(types.AddonStatusUpdateFailed)):
		last.fail(now)
		d.next = last.followedBy(request, version)
		if !d.mayRetry(eksv1alpha1.ReasonUpdateFailed, "the update failed and "+trouble(have, d.memory.Update), "resolveConflictsOnUpdate", now) {
			return
		}
	case repeated && d.breakLoop(have):
		return
	default:
		d.next = attempt{}.followedBy(request, version)
	}

	d.update = update
	if d.next.Step = c.intermediate(); d.next.Step {
		// An intermediate version may know neither the new configuration keys nor pod identity. So the
		// step leaves both out, and keeps the role.
		update.ConfigurationValues, update.PodIdentityAssociations = nil, nil
		update.ServiceAccountRoleArn = optional(cmp.Or(want.role.Value(), have.ServiceAccountRoleARN))
		if needsEarlyConfiguration(want, have, c.next) {
			update.ConfigurationValues = toUpdateRequest(want, have, c.next).ConfigurationValues
		}
		d.Then("it moves on to %s one minor version at a time, and any new configuration or association goes with the last step", c.target)
	}
	if d.leavesVersionOut(want, have, version) {
		update.AddonVersion, d.next.Version, d.next.VersionLeftOut = nil, have.AddonVersion, true
	} else if version == "" && d.memory.VersionMoves {
		update.AddonVersion = &have.AddonVersion
	}
}

func (a *attempt) fail(now time.Time) {
	if a.Request != "" && a.FailedAt.IsZero() {
		a.FailedAt = now
	}
}

// mayRetry reports whether the next attempt is new or due, and holds if it is neither.
func (d *decision) mayRetry(reason xpv2.ConditionReason, what, modeField string, now time.Time) bool {
	last := d.memory.Attempt
	if d.next.Request != last.Request {
		return true
	}
	const wayOut = "Edit the spec (for a conflict, set %s to OVERWRITE), or " + explain.RequestReconcile
	if last.Count > len(retryDelays) {
		d.Hold(reason, "%s. The provider has stopped trying this request. "+wayOut, what, modeField)
		return false
	}
	wait := last.FailedAt.Add(retryDelays[max(last.Count, 1)-1]).Sub(now)
	if wait <= 0 {
		return true
	}
	d.Hold(reason, "%s. The provider tries again after 5, 20 and 80 minutes, and then stops. "+wayOut, what, modeField)
	d.RecheckIn(wait)
	return false
}

// breakLoop holds a request that has succeeded and still left a difference, which means that AWS
// respells a value in a way that the provider does not know. If AWS's values change afterwards, that
// is drift again.
func (d *decision) breakLoop(have *observed) bool {
	last := &d.memory.Attempt
	left := valuesDigest(have)
	switch last.Left {
	case "":
		// This read may still show the values from before the update, so the next reconcile decides.
		last.Left, d.Busy = left, true
	case left:
		d.Hold(v1alpha1.ReasonNotConverging, "the update succeeded, but AWS shows another value for %s, so the provider does not repeat the update. "+
			"Spell the value as status.atProvider shows it, or %s to try once more", strings.Join(d.changes, ", "), explain.RequestReconcile)
	default:
		return false
	}
	return true
}
