package awsclient

import (
	"context"
	"time"
)

// askTimeout leaves a reconcile time for its work when STS does not answer.
const askTimeout = 10 * time.Second

// An Account tells whose a session's credentials are, as STS or the role's ARN confirms
// it. Both methods return "" if STS has never answered for them.
type Account interface {
	// ID waits for STS's first answer, but not for the tries that follow a failure.
	ID(ctx context.Context) string

	// Ask makes one more try at once.
	Ask(ctx context.Context) string
}

type callerAccount struct {
	cache  *cache[string]
	region string
}

func (a callerAccount) ID(ctx context.Context) string {
	id, pending, err := a.cache.poll(a.region, false)
	if pending != nil && err == nil {
		id, _ = a.cache.get(ctx, a.region)
	}
	return id
}

func (a callerAccount) Ask(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	a.cache.retryNow(a.region)
	id, _ := a.cache.get(ctx, a.region)
	return id
}
