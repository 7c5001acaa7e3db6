package lifecycle

import (
	"errors"
	"strings"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/retry"
)

// Defer marks an action's error as AWS's "not now". The action is retried without a failure in status,
// unless the error lasts for an hour.
func Defer(err error) error { return deferredError{err} }

type deferredError struct{ error }

func (e deferredError) Unwrap() error { return e.error }

// WaitFor returns the hold for an error by which AWS says that a dependency is not there yet.
func WaitFor(dependency string, err error) error {
	return outcome.Holdf(v1alpha1.ReasonWaitingForDependency, "waiting for %s, because AWS says: %v. If it is not being created, correct the spec",
		dependency, strings.TrimSuffix(awsclient.Clean(err).Error(), "."))
}

// Incomplete returns the error for a successful answer that lacks the data that was asked for. Such an
// answer never means that a resource does not exist.
func Incomplete(operation string) error {
	return outcome.Failuref(v1alpha1.ReasonAWSUnavailable, "%s: AWS's answer is incomplete; the provider keeps trying", operation)
}

// HoldFor returns the hold to report for an error: the error itself if it is a hold, or one that
// describes a failed call to AWS. It returns nil for any other error.
func HoldFor(err error) *outcome.Hold {
	if hold, ok := errors.AsType[*outcome.Hold](err); ok || !awsclient.IsCallError(err) {
		return hold
	}
	if awsclient.ConfigFault(err) {
		return outcome.Failuref(v1alpha1.ReasonConfigUnusable, "%v", awsclient.Clean(err))
	}
	if awsclient.Transient(err) {
		return unavailable(err)
	}
	return outcome.Failuref(v1alpha1.ReasonAWSRefused, "%v; correct the spec, or fix the cause in AWS. %s", awsclient.Clean(err), retry.RefusalSchedule)
}

func unavailable(err error) *outcome.Hold {
	return outcome.Failuref(v1alpha1.ReasonAWSUnavailable, "%v; the provider keeps trying", awsclient.Clean(err))
}
