package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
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
