package awsclient

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"syscall"

	"github.com/aws/aws-sdk-go-v2/aws/retry"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// classify describes the error of one request to a host. Sent says whether the
// request may have left this process.
func classify(err error, host string, sent bool) *failure {
	status := 0
	if r, ok := errors.AsType[httpError](err); ok {
		status = r.HTTPStatusCode()
	}
	if status >= http.StatusMultipleChoices {
		return refusal(err, host, status)
	}

	f := &failure{cause: err, transient: true, ambiguous: sent}
	switch {
	case errors.Is(err, context.Canceled):
		f.text = "cancelled"
	case isTimeout(err) && host == "":
		f.text = "timed out"
	case isTimeout(err):
		f.text = fmt.Sprintf("no answer from %s in time", host)
	case is[*smithyhttp.RequestSendError](err):
		f.text = fmt.Sprintf("cannot reach %s: %s", host, networkCause(err))
	case status != 0 || is[*smithy.DeserializationError](err):
		f.text = fmt.Sprintf("the answer from %s is incomplete or unreadable", host)
	default:
		f.text, f.transient = scrub(err.Error()), false
	}
	return f
}

type httpError interface {
	error
	HTTPStatusCode() int
}

// refusal describes an answer with an error status.
func refusal(err error, host string, status int) *failure {
	f := &failure{cause: err}
	// UnknownError is the SDK's word for an answer without a code.
	if api, ok := errors.AsType[smithy.APIError](err); ok && api.ErrorCode() != "" && api.ErrorCode() != "UnknownError" {
		f.code, f.text = api.ErrorCode(), scrub(api.ErrorCode())
		if message := scrub(messageOf(api)); message != "" && message != "UnknownError" {
			f.text += ": " + message
		}
	} else {
		f.text = strings.TrimSpace(fmt.Sprintf("%s answered HTTP %d %s", host, status, http.StatusText(status)))
	}
	f.throttled = status == http.StatusTooManyRequests || isThrottle(f.code)
	// EC2 throttles with a 503.
	f.ambiguous = status >= http.StatusInternalServerError && !f.throttled
	f.transient = f.throttled || f.ambiguous || status == http.StatusRequestTimeout || isExpiry(f.code) || isDelay(f.code)
	return f
}

// messageOf looks past the fixed phrase that the SDK gives one form of InvalidChangeBatch.
func messageOf(api smithy.APIError) string {
	if batch, ok := errors.AsType[*route53types.InvalidChangeBatch](api); ok && len(batch.Messages) > 0 {
		return strings.Join(batch.Messages, ", ")
	}
	return api.ErrorMessage()
}

func isThrottle(code string) bool {
	_, ok := retry.DefaultThrottleErrorCodes[code]
	// In ACM this one is a hard quota, such as too many names.
	return ok && code != "LimitExceededException"
}

func isExpiry(code string) bool {
	return code == "ExpiredToken" || code == "ExpiredTokenException" || code == "RequestExpired"
}

func isDelay(code string) bool {
	return code == "RequestTimeout" || code == "RequestTimeoutException" || code == "IDPCommunicationError"
}

func isTimeout(err error) bool {
	n, ok := errors.AsType[net.Error](err)
	return errors.Is(err, context.DeadlineExceeded) || ok && n.Timeout()
}

func is[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}

// networkCause names a network error without its addresses and ports.
func networkCause(err error) string {
	var prefix string
	op, _ := errors.AsType[*net.OpError](err)
	if op != nil && op.Op == "proxyconnect" {
		prefix = "proxy: "
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return prefix + "no such host"
		}
		return prefix + "the DNS lookup failed"
	}
	if cert, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return prefix + scrub(cert.Err.Error()) + "; check the endpoint and " + envCABundle
	}
	if is[tls.RecordHeaderError](err) || errors.Is(err, http.ErrSchemeMismatch) {
		return prefix + "it does not speak TLS"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok && op != nil && (op.Op == "dial" || prefix != "") {
		return prefix + errno.Error()
	}
	// Whether a lost connection shows as a reset, a broken pipe or an early end is
	// a matter of timing.
	return prefix + "the connection failed"
}

// volatile lists the parts of a message that are secret or differ between calls.
var volatile = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(?i) ?Encoded authorization failure message:.*`), ""},
	{regexp.MustCompile(`(?i) ?Go to \S+/authorization-details/.*`), ""},
	{regexp.MustCompile(`(?i)[,;]? ?(\(authorization ?id: ?[\w-]+\)|\bauthorization ?id: ?[\w-]+)`), ""},
	// A signature error goes on to quote the request, session token included.
	{regexp.MustCompile(`(?i) ?The (Canonical String|String-to-Sign) for this request.*`), ""},
	{regexp.MustCompile(`(?i)(Signature|Credential|X-Amz-Security-Token)=[^\s,&']+`), "$1=[hidden]"},
	{regexp.MustCompile(`(?i)[,;]? ?(\(request ?id: ?[\w-]+\)|\brequest ?id: ?[\w-]+)`), ""},
	{regexp.MustCompile(`\b(\d{8}T\d{6}Z|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?)`), "[time]"},
	{regexp.MustCompile(`(date/time) ?\d+`), "$1 [time]"},
	// Pod Identity ends each session's name with a new UUID.
	{regexp.MustCompile(`(:assumed-role/[^/ ]+/eks-\S*)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`), "$1*"},
}

// scrub makes a message one line that is the same on every reconcile.
func scrub(message string) string {
	message = strings.Join(strings.Fields(message), " ")
	for _, v := range volatile {
		message = v.pattern.ReplaceAllString(message, v.with)
	}
	return message
}
