package awsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

const (
	attemptTimeout = 15 * time.Second
	// accountWait is how long a call waits to learn whose quota it uses.
	accountWait = 2 * time.Second
)

const headerToken = "X-Amz-Security-Token"

type requestIDKey struct{}

// WithRequestID returns a context that records AWS's request IDs, and a function
// that returns the ID of the last write made with it, or of the last read while
// there was no write. The ID is empty if AWS did not answer.
func WithRequestID(ctx context.Context) (context.Context, func() string) {
	ids := &requestIDs{}
	return context.WithValue(ctx, requestIDKey{}, ids), func() string {
		return *cmp.Or(ids.write.Load(), ids.read.Load(), new(string))
	}
}

type requestIDs struct {
	read, write atomic.Pointer[string]
}

func recordRequestID(ctx context.Context, operation, id string) {
	ids, ok := ctx.Value(requestIDKey{}).(*requestIDs)
	switch {
	case !ok:
	case isRead(operation):
		ids.read.Store(&id)
	default:
		ids.write.Store(&id)
	}
}

func isRead(operation string) bool {
	return strings.HasPrefix(operation, "Describe") || strings.HasPrefix(operation, "List") || strings.HasPrefix(operation, "Get")
}

func (c *caller) apiOptions(service string) []func(*middleware.Stack) error {
	outer := middleware.InitializeMiddlewareFunc("SteadyError", nameFailure)
	inner := &attempt{caller: c, service: service}
	return []func(*middleware.Stack) error{
		awsmiddleware.AddUserAgentKeyValue(productName, cmp.Or(c.factory.opts.Version, "dev")),
		func(s *middleware.Stack) error {
			// A stack is named after its operation.
			if c.factory.readOnly && !isRead(s.ID()) && s.ID() != "AssumeRole" {
				return fmt.Errorf("%s is not sent, as this client only reads", s.ID())
			}
			return nil
		},
		func(s *middleware.Stack) error { return s.Initialize.Add(outer, middleware.Before) },
		// Here the credentials are known to exist, so a config that only names
		// another's role cannot use up that account's quota. And the signature is
		// made after the wait.
		func(s *middleware.Stack) error { return s.Finalize.Insert(inner, "Signing", middleware.Before) },
	}
}

// nameFailure strips what the SDK's layers added to an error, and puts the
// operation in front.
func nameFailure(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
	out, metadata, err := next.HandleInitialize(ctx, in)
	if err == nil {
		return out, metadata, nil
	}
	f, ok := errors.AsType[*failure](err)
	if !ok {
		f = classify(err, "", false)
	}
	named := *f
	// A fault is the same whichever call meets it first.
	if f.fault == "" {
		named.text = middleware.GetOperationName(ctx) + ": " + f.text
	}
	return out, metadata, &named
}

// An attempt rate-limits, bounds, measures and logs each request to a service.
type attempt struct {
	*caller
	service string
}

// ID implements middleware.FinalizeMiddleware.
func (*attempt) ID() string { return "SteadyAttempt" }

// HandleFinalize implements middleware.FinalizeMiddleware.
func (a *attempt) HandleFinalize(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (middleware.FinalizeOutput, middleware.Metadata, error) {
	req, ok := in.Request.(*smithyhttp.Request)
	if !ok {
		return middleware.FinalizeOutput{}, middleware.Metadata{}, fmt.Errorf("unexpected request type %T", in.Request)
	}
	operation := middleware.GetOperationName(ctx)
	if err := a.awaitTurn(ctx, operation); err != nil {
		f := classify(err, "", false)
		f.text += " while waiting for a turn within AWS's rate quota"
		return middleware.FinalizeOutput{}, middleware.Metadata{}, f
	}

	// Until there is a connection, AWS cannot have seen the request.
	var connected atomic.Bool
	sendCtx, cancel := context.WithTimeout(ctx, a.factory.attemptTimeout)
	defer cancel()
	sendCtx = httptrace.WithClientTrace(sendCtx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})

	start := time.Now()
	out, metadata, err := next.HandleFinalize(sendCtx, in)
	elapsed := time.Since(start)

	requestID, _ := awsmiddleware.GetRequestIDMetadata(metadata)
	recordRequestID(ctx, operation, requestID)
	if err == nil {
		a.identity.expired.Store(false)
		a.factory.metrics.observe(a.service, operation, resultSuccess, elapsed)
		if !isRead(operation) {
			a.factory.opts.Log.Debug("Called AWS", a.logFields(operation, requestID)...)
		}
		return out, metadata, nil
	}

	f := classify(err, req.URL.Host, connected.Load()).without(requestID, req.Header.Get(headerToken))
	if a.identity.credentials != nil {
		a.judgeCredentials(f, req.Header, metadata)
	}
	// The SDK signs the next attempt by AWS's clock, but has no other keys to try.
	f.retry = f.transient && f.fault != faultExpiredKeys && isRead(operation) && ctx.Err() == nil
	if Denied(err) && a.service != serviceSTS {
		f.text = withPermission(f.text, a.service, operation)
	}
	result := resultError
	if f.throttled {
		result = resultThrottled
	}
	a.factory.metrics.observe(a.service, operation, result, elapsed)
	a.logFailure(operation, requestID, f)
	return out, metadata, f
}

// judgeCredentials blames the config for a failure, or has expired credentials renewed.
func (a *attempt) judgeCredentials(f *failure, request http.Header, answer middleware.Metadata) {
	if why := faultOf(f, request, answer, !a.identity.static); why != "" {
		if why == faultExpiredKeys {
			a.identity.expired.Store(true)
		}
		if f.blame(why); a.config != "" {
			f.text = a.config + ": " + f.text
		}
	} else if isExpiry(f.code) {
		a.identity.credentials.revoke()
	}
}

func (a *attempt) logFailure(operation, requestID string, f *failure) {
	fields := append(a.logFields(operation, requestID), "error", f.text)
	// Only the log has this ID, so it must not take a restart with --debug.
	if id := authorizationID(f); id != "" {
		a.factory.opts.Log.Info("AWS denied a call", append(fields, "authorizationID", id)...)
		return
	}
	a.factory.opts.Log.Debug("AWS call failed", fields...)
}

func (a *attempt) logFields(operation, requestID string) []any {
	return []any{"service", a.service, "operation", operation, "region", a.region, "requestID", requestID}
}

// awaitTurn applies the rate limit. STS has none: it is called once an hour.
func (a *attempt) awaitTurn(ctx context.Context, operation string) error {
	if a.service == serviceSTS || a.factory.limiter.share == 0 {
		return nil
	}
	key := quotaKey{account: a.account(ctx), service: a.service}
	if a.service != serviceRoute53 {
		key.region, key.operation = a.region, operation
	}
	return a.factory.limiter.wait(ctx, key)
}

// account returns whose quota a call uses. While STS cannot tell, the identity
// counts as an account of its own, and calls do not wait for further tries.
func (a *attempt) account(ctx context.Context) string {
	account, pending, err := a.identity.account.poll(a.region, false)
	if pending != nil && err == nil {
		ctx, cancel := context.WithTimeout(ctx, a.factory.accountWait)
		defer cancel()
		account, err = a.identity.account.get(ctx, a.region)
	}
	if err != nil {
		return a.identity.key
	}
	return account
}
