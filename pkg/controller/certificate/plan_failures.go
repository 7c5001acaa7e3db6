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

	// A CA that is not active is waited for longer, as those requests cost nothing.
	longestAuthorityRetry = time.Hour
	authorityPatience     = day
)

// A cause is why a certificate is of no use, as far as the next request depends on it.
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

// failures is the record of a series of certificates that came to nothing. It spaces the
// requests out.
type failures struct {
	// Current and Successor are the ARNs that were counted last.
	Current   string `json:"current,omitempty"`
	Successor string `json:"successor,omitempty"`

	// Awaited is the successor of the last pass. If that vanishes, it counts too.
	Awaited string `json:"awaited,omitempty"`

	// Count is zero while a request is due, whatever has failed before.
	Count int       `json:"count,omitempty"`
	Cause cause     `json:"cause,omitempty"`
	Since time.Time `json:"since,omitzero"`
	At    time.Time `json:"at,omitzero"`

	// Unwatched means that the certificate had failed when the provider first looked for that.
	Unwatched bool `json:"unwatched,omitempty"`

	// A change in any of these begins a new series. Request is a digest, and Activation is
	// that of the CA when the request was made.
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
		// Only who knows of the revocation can ask to undo it.
		f.RetryToken = want.retryToken
	}
}

func (f *failures) restart() { f.Count, f.Unwatched = 0, false }

// restartIfAsked begins a new series on a reconcile request, or once the CA has changed.
func (f *failures) restartIfAsked(want *desired) {
	activation := want.authority.Activation
	activated := f.Cause == causeAuthority && !f.Unwatched && activation != "" && activation != f.Activation
	if activated || want.retryToken != "" && want.retryToken != f.RetryToken {
		f.restart()
	}
	f.RetryToken = want.retryToken
}

// A nextRequest says when the provider requests a certificate again by itself.
type nextRequest struct {
	// at is zero if it never does.
	at time.Time
	// exhausted means that it has given up.
	exhausted bool
}

func (f *failures) next(want *desired, now time.Time) nextRequest {
	doublings := min(f.Count-1, 10)
	switch {
	case f.Count <= 0:
		return nextRequest{at: now}
	case f.Cause == causeAuthority && want.mayDelete && (!f.Unwatched || want.replaces()):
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
