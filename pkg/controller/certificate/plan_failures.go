package certificate

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm/types"
)

const (
	firstRetry = 30 * time.Second

	// maxFailures is how many certificates in a row may fail. AWS limits the requests of a
	// year, and bills exportable ones.
	maxFailures = 5

	// The provider keeps trying for longer while a CA is not active, because those requests cost
	// nothing.
	longestAuthorityRetry = time.Hour
	authorityPatience     = day
)

// A cause is why a certificate cannot be used. It decides when the next one is requested.
type cause string

const (
	causeAuthority cause = "authority"
	causeIssuance  cause = "issuance"
	causeExpiry    cause = "expiry"
	// causeRevocation stands for any end that a person may have brought about.
	causeRevocation cause = "revocation"
)

func causeOf(dead *observed) cause {
	switch {
	case dead.FailureReason == string(types.FailureReasonPcaInvalidState) && failed(dead):
		return causeAuthority
	case failed(dead):
		return causeIssuance
	case dead.Status == statusIssued || dead.Status == string(types.CertificateStatusExpired):
		return causeExpiry
	default:
		return causeRevocation
	}
}

// failures records a series of certificates that failed, expired or were revoked, so that the requests
// for further ones are spaced out.
type failures struct {
	// Current and Successor are the ARNs of the last certificates that were counted, so that none is
	// counted twice.
	Current   string `json:"current,omitempty"`
	Successor string `json:"successor,omitempty"`

	// Awaited is the successor that the last reconcile waited for. If it vanishes, that counts as a
	// failure too.
	Awaited string `json:"awaited,omitempty"`

	// Count is the length of the series. It is reset to zero to let the next request go at once.
	Count int       `json:"count,omitempty"`
	Cause cause     `json:"cause,omitempty"`
	Since time.Time `json:"since,omitzero"`
	At    time.Time `json:"at,omitzero"`

	// A change in any of these begins a new series. Request is a digest of the request, and Activation
	// identifies the state of the CA when the request was made.
	Request    string `json:"request,omitempty"`
	RetryToken string `json:"retryToken,omitempty"`
	Activation string `json:"activation,omitempty"`
}

func (f *failures) count(why cause, want *desired, now time.Time) {
	if f.Count == 0 {
		f.Since = now
	}
	f.Count, f.Cause, f.At, f.RetryToken = f.Count+1, why, now, want.handledToken
	if f.Cause == causeRevocation {
		// A reconcile request replaces a revoked certificate only if it was made after the provider saw
		// the revocation.
		f.RetryToken = want.retryToken
	}
}

func (f *failures) restart() { f.Count = 0 }

// restartIfAsked begins a new series on a reconcile request, or once the CA has changed.
func (f *failures) restartIfAsked(want *desired) {
	activation := want.authority.Activation
	activated := f.Cause == causeAuthority && activation != "" && activation != f.Activation
	if activated || want.retryToken != "" && want.retryToken != f.RetryToken {
		f.restart()
	}
	f.RetryToken = want.retryToken
}

// A nextRequest says when the provider requests a certificate again by itself.
type nextRequest struct {
	// at is zero if the provider will not request one by itself.
	at time.Time
	// exhausted means that the provider has given up after too many failures.
	exhausted bool
}

func (f *failures) next(want *desired, now time.Time) nextRequest {
	doublings := min(f.Count-1, 10)
	switch {
	case f.Count <= 0:
		return nextRequest{at: now}
	case f.Cause == causeAuthority && want.mayDelete:
		at := f.At.Add(min(firstRetry<<doublings, longestAuthorityRetry))
		if at.Sub(f.Since) > authorityPatience {
			return nextRequest{exhausted: true}
		}
		return nextRequest{at: at}
	case !want.replaces() || f.Cause == causeRevocation:
		return nextRequest{}
	case f.Count >= maxFailures:
		return nextRequest{exhausted: true}
	case f.Count == 1 && f.Cause == causeExpiry:
		return nextRequest{at: now}
	default:
		return nextRequest{at: f.At.Add(firstRetry << (2 * doublings))}
	}
}
