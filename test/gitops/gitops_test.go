package gitops

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// The ways in which a pass over a Ready resource gives a reason. The kinds' tables show
// which of them their plans take.
func hold(reason xpv2.ConditionReason) outcome.Outcome {
	return outcome.Outcome{Verdict: outcome.Verdict{Holds: []outcome.Hold{{Reason: reason, Message: "why"}}}}
}

func wait(reason xpv2.ConditionReason) outcome.Outcome {
	return outcome.Outcome{Verdict: outcome.Verdict{Holds: []outcome.Hold{{Reason: reason, Message: "why", Waiting: true}}}}
}

func notReady(reason xpv2.ConditionReason) outcome.Outcome {
	return outcome.Outcome{Verdict: outcome.Verdict{Conditions: []xpv2.Condition{outcome.False(xpv2.TypeReady, reason, "why")}}}
}

func dead(reason xpv2.ConditionReason) outcome.Outcome {
	o := notReady(reason)
	o.Dead = true
	return o
}

func aside(reason xpv2.ConditionReason) outcome.Outcome {
	return outcome.Outcome{Planned: true, Verdict: outcome.Verdict{
		Warnings:   []v1alpha1.Warning{{Reason: reason, Message: "why"}},
		Conditions: []xpv2.Condition{outcome.False("Renewed", reason, "why")},
	}}
}

func busy(reason xpv2.ConditionReason) outcome.Outcome {
	o := aside(reason)
	o.Busy = true
	return o
}

func stopped(reason xpv2.ConditionReason) outcome.Outcome {
	o := hold(reason)
	o.Ending = outcome.Stopped
	return o
}

var cases = []struct {
	how     func(xpv2.ConditionReason) outcome.Outcome
	want    Health
	reasons string
}{
	{hold, Progressing, "WaitingForDependency NoMatch TargetNotReady ReferenceFailed AWSUnavailable ReconcileError"},
	{wait, Progressing, "ConfigUnusable InUse ImportUnusable SubnetCountMismatch DNSValidationBlocked ReplacementFailed"},
	{busy, Progressing, "Progressing Settling Requested InProgress RollingBack Replacing"},
	{notReady, Progressing, "Creating PendingValidation PendingAcceptance RoutesPending Degraded"},

	{hold, Failed, "AWSRefused ConfigUnusable InvalidSpec InvalidMemory ImmutableField NotFound AccountMismatch OwnedByAnother ManagedElsewhere " +
		"NotConverging Contested AmbiguousMatch ReferenceForbidden ImportUnusable ExportBlocked ValidationMigration DNSValidationBlocked ReplacementFailed " +
		"CreateFailed UpdateFailed DeleteFailed InvalidConfiguration VersionUnavailable Rejected AttachmentFailed AlreadyAttached RouteTableBlocked AcceptanceBlocked " +
		"ZoneWouldBeLost ZoneConflict SubnetNotInVPC SubnetCountMismatch ImportMismatch"},
	{dead, Failed, "IssuanceFailed Expired Revoked CreateFailed UpdateFailed DeleteFailed"},
	{stopped, Failed, "ReconcileError"},

	{aside, Healthy, "Resolved SourcesDisagree StaleExternalName AccountUnchecked Renewed NotRequested NotSupported NotExported WaitingForIssuance " +
		"RateLimited ActionRequired Eligible NotEligible Imported EmailValidation ExpiresSoon ComparedAsText SubnetIgnored PredecessorRemains DefaultRouteTable " +
		"SchemaViolation VersionIncompatible VersionAhead NoCanary StepsSkipped FollowsDefault NoLongerManaged NamesKept"},
	{stopped, Health{kstatus.CurrentStatus, "Suspended"}, "ReconcilePaused"},
}

func readyObject() *eksv1alpha1.Addon {
	mg := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Generation: 2}}
	mg.Status.ObservedGeneration = 1
	mg.SetConditions(xpv2.Available(), xpv2.ReconcileSuccess())
	return mg
}

func expect(t *testing.T, what string, mg *eksv1alpha1.Addon, want Health) {
	t.Helper()
	// The tools read only what all kinds share.
	for _, kind := range controller.Kinds {
		if got, err := Judge(kind.GroupVersionKind, mg); err != nil || got != want {
			t.Errorf("%s, on a %s: want %v, got %v and error %v", what, kind.Kind, want, got, err)
		}
	}
}

func TestEachReason(t *testing.T) {
	for _, tc := range cases {
		for reason := range strings.FieldsSeq(tc.reasons) {
			mg := readyObject()
			mg.Status.ManagedStatus = *tc.how(xpv2.ConditionReason(reason)).Status(mg.GetManagedStatus(), mg.Generation, time.Now())
			expect(t, reason, mg, tc.want)
		}
	}
}

func TestEditThatTheProviderHasNotSeen(t *testing.T) {
	expect(t, "an edit", readyObject(), Progressing)
}

func TestPausedBeforeItExists(t *testing.T) {
	mg := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Generation: 1}}
	mg.Status.ManagedStatus = *stopped(xpv2.ReasonReconcilePaused).Status(mg.GetManagedStatus(), 1, time.Now())
	expect(t, "a pause", mg, Health{kstatus.InProgressStatus, "Suspended"})
}

func TestNoReasonIsLeftOut(t *testing.T) {
	covered := map[string]bool{}
	for _, tc := range cases {
		for reason := range strings.FieldsSeq(tc.reasons) {
			covered[reason] = true
		}
	}
	files, err := filepath.Glob("../../apis/*/v1alpha1/conditions.go")
	if err != nil || len(files) == 0 {
		t.Fatalf("no kind has reasons: %v", err)
	}
	for _, file := range append(files, "../../apis/v1alpha1/conditions.go") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`ConditionReason = "(\w+)"`).FindAllSubmatch(text, -1) {
			if !covered[string(match[1])] {
				t.Errorf("the table lacks %s", match[1])
			}
		}
	}
}
