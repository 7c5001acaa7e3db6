package plan

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsconfig "github.com/aws/aws-sdk-go-v2/config"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// stsRegion is where a profile that has no region assumes its role. Each object has its own region.
const stsRegion = "us-east-1"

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

// LoadAWSConfig finds the caller's credentials in a profile, or with "" by the SDK's default chain.
func LoadAWSConfig(ctx context.Context, profile string) (aws.Config, error) {
	config, err := awsconfig.LoadDefaultConfig(ctx, awsconfig.WithSharedConfigProfile(profile), awsconfig.WithDefaultRegion(stsRegion))
	if err != nil {
		return config, fmt.Errorf("cannot load your AWS configuration: %w", err)
	}
	return config, nil
}
