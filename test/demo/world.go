package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/process"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/sandbox"
)

const namespace = "default"

// A world is a sandbox with what the examples take for granted.
type world struct {
	sandbox.Sandbox

	provider *binary.Provider
	// log is the path of the provider's log.
	log string
}

func (w *world) start(ctx context.Context, provider string) error {
	log.SetLogger(logr.Discard())
	for _, stage := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"Starting etcd, kube-apiserver and a simulated AWS", func(ctx context.Context) error { return w.Start(ctx, awssim.Options{}) }},
		{"Adding a hosted zone, three EKS clusters, transit gateways and VPCs, with another provider's objects for them", w.seed},
		{"Applying ClusterProviderConfigs that point to the simulator", w.applyConfig},
		{"Starting the provider, with a poll every second", func(ctx context.Context) error { return w.startProvider(ctx, provider) }},
	} {
		fmt.Println("==>", stage.name)
		if err := stage.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) seed(ctx context.Context) error {
	return errors.Join(sandbox.InstallKinds(w.Plane), w.AddExampleTargets(ctx), fixtures.Seed(w.AWS))
}

// prepareGuides adds what the guides take for granted, and returns the shell commands that point
// kubectl and the provider's commands to this world.
func (w *world) prepareGuides(ctx context.Context, provider string) (string, error) {
	for _, account := range []string{awssim.Account, fixtures.NetworkAccount} {
		if err := w.AWS.AddRole(awssim.Role{ARN: "arn:aws:iam::" + account + ":role/plan"}); err != nil {
			return "", err
		}
	}
	secret, err := fixtures.TLSSecret("api-tls", fixtures.Leaf{Name: "api.example.net", NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 0, 90)})
	if err != nil {
		return "", err
	}
	secret.Namespace = namespace
	kubectl, kubectlErr := controlplane.Binary("kubectl")
	provider, err = filepath.Abs(provider)
	key := awssim.DefaultCredentials()
	return fmt.Sprintf(`    export KUBECONFIG=%s
    export PATH=%s:%s:$PATH
    export AWS_ENDPOINT_URL=%s AWS_ACCESS_KEY_ID=%s AWS_SECRET_ACCESS_KEY=%s AWS_EC2_METADATA_DISABLED=true
    unset AWS_PROFILE AWS_SESSION_TOKEN
`, w.Plane.Kubeconfig(), filepath.Dir(kubectl), filepath.Dir(provider), w.AWS.URL(), key.AccessKeyID, key.SecretAccessKey),
		errors.Join(kubectlErr, err, w.Client.Create(ctx, secret))
}

func (w *world) applyConfig(ctx context.Context) error {
	if err := w.AddExampleCredentials(ctx); err != nil {
		return err
	}
	endpoint := fmt.Sprintf("spec: {endpoint: {url: %q}}", w.AWS.URL())
	for _, args := range [][]string{
		{"apply", "-f", "examples/config/cluster-provider-config.yaml", "-f", "examples/config/gateway-owner.yaml"},
		{"patch", "steadycpc", "default", "network", "--type=merge", "-p", endpoint},
	} {
		if _, err := w.Plane.Kubectl(ctx, nil, args...); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) startProvider(ctx context.Context, program string) error {
	file, err := os.Create(filepath.Join(w.Plane.Dir(), "provider.log"))
	if err != nil {
		return err
	}
	defer file.Close() //nolint:errcheck // Only the child writes to it.
	w.log = file.Name()
	w.provider, err = w.StartProvider(ctx, binary.Options{Path: program, Args: []string{"--poll=1s"}, Log: file})
	return err
}

// withLog adds the end of the provider's log to an error, since the log is about to go.
func (w *world) withLog(err error) error {
	if err == nil || w.log == "" {
		return err
	}
	return fmt.Errorf("%w\n\nThe provider's log ends:\n%s", err, process.Tail(w.log))
}
