// Package awsclient turns the config of a managed resource into AWS SDK clients.
// Their calls are rate-limited and measured, and fail with the same text on every
// reconcile.
package awsclient

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
)

// idleLimit is how long an unused session is kept, at least.
const idleLimit = time.Hour

// A SecretReader reads Secrets. Callers must not modify what it returns.
type SecretReader interface {
	Get(ctx context.Context, name types.NamespacedName) (*corev1.Secret, error)
}

// Options configure a Factory. All are required.
type Options struct {
	// Configs reads both kinds of config. It is asked on every reconcile.
	Configs client.Reader
	// Secrets is asked on every reconcile too.
	Secrets SecretReader
	// Log gets the request IDs of writes and failures, at debug level.
	Log logging.Logger
	// Metrics is where the call metrics are registered.
	Metrics prometheus.Registerer
	// Clock expires caches and ends back-offs. Signing uses real time.
	Clock clock.PassiveClock
	// Timers paces the rate limits. It is needed only with a QuotaShare.
	Timers clock.Clock
	// QuotaShare is the share of AWS's rates to use. Zero means no limit.
	QuotaShare float64
	// Version goes into the user agent.
	Version string
	// Getenv reads the pod's environment.
	Getenv func(string) string
}

// A Session is the clients of one config in one region. It is shared: do not
// modify it.
type Session struct {
	// ID changes whenever the config, its Secret's content or the region do. It
	// is stable across restarts and reveals nothing of the Secret.
	ID string
	// GlobalID is ID for a service that has no regions.
	GlobalID string
	// EndpointID is the same for all sessions whose calls go to the same place. What AWS
	// answers every account alike can be shared under it.
	EndpointID string

	Region      string
	Partition   string
	Account     Account
	DefaultTags map[string]string

	// ReadOnly means that it is from a ReadOnlyFactory, and has not the config's credentials.
	// Confirmed then means that the config's status names their account.
	ReadOnly, Confirmed bool

	ACM *acm.Client
	EKS *eks.Client
	EC2 *EC2

	Route53 *route53.Client
}

// A Factory makes sessions and keeps them while they are in use.
type Factory struct {
	opts           Options
	endpoint       string
	variant        variant
	http           *http.Client
	attemptTimeout time.Duration
	accountWait    time.Duration
	metrics        *metrics
	limiter        *limiter
	readOnly       bool

	mu         sync.Mutex
	sessions   map[sessionKey]*cachedSession
	identities map[string]*identity
	swept      time.Time
}

type sessionKey struct {
	config types.NamespacedName
	region string
}

// A cachedSession is a session and what it was made from.
type cachedSession struct {
	session    *Session
	identity   *identity
	uid        types.UID
	generation int64
	secret     []byte
	used       time.Time
}

// NewFactory returns a Factory, or an error if the options or the pod's
// environment are invalid.
func NewFactory(o Options) (*Factory, error) {
	if valid := o.QuotaShare >= 0 && o.QuotaShare <= 1; !valid {
		return nil, fmt.Errorf("the quota share must be between 0 and 1, not %v", o.QuotaShare)
	}
	endpoint, err := defaultEndpoint(o.Getenv)
	if err != nil {
		return nil, err
	}
	v, err := variantOf(o.Getenv)
	if err != nil {
		return nil, err
	}
	if v != (variant{}) {
		o.Log.Info("Using a variant of AWS's endpoints, except where "+envEndpoint+" or a config names an endpoint", envFIPS, o.Getenv(envFIPS), envDualStack, o.Getenv(envDualStack))
	}
	httpClient, err := newHTTPClient(o.Getenv)
	if err != nil {
		return nil, err
	}
	m, err := newMetrics(o.Metrics)
	if err != nil {
		return nil, err
	}
	return &Factory{
		opts:           o,
		endpoint:       endpoint,
		variant:        v,
		http:           httpClient,
		attemptTimeout: attemptTimeout,
		accountWait:    accountWait,
		metrics:        m,
		limiter:        newLimiter(o.QuotaShare, o.Timers),
		sessions:       map[sessionKey]*cachedSession{},
		identities:     map[string]*identity{},
		swept:          o.Clock.Now(),
	}, nil
}

