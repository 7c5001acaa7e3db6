package awsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
)

const callersCredentials = "your AWS credentials"

// A ReadOnlyFactory makes sessions with the credentials of whoever runs a command. Their
// clients reject every operation that is not a read.
//
// Of a config they take the rules and the tags. They take neither its credentials nor its
// endpoint, to which a tenant could have the caller's requests sent.
type ReadOnlyFactory struct {
	factory     *Factory
	credentials aws.CredentialsProvider
	sessions    *expiring.Cache
}

// An UnusableError is what the provider itself would say of a config.
type UnusableError struct{ Err error }

func (e UnusableError) Error() string { return e.Err.Error() }
func (e UnusableError) Unwrap() error { return e.Err }

// NewReadOnlyFactory needs no Secrets among its options.
func NewReadOnlyFactory(o Options, caller aws.Config) (*ReadOnlyFactory, error) {
	f, err := NewFactory(o)
	if err != nil {
		return nil, err
	}
	if caller.Credentials == nil {
		return nil, errors.New("there are no AWS credentials")
	}
	f.readOnly, f.endpoint = true, cmp.Or(aws.ToString(caller.BaseEndpoint), f.endpoint)
	return &ReadOnlyFactory{factory: f, credentials: caller.Credentials, sessions: expiring.New(o.Clock)}, nil
}

// SessionOf stands in for a config's session, unless the config's status names another
// account than the caller's.
func (r *ReadOnlyFactory) SessionOf(ctx context.Context, mg v1alpha1.Managed, ref *xpv2.ProviderConfigReference) (*Session, error) {
	return expiring.Get(r.sessions, digest.Of(mg.GetNamespace(), RegionOf(mg, ref), ref), time.Hour, func() (*Session, error) {
		switch cfg, err := r.factory.readConfig(ctx, mg, ref); {
		case is[unreadError](err):
			return nil, err
		case err != nil:
			return nil, UnusableError{err}
		default:
			return r.open(ctx, cfg, RegionOf(mg, ref))
		}
	})
}

func (r *ReadOnlyFactory) open(ctx context.Context, cfg *config, region string) (*Session, error) {
	f := r.factory
	f.mu.Lock()
	id := f.share(partitionOf(region), nil, f.endpoint, source{
		fetch: func(ctx context.Context, _ string) (aws.Credentials, error) { return r.credentials.Retrieve(ctx) },
	})
	f.mu.Unlock()

	account, err := id.account.get(ctx, region)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", callersCredentials, Clean(err))
	case cfg.account != "" && cfg.account != account:
		return nil, fmt.Errorf("%s is for account %s, and %s are those of account %s", cfg, cfg.account, callersCredentials, account)
	case cfg.allowAccount(account) != nil:
		return nil, fmt.Errorf("%s are those of account %s, which is not in spec.allowedAccountIds of %s", callersCredentials, account, cfg)
	default:
		session := f.newSession(cfg, id, nil, region)
		session.ReadOnly, session.Confirmed = true, cfg.account != ""
		return session, nil
	}
}
