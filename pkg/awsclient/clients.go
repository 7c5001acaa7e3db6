package awsclient

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// The services, as metrics and logs name them.
const (
	serviceACM = "acm"
	serviceEKS = "eks"
	serviceEC2 = "ec2"
	serviceSTS = "sts"

	serviceRoute53 = "route53"
)

const (
	readAttempts = 3
	retryDelay   = 100 * time.Millisecond
)

// A caller makes clients that call as one identity in one region. It does not
// use NewFromConfig, which would consult the process's environment.
type caller struct {
	factory  *Factory
	identity *identity
	region   string
	// config names the config in errors. It is empty for STS calls, as configs
	// share those.
	config string
}

// Retrieve implements aws.CredentialsProvider.
func (c *caller) Retrieve(ctx context.Context) (aws.Credentials, error) {
	creds, err := c.identity.credentials.get(ctx, c.region)
	if err != nil {
		return creds, credentialFailure(c.config, err)
	}
	return creds, nil
}

func (c *caller) acm() *acm.Client {
	base, v := c.endpoint()
	return acm.New(acm.Options{
		Region: c.region, BaseEndpoint: base, Credentials: c,
		EndpointOptions: acm.EndpointResolverOptions{UseFIPSEndpoint: v.fips, UseDualStackEndpoint: v.dualStack},
		HTTPClient:      c.factory.http, Retryer: newRetryer(), APIOptions: c.apiOptions(serviceACM),
	})
}

func (c *caller) eks() *eks.Client {
	base, v := c.endpoint()
	return eks.New(eks.Options{
		Region: c.region, BaseEndpoint: base, Credentials: c,
		EndpointOptions: eks.EndpointResolverOptions{UseFIPSEndpoint: v.fips, UseDualStackEndpoint: v.dualStack},
		HTTPClient:      c.factory.http, Retryer: newRetryer(), APIOptions: c.apiOptions(serviceEKS),
	})
}

func (c *caller) ec2() *EC2 {
	base, v := c.endpoint()
	return newEC2(ec2.New(ec2.Options{
		Region: c.region, BaseEndpoint: base, Credentials: c,
		EndpointOptions: ec2.EndpointResolverOptions{UseFIPSEndpoint: v.fips, UseDualStackEndpoint: v.dualStack},
		HTTPClient:      c.factory.http, Retryer: newRetryer(), APIOptions: c.apiOptions(serviceEC2),
	}))
}

// route53 names the partition's home region: under a custom endpoint the SDK would
// sign for the caller's, which AWS refuses.
func (c *caller) route53() *route53.Client {
	base, v := c.endpoint()
	return route53.New(route53.Options{
		Region: HomeRegion(c.region), BaseEndpoint: base, Credentials: c,
		EndpointOptions: route53.EndpointResolverOptions{UseFIPSEndpoint: v.fips, UseDualStackEndpoint: v.dualStack},
		HTTPClient:      c.factory.http, Retryer: newRetryer(), APIOptions: c.apiOptions(serviceRoute53),
	})
}

func (c *caller) sts() *sts.Client {
	base, v := c.endpoint()
	o := sts.Options{
		Region: c.region, BaseEndpoint: base,
		EndpointOptions: sts.EndpointResolverOptions{UseFIPSEndpoint: v.fips, UseDualStackEndpoint: v.dualStack},
		HTTPClient:      c.factory.http, Retryer: newRetryer(), APIOptions: c.apiOptions(serviceSTS),
	}
	if c.identity.credentials != nil {
		o.Credentials = c
	}
	return sts.New(o)
}

// anonymousSTS returns a client for the one call that needs no signature.
func (f *Factory) anonymousSTS(endpoint, region string) *sts.Client {
	c := &caller{factory: f, identity: &identity{endpoint: endpoint}, region: region}
	return c.sts()
}

// newRetryer retries only what the middleware marked. It has no token bucket,
// whose state would show in error messages.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.MaxAttempts = readAttempts
		o.RateLimiter = ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
			return time.Duration(attempt)*retryDelay + rand.N(retryDelay), nil
		})
		o.Retryables = []retry.IsErrorRetryable{retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
			f, ok := errors.AsType[*failure](err)
			return aws.BoolTernary(ok && f.retry)
		})}
	})
}
