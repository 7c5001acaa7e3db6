package awsclient

import (
	"errors"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// A failure is a failed call: a text that is the same on every reconcile, and what a
// caller needs to decide its next step.
type failure struct {
	text      string
	code      string
	transient bool
	ambiguous bool
	throttled bool
	fault     fault
	// retry tells the SDK to try again.
	retry bool
	cause error
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.cause }

// without hides values that an answer may have echoed.
func (f *failure) without(values ...string) *failure {
	// A shorter value is no secret or ID, and could be part of an ordinary word.
	const shortest = 8
	for _, v := range values {
		if len(v) >= shortest {
			f.text = strings.ReplaceAll(f.text, v, "[hidden]")
		}
	}
	return f
}

// credentialFailure reports a failure to get credentials. It keeps neither code
// nor cause, so that nobody takes STS's answer for one about a resource.
func credentialFailure(prefix string, err error) *failure {
	text := withoutOperation(err).Error()
	if prefix != "" {
		text = prefix + ": " + text
	}
	f := &failure{text: text}
	if cause, ok := errors.AsType[*failure](err); ok {
		f.transient, f.fault = cause.transient, cause.fault
	}
	return f
}

// Clean removes the "operation error ACM: DescribeCertificate, " that the SDK
// adds after all middleware has run. What remains reads
// "DescribeCertificate: AccessDeniedException: AWS's message". It also works on
// an error that was wrapped since, and cuts any error to a size that status can hold.
func Clean(err error) error {
	if err = withoutOperation(err); err == nil || len(err.Error()) <= explain.MaxMessage {
		return err
	}
	return &cleaned{text: explain.Cut(err.Error(), explain.MaxMessage), cause: err}
}

// withoutOperation cuts nothing, since half a secret could no longer be hidden.
func withoutOperation(err error) error {
	op, ok := errors.AsType[*smithy.OperationError](err)
	if !ok || op.Err == nil {
		return err
	}
	return &cleaned{text: strings.Replace(err.Error(), op.Error(), op.Err.Error(), 1), cause: err}
}

type cleaned struct {
	text  string
	cause error
}

func (c *cleaned) Error() string { return c.text }
func (c *cleaned) Unwrap() error { return c.cause }

// IsCallError reports whether an error comes from a call of a session's clients,
// be it from AWS, the network or the credentials.
func IsCallError(err error) bool {
	return is[*failure](err)
}

// Code returns AWS's error code for the call itself. It is empty if AWS gave
// none, and for a failure to get credentials.
func Code(err error) string {
	f, ok := errors.AsType[*failure](err)
	if !ok {
		return ""
	}
	return f.code
}

// Transient reports whether the same call may succeed later: after throttling, a fault
// of AWS or the network, a time-out, expired credentials, or a ConfigFault.
func Transient(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.transient
}

// Ambiguous reports whether AWS may have applied a call that failed: a fault of
// AWS, or a request that was sent and got no readable answer.
func Ambiguous(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.ambiguous
}
