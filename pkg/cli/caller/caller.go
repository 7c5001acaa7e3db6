// Package caller finds the cluster, the AWS credentials and the terminal of whoever runs a command.
package caller

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
)

// LoadKubeconfig finds the caller's cluster and namespace as kubectl does. Any argument may be empty.
func LoadKubeconfig(path, contextName, namespace string) (*rest.Config, string, error) {
	rules, overrides := clientcmd.NewDefaultClientConfigLoadingRules(), &clientcmd.ConfigOverrides{CurrentContext: contextName}
	rules.ExplicitPath, overrides.Context.Namespace = path, namespace
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)

	cluster, err := kubeconfig.ClientConfig()
	if err == nil {
		namespace, _, err = kubeconfig.Namespace()
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot find a cluster; set KUBECONFIG or --kubeconfig: %w", err)
	}
	return cluster, namespace, nil
}

// AWS says how a command reaches AWS.
type AWS struct {
	// Config returns the caller's credentials, for work in the partition of a region.
	Config func(ctx context.Context, region string) (aws.Config, error)
	// Role, if set, is assumed in the account of each config. It has {account} in it.
	Role string

	Clock      clock.PassiveClock
	QuotaShare float64
	Version    string
}

// Sessions returns clients that cannot write. region is one of those that the command works in.
func (a AWS) Sessions(ctx context.Context, configs client.Reader, region string) (*awsclient.ReadOnlyFactory, error) {
	config, err := a.Config(ctx, region)
	if err != nil {
		return nil, err
	}
	sessions, err := awsclient.NewReadOnlyFactory(awsclient.Options{
		Configs: configs, Log: logging.NewNopLogger(), Metrics: prometheus.NewRegistry(),
		Clock: a.Clock, Timers: clock.RealClock{}, QuotaShare: a.QuotaShare, Version: a.Version, Getenv: os.Getenv,
	}, config, a.Role)
	if err != nil {
		return nil, fmt.Errorf("cannot set up AWS clients: %w", err)
	}
	return sessions, nil
}

// Profile returns the Config for a profile, or with "" for the SDK's default chain.
func Profile(name string) func(context.Context, string) (aws.Config, error) {
	return func(ctx context.Context, region string) (aws.Config, error) {
		// A profile without a region would otherwise assume its role in no partition, or in the wrong one.
		config, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithSharedConfigProfile(name), awsconfig.WithDefaultRegion(awsclient.HomeRegion(region)),
			awsconfig.WithAssumeRoleCredentialOptions(assumeProfilesRole))
		if err == nil {
			// Any prompt comes now: once, and outside the time limit of a call.
			_, err = config.Credentials.Retrieve(ctx)
		}
		if err != nil {
			return config, fmt.Errorf("cannot load your AWS credentials: %w", err)
		}
		return config, nil
	}
}

func assumeProfilesRole(o *stscreds.AssumeRoleOptions) {
	o.TokenProvider = askForMFACode
	// The SDK makes this client before it reads AWS_ENDPOINT_URL, so the call would go to AWS's own endpoint.
	if made, ok := o.Client.(*sts.Client); ok && made.Options().BaseEndpoint == nil && os.Getenv("AWS_ENDPOINT_URL") != "" {
		o.Client = sts.New(made.Options(), func(o *sts.Options) { o.BaseEndpoint = new(os.Getenv("AWS_ENDPOINT_URL")) })
	}
}

// askForMFACode prefers the terminal to standard input, which may hold manifests.
func askForMFACode() (code string, err error) {
	in := os.Stdin
	if terminal, openErr := os.Open("/dev/tty"); openErr == nil {
		defer func() { err = errors.Join(err, terminal.Close()) }()
		in = terminal
	}
	fmt.Fprint(os.Stderr, "MFA code: ")
	if _, err := fmt.Fscanln(in, &code); err != nil {
		return "", fmt.Errorf("cannot read the MFA code: %w", err)
	}
	return code, nil
}
