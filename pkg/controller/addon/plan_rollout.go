package addon

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const defaultSoak = time.Hour

// A rollout is spec.forProvider.rollout, parsed. Its zero value delays nothing.
type rollout struct {
	// after and window are nil if they are unset.
	after  labels.Selector
	window *window
	soak   time.Duration

	// canaries are the Addons that after selects, by name.
	canaries []canary
	// staleFor is how long their status may still be from before the provider started.
	staleFor time.Duration

	// invalid says what is wrong with the fields.
	invalid error
}

func parseRollout(spec *eksv1alpha1.Rollout, now time.Time) rollout {
	if spec == nil {
		return rollout{}
	}
	r := rollout{soak: defaultSoak}
	if spec.Soak != nil {
		r.soak = spec.Soak.Duration
	}
	if spec.Window != nil {
		r.window, r.invalid = parseWindow(spec.Window, now)
	}
	if spec.After != nil {
		var err error
		if r.after, err = metav1.LabelSelectorAsSelector(spec.After); err != nil {
			r.after, r.invalid = labels.Nothing(), errors.New(explain.Field("rollout.after")+" is no valid label selector")
		}
	}
	return r
}

func (r rollout) hasCanaries() bool { return r.after != nil }

// A wait is why a change of version does not begin yet.
type wait struct {
	reason eksv1alpha1.WaitReason
	// what continues the words "waits for".
	what string
	// until is zero if the end is not known.
	until    time.Time
	canaries []eksv1alpha1.Canary
}

func waitFor(reason eksv1alpha1.WaitReason, format string, args ...any) *wait {
	return &wait{reason: reason, what: fmt.Sprintf(format, args...)}
}

func (c course) waiting(current string, w *wait) course {
	c.next, c.wait = current, w
	return c
}

func (d *decision) findInvalidRollout(want *desired) {
	if err := want.rollout.invalid; err != nil {
		d.Hold(v1alpha1.ReasonInvalidSpec, "%v; the add-on is not upgraded until that is fixed", err)
	}
}

// findUpgrade decides how far an upgrade may go now. The canaries limit its target. The add-on's
// health and the window limit its next step.
func (d *decision) findUpgrade(want *desired, have *observed, c course, now time.Time) course {
	current, last := have.AddonVersion, d.memory.Attempt
	if want.rollout.invalid != nil {
		d.Differs("addonVersion")
		return course{}
	}
	if want.rollout.hasCanaries() {
		cleared, wait := clearance(want, c.meant, current, now)
		if len(want.rollout.canaries) == 0 {
			d.Warn(eksv1alpha1.ReasonNoCanary, "the add-on is not upgraded, because rollout.after (%s) matches no other Addon with this addonName in the namespace; "+
				"correct the selector, or label a canary", want.rollout.after)
		}
		if wait != nil {
			return c.waiting(current, wait)
		}
		c.target = cleared
	}
	c.next = want.versions.step(have.AddonName, current, c.target)

	// begun is the version of an update that has been sent, and is running or has failed.
	begun := last.Version
	if last.VersionLeftOut {
		begun = ""
	}
	changesMinor := !sameMinor(c.next, current) && !sameMinor(c.next, begun)
	if changesMinor && slices.Contains(steppedAddons, have.AddonName) && have.unhealthy() {
		switch build := want.versions.newest(func(v string) bool { return sameMinor(v, current) }); {
		case lower(current, build):
			c.next = build
		case have.is(types.AddonStatusUpdateFailed) && last.Step && begun == current:
			// AWS can show the version of a step that has failed as installed. That step is repeated.
			c.next = current
		default:
			return c.waiting(current, waitFor(eksv1alpha1.WaitingForHealth,
				"the add-on to be healthy on %s, as the next step changes its minor version; fix what the Ready condition names, or pin a lower version", current))
		}
	}

	if window := want.rollout.window; window != nil && c.next != begun && !window.isOpen(now) {
		opens := window.opensAfter(now)
		wait := waitFor(eksv1alpha1.WaitingForWindow, "rollout.window, which opens at %s", opens.Format(time.RFC3339))
		wait.until = opens
		return c.waiting(current, wait)
	}
	if stale := want.rollout.staleFor; stale > 0 && c.next != begun {
		d.RecheckIn(stale)
		return c.waiting(current, waitFor(eksv1alpha1.WaitingForSoak, "the provider, which has just started, to check the health of the canaries again"))
	}
	return c
}

// unhealthy reports whether the add-on has problems that are not those of an update in progress.
func (o *observed) unhealthy() bool {
	return o.is(types.AddonStatusDegraded, types.AddonStatusUpdateFailed) || o.is(types.AddonStatusActive) && o.Health != nil
}

// reportRollout fills in status.rollout.
func (d *decision) reportRollout(want *desired, c course, now time.Time) {
	d.rollout.FailedToReach, d.rollout.MovedDownFrom = d.memory.History.FailedToReach, d.memory.History.MovedDownFrom
	if c.wait == nil {
		return
	}
	d.Delayed = append(d.Delayed, explain.Field("addonVersion"))
	if want.observeOnly {
		return
	}
	d.rollout.WaitingFor, d.rollout.Canaries = c.wait.reason, c.wait.canaries
	d.rollout.Message = fmt.Sprintf("the move from %s to %s waits for %s", c.next, c.target, c.wait.what)
	d.Then("%s", d.rollout.Message)
	if until := c.wait.until; !until.IsZero() {
		d.rollout.Until = lifecycle.Time(&until)
		d.RecheckIn(until.Sub(now))
	}
}
