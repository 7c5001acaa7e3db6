package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

const (
	day = 24 * time.Hour
	// yearly is a poll interval under which no poll comes.
	yearly = "8760h"
)

// A story is a world with one resource under test.
type story[T v1alpha1.Managed] struct {
	*harness.World
	t  *testing.T
	mg *harness.Object[T]
	// aws is the resource's region, and example its file in examples/.
	aws     *awssim.Region
	example string
}

// newStory also makes the test a parallel one.
func newStory[T v1alpha1.Managed](t *testing.T, example, region string, options ...harness.Option) story[T] {
	t.Helper()
	t.Parallel()
	w := exampleWorld(t, options...)
	return story[T]{World: w, t: t, aws: w.AWS.Region(region), example: example}
}

// apply applies the example, with patches.
func (s *story[T]) apply(patches ...string) {
	s.t.Helper()
	s.mg = harness.ApplyYAML[T](s.World, s.Merged(example(s.t, s.example), patches...))
}

// edit changes fields of spec.forProvider.
func (s *story[T]) edit(fields string) {
	s.t.Helper()
	s.mg.Merge(forProvider(fields))
}

// settle lets the resource settle, and checks which writes that took.
func (s *story[T]) settle(writes ...string) T {
	s.t.Helper()
	live := s.mg.Settle()
	s.ExpectAWSWrites(writes...)
	return live
}

// expectTrue and expectFalse wait for a condition, with the clock standing still.
func (s *story[T]) expectTrue(t xpv2.ConditionType, reason xpv2.ConditionReason) {
	s.t.Helper()
	s.mg.WaitFor(t, corev1.ConditionTrue, reason)
}

func (s *story[T]) expectFalse(t xpv2.ConditionType, reason xpv2.ConditionReason, mentions ...string) {
	s.t.Helper()
	s.mg.Wait(func(live T) error {
		for _, part := range mentions {
			if message := live.GetCondition(t).Message; !strings.Contains(message, part) {
				return fmt.Errorf("%s does not mention %q: %s", t, part, message)
			}
		}
		return harness.HasCondition(live, t, corev1.ConditionFalse, reason)
	})
}

// expectHold is expectFalse for Synced.
func (s *story[T]) expectHold(reason xpv2.ConditionReason, mentions ...string) {
	s.t.Helper()
	s.expectFalse(xpv2.TypeSynced, reason, mentions...)
}

func (s *story[T]) expectPending(fields ...string) {
	s.t.Helper()
	var paths []string
	for _, field := range fields {
		paths = append(paths, "spec.forProvider."+field)
	}
	s.mg.Wait(func(live T) error { return equal("pendingChanges", paths, live.GetManagedStatus().PendingChanges) })
}

// expectOneEvent checks that there has been exactly one event for a reason.
func (s *story[T]) expectOneEvent(reason string, mentions ...string) {
	s.t.Helper()
	expectMentions(s.t, s.mg.WaitForEvent(reason).Message, mentions...)
	var count int32
	for _, e := range s.mg.Events() {
		if e.Reason == reason {
			count += e.Count
		}
	}
	expectEqual(s.t, "events with reason "+reason, 1, count)
}

// expectRefused checks that the API server refuses an edit, and names the field.
func (s *story[T]) expectRefused(fields, field string) {
	s.t.Helper()
	err := s.mg.TryMerge(forProvider(fields))
	if !apierrors.IsInvalid(err) {
		s.t.Fatalf("want the API server to refuse %s, got %v", fields, err)
	}
	expectMentions(s.t, err.Error(), field)
}

// retry asks for a reconcile, which means "try again".
func (s *story[T]) retry(token string) {
	s.t.Helper()
	s.mg.Annotate(meta.AnnotationKeyReconcileRequestedAt, token)
}

// lastParams returns the parameters of the latest call to an operation.
func (s *story[T]) lastParams(operation string) awssim.Params {
	s.t.Helper()
	calls := s.AWS.Calls(awssim.Filter{Operation: operation})
	if len(calls) == 0 {
		s.t.Fatalf("AWS got no call to %s", operation)
	}
	return calls[len(calls)-1].Params
}

// expectParams checks parameters of the latest call. An empty value means "not sent".
func (s *story[T]) expectParams(operation string, want awssim.Params) {
	s.t.Helper()
	sent := s.lastParams(operation)
	for name, value := range want {
		expectEqual(s.t, operation+"'s "+name, value, sent[name])
	}
}

// fail makes the next calls to an operation suffer an effect, or with 0 all of them.
func (s *story[T]) fail(operation string, effect awssim.Effect, times int) *awssim.InjectedFault {
	return s.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: operation}, Effect: effect, Times: times})
}
