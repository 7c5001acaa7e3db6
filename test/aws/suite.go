package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/auth"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// runTag is on all that a run makes. Its value is the run's ID.
const runTag = "steady-test-run"

var runID = regexp.MustCompile(`^steady-[a-z2-7]{12}$`)

// settings are what the user offers. Only the account is required.
type settings struct {
	account  string
	zone, ca string
	// moved is the ARN of a certificate that was moved from email to DNS validation.
	moved                    string
	cluster, addonRole       string
	vpc, gateway             string
	sharedGateway, ownerRole string
	// clean is the ID of an earlier run, whose leavings are to be removed.
	clean string
}

func settingsFrom(getenv func(string) string) settings {
	return settings{
		account: getenv("AWS_TEST_ACCOUNT"),
		zone:    strings.TrimPrefix(getenv("AWS_TEST_ZONE"), "/hostedzone/"), ca: getenv("AWS_TEST_CA"),
		cluster: getenv("AWS_TEST_CLUSTER"), addonRole: getenv("AWS_TEST_ADDON_ROLE"),
		vpc: getenv("AWS_TEST_VPC"), gateway: getenv("AWS_TEST_GATEWAY"),
		sharedGateway: getenv("AWS_TEST_SHARED_GATEWAY"), ownerRole: getenv("AWS_TEST_OWNER_ROLE"),
		moved: getenv("AWS_TEST_MOVED_CERTIFICATE"), clean: getenv("AWS_TEST_CLEAN"),
	}
}

// A suite is one run in one account and region.
type suite struct {
	settings
	site
	id       string
	pace     pace
	progress *log.Logger
	plane    *plane

	config  aws.Config
	acm     *acm.Client
	eks     *eks.Client
	route53 *route53.Client
	// owner acts as the owner of the shared gateway.
	ec2, owner ec2Calls
}

// connect makes a suite of the SDK's default chain, if that leads to the named account.
func connect(ctx context.Context, given settings, p pace, progress *log.Logger) (*suite, error) {
	// This comes first, as even finding credentials can call AWS.
	if given.account == "" {
		return nil, errors.New("nothing was done: set AWS_TEST_ACCOUNT to the ID of a sandbox account (see docs/real-aws.md)")
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRetryMaxAttempts(8),
		// The provider has a copy of the keys, which must be replaced before they expire.
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = 5 * time.Minute }))
	if err != nil {
		return nil, fmt.Errorf("nothing was done: %w", err)
	}
	return open(ctx, cfg, given, p, progress)
}

func open(ctx context.Context, cfg aws.Config, given settings, p pace, progress *log.Logger) (*suite, error) {
	if cfg.Region == "" {
		return nil, errors.New("nothing was done: set AWS_REGION")
	}
	if given.clean != "" && !runID.MatchString(given.clean) {
		return nil, errors.New("nothing was done: AWS_TEST_CLEAN is not the ID of a run")
	}
	identity := sts.NewFromConfig(cfg)
	caller, err := identity.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return nil, fmt.Errorf("nothing was done: cannot tell whose the credentials are: %w", err)
	}
	if account := aws.ToString(caller.Account); account != given.account {
		return nil, fmt.Errorf("nothing was done: AWS_TEST_ACCOUNT is %s, but the credentials are those of %s", given.account, account)
	}

	s := &suite{
		settings: given, id: given.clean, pace: p, progress: progress, config: cfg,
		acm: acm.NewFromConfig(cfg), eks: eks.NewFromConfig(cfg), route53: route53.NewFromConfig(cfg, signGlobally), ec2: newEC2(cfg),
	}
	if s.id == "" {
		s.id = "steady-" + strings.ToLower(rand.Text()[:12])
	}
	if given.ownerRole != "" {
		owner := cfg.Copy()
		owner.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(identity, given.ownerRole))
		s.owner = newEC2(owner)
	}
	return s, nil
}

// signGlobally keeps Route 53's one region under a custom endpoint, for which the SDK would
// sign with the caller's.
func signGlobally(o *route53.Options) {
	if o.BaseEndpoint == nil {
		return
	}
	own, err := route53.NewDefaultEndpointResolverV2().ResolveEndpoint(context.Background(), route53.EndpointParameters{Region: &o.Region})
	if err != nil {
		return
	}
	options, _ := auth.GetAuthOptions(&own.Properties)
	for _, option := range options {
		if region, ok := smithyhttp.GetSigV4SigningRegion(&option.SignerProperties); ok {
			o.Region = region
		}
	}
}
