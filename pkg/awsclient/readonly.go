package awsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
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
	role        string
	sessions    *expiring.Cache
}

// An UnusableError is what the provider itself would say of a config.
type UnusableError struct{ Err error }

func (e UnusableError) Error() string { return e.Err.Error() }
func (e UnusableError) Unwrap() error { return e.Err }

// An UnreachableError means that the caller cannot act in the account of a config or a resource.
type UnreachableError struct{ Err error }

func (e UnreachableError) Error() string { return e.Err.Error() }
func (e UnreachableError) Unwrap() error { return e.Err }

// AccountPlaceholder stands for a config's account in the ARN of a role.
const AccountPlaceholder = "{account}"

// NewReadOnlyFactory needs no Secrets among its options. If role is not empty, it is the ARN of the role
// to assume for each config, with AccountPlaceholder in it.
func NewReadOnlyFactory(o Options, caller aws.Config, role string) (*ReadOnlyFactory, error) {
	f, err := NewFactory(o)
	if err != nil {
		return nil, err
	}
	if caller.Credentials == nil {
		return nil, errors.New("there are no AWS credentials")
	}
	f.readOnly, f.endpoint = true, cmp.Or(aws.ToString(caller.BaseEndpoint), f.endpoint)
	return &ReadOnlyFactory{factory: f, credentials: caller.Credentials, role: role, sessions: expiring.New(o.Clock)}, nil
}

// SessionOf stands in for a config's session, if the caller can act in that config's account.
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

// Session returns the clients of the caller's own account, under no config.
func (r *ReadOnlyFactory) Session(ctx context.Context, region string) (*Session, error) {
	return r.open(ctx, &config{}, region)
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
	case r.role != "":
		id, err = r.assume(ctx, id, cfg, region)
	case cfg.account != "" && cfg.account != account:
		err = fmt.Errorf("%s is for account %s, and %s are those of account %s; to plan it too, give --assume-role", cfg, cfg.account, callersCredentials, account)
	case cfg.allowAccount(account) != nil:
		err = fmt.Errorf("%s are those of account %s, which is not in spec.allowedAccountIds of %s", callersCredentials, account, cfg)
	}
	if err != nil {
		return nil, UnreachableError{err}
	}
	session := f.newSession(cfg, id, nil, region)
	session.ReadOnly, session.Confirmed = true, cfg.account != ""
	return session, nil
}

// assume returns the identity of the caller's role in a config's account.
func (r *ReadOnlyFactory) assume(ctx context.Context, caller *identity, cfg *config, region string) (*identity, error) {
	if cfg.account == "" {
		return nil, fmt.Errorf("%s shows no account in its status, so it is not known which role to assume", cfg)
	}
	f := r.factory
	src := f.assumeRole(caller, v1alpha1.AssumeRole{RoleARN: v1alpha1.RoleARN(strings.ReplaceAll(r.role, AccountPlaceholder, cfg.account))})
	f.mu.Lock()
	id := f.share(digest.Of(caller.key, src.key), caller, f.endpoint, src)
	f.mu.Unlock()
	if _, err := id.credentials.get(ctx, region); err != nil {
		return nil, fmt.Errorf("account %s of %s cannot be reached: %w", cfg.account, cfg, Clean(err))
	}
	return id, nil
}
