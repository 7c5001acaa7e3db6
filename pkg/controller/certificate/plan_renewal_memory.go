package certificate

import (
	"strings"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// renewalMemory is the record of the renewal requests that have been handled.
type renewalMemory struct {
	// Begun is false until the certificate has been created or adopted.
	Begun bool `json:"begun"`

	// Flag means that renewCertificate is true, and that this has been handled.
	Flag bool `json:"flag,omitempty"`

	// Trigger is the highest renewal.trigger handled.
	Trigger int64 `json:"trigger,omitempty"`

	// Window is the expiry date of the certificate that renewal.renewBefore last renewed. The serial is
	// not used for this, because AWS can show a new serial before it shows the new dates.
	Window time.Time `json:"window,omitzero"`

	Last    attempt `json:"last,omitzero"`
	Refusal refusal `json:"refusal,omitzero"`
}

// An attempt is a renewal that the provider started.
type attempt struct {
	At  time.Time `json:"at"`
	For request   `json:"for"`

	// Serial is the certificate's serial before the call, and Summary is a digest of AWS's renewal
	// summary before the call.
	Serial  string `json:"serial"`
	Summary string `json:"summary"`

	// Calls counts the calls that AWS may have taken; Accepted means that it surely did.
	Calls    int  `json:"calls"`
	Accepted bool `json:"accepted,omitempty"`
}

// A request is the fields that ask for a renewal. Its zero value asks for none.
type request struct {
	Flag    bool  `json:"flag,omitempty"`
	Trigger int64 `json:"trigger,omitempty"`
	Window  bool  `json:"window,omitempty"`
}

func (r request) asks() bool { return r != request{} }

func (r request) with(other request) request {
	return request{Flag: r.Flag || other.Flag, Trigger: max(r.Trigger, other.Trigger), Window: r.Window || other.Window}
}

func (r request) fields() []string {
	var fields []string
	if r.Flag {
		fields = append(fields, "renewCertificate")
	}
	if r.Trigger > 0 {
		fields = append(fields, "renewal.trigger")
	}
	if r.Window {
		fields = append(fields, "renewal.renewBefore")
	}
	return fields
}

// A refusal records that AWS refused a renewal. The call is not repeated until one of the renewal's
// inputs changes.
type refusal struct {
	Inputs  string               `json:"circumstances"`
	Reason  xpv2.ConditionReason `json:"reason"`
	Message string               `json:"message"`

	// Credentials is stored by itself, because `provider plan` runs with other credentials and cannot
	// work it out.
	Credentials string `json:"credentials,omitempty"`
}

// baseline returns memory in which the spec's present renewCertificate and renewal.trigger count as
// handled.
func baseline(want *desired) renewalMemory {
	return renewalMemory{Begun: true, Flag: want.RenewCertificate, Trigger: want.trigger()}
}

func (m renewalMemory) status() *acmv1alpha1.RenewalStatus {
	status := &acmv1alpha1.RenewalStatus{HandledRenewCertificate: m.Flag, HandledTrigger: m.Trigger}
	if m.Last.Calls > 0 {
		status.LastRequestedAt, status.LastRequestedSerial = lifecycle.Time(&m.Last.At), m.Last.Serial
	}
	return status
}

// A renewalCall is a RenewCertificate call that is due.
type renewalCall struct {
	// intent is the memory to save before the call.
	intent              renewalMemory
	inputs, credentials string
}

type callResult int

const (
	accepted callResult = iota
	// lost means that AWS may have taken the call.
	lost
	// retryable means that AWS did not take the call, and may take the next one.
	retryable
	refused
)

// An answer is what came of a call. Only a refusal has a reason and a message.
type answer struct {
	result  callResult
	reason  xpv2.ConditionReason
	message string
}

func answerOf(err error) answer {
	switch {
	case err == nil:
		return answer{result: accepted}
	case awsclient.Ambiguous(err):
		return answer{result: lost}
	case awsclient.Transient(err):
		return answer{result: retryable}
	}
	refusal := answer{result: refused, reason: acmv1alpha1.ReasonActionRequired, message: awsclient.Clean(err).Error()}
	switch {
	case awsclient.Code(err) == "RequestInProgressException":
		refusal.reason = acmv1alpha1.ReasonInProgress
	case strings.Contains(refusal.message, "not been exported"):
		refusal.reason = acmv1alpha1.ReasonNotExported
	}
	return refusal
}

// settle returns the memory after the call, given that from before it.
func (c *renewalCall) settle(before renewalMemory, a answer) renewalMemory {
	switch a.result {
	case retryable:
		return before
	case refused:
		before.Refusal = refusal{Inputs: c.inputs, Reason: a.reason, Message: a.message, Credentials: c.credentials}
		return before
	default:
		after := c.intent
		after.Last.Accepted = a.result == accepted
		return after
	}
}