// Session returns the clients for a resource. Its errors are sentences for a
// condition. It calls AWS only to check allowedAccountIds, once per identity;
// credentials are fetched by the first call that needs them.
func (f *Factory) Session(ctx context.Context, mg v1alpha1.Managed) (*Session, error) {
	return f.SessionOf(ctx, mg, mg.GetProviderConfigReference())
}

// SessionOf is Session with any config, under the same rules of who may use it.
func (f *Factory) SessionOf(ctx context.Context, mg v1alpha1.Managed, ref *xpv2.ProviderConfigReference) (*Session, error) {
	cfg, err := f.readConfig(ctx, mg, ref)
	if err != nil {
		return nil, err
	}
	s, err := f.session(ctx, cfg, RegionOf(mg, ref))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cfg, Clean(err))
	}
	return s, nil
}

func (f *Factory) session(ctx context.Context, cfg *config, region string) (*Session, error) {
	c, err := f.open(ctx, cfg, region)
	if err != nil {
		return nil, err
	}
	if len(cfg.AllowedAccountIDs) > 0 {
		account, err := c.identity.account.get(ctx, region)
		if err != nil {
			return nil, fmt.Errorf("cannot check spec.allowedAccountIds: %w", err)
		}
		if err := cfg.allowAccount(account); err != nil {
			return nil, err
		}
	}
	return c.session, nil
}

// open returns the session for a config and its Secret, and does not call AWS.
func (f *Factory) open(ctx context.Context, cfg *config, region string) (*cachedSession, error) {
	secret, err := f.readSecret(ctx, cfg.secretRef())
	if err != nil {
		return nil, err
	}
	return f.lookUp(cfg, secret, region)
}

// lookUp returns the cached session, or a new one if its inputs have changed.
func (f *Factory) lookUp(cfg *config, secret []byte, region string) (*cachedSession, error) {
	now := f.opts.Clock.Now()
	key := sessionKey{config: cfg.name, region: region}

	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.sweep(now)

	c := f.sessions[key]
	if c == nil || c.uid != cfg.uid || c.generation != cfg.generation || !bytes.Equal(c.secret, secret) {
		id, err := f.identityOf(cfg, secret, partitionOf(region))
		if err != nil {
			return nil, err
		}
		c = &cachedSession{session: f.newSession(cfg, id, secret, region), identity: id, uid: cfg.uid, generation: cfg.generation, secret: secret}
		f.sessions[key] = c
	}
	c.used = now
	return c, nil
}

func (f *Factory) newSession(cfg *config, id *identity, secret []byte, region string) *Session {
	c := &caller{factory: f, identity: id, region: region, config: cfg.String()}
	if f.readOnly {
		c.config = callersCredentials
	}
	return &Session{
		ID:          digest.Of(cfg.name.Namespace, cfg.name.Name, cfg.uid, cfg.generation, region, id.key, secret),
		GlobalID:    digest.Of(cfg.name.Namespace, cfg.name.Name, cfg.uid, cfg.generation, partitionOf(region), id.key, secret),
		EndpointID:  digest.Of(id.endpoint, region),
		Region:      region,
		Partition:   partitionOf(region),
		Account:     callerAccount{cache: id.account, region: region},
		DefaultTags: maps.Clone(cfg.DefaultTags),
		ACM:         c.acm(),
		EKS:         c.eks(),
		EC2:         c.ec2(),
		Route53:     c.route53(),
	}
}

// sweep drops idle sessions, and the identities that no session needs.
func (f *Factory) sweep(now time.Time) {
	if now.Sub(f.swept) < idleLimit {
		return
	}
	f.swept = now
	maps.DeleteFunc(f.sessions, func(_ sessionKey, c *cachedSession) bool { return now.Sub(c.used) > idleLimit })
	clear(f.identities)
	for _, c := range f.sessions {
		for id := c.identity; id != nil; id = id.parent {
			f.identities[id.key] = id
		}
	}
	f.limiter.sweep()
}
