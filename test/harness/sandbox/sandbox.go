// Package sandbox runs a control plane, a simulated AWS and the real provider, all
// on loopback, for the demo and the benchmark.
package sandbox

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// A Sandbox is empty until Start, and can be stopped at any point.
type Sandbox struct {
	Plane *controlplane.ControlPlane
	// Client is an administrator's.
	Client client.Client
	AWS    *awssim.Server
	// Provider is nil until RestartProvider.
	Provider *binary.Provider
}

// Start starts all but the provider.
func (s *Sandbox) Start(ctx context.Context, o awssim.Options) (err error) {
	if s.Plane, err = controlplane.Start(ctx); err != nil {
		return err
	}
	if s.Client, err = s.Plane.Client(); err != nil {
		return err
	}
	if s.AWS, err = awssim.Start(o); err != nil {
		return err
	}
	return InstallKinds(s.Plane)
}

// InstallKinds installs the provider's CRDs, and stand-ins for another provider's.
func InstallKinds(plane *controlplane.ControlPlane) error {
	root, err := controlplane.Root()
	if err != nil {
		return err
	}
	return errors.Join(plane.InstallCRDFiles(filepath.Join(root, "package", "crds")), plane.InstallCRDs(targets.CRDs()...))
}

// RestartProvider starts the provider in place of any that runs, and waits until it is ready.
func (s *Sandbox) RestartProvider(ctx context.Context, program string, log io.Writer, flags ...string) (err error) {
	if s.Provider != nil {
		s.Provider.Kill()
	}
	s.Provider, err = binary.Start(ctx, binary.Options{
		Path: program, Kubeconfig: s.Plane.Kubeconfig(), Args: flags, Env: []string{"AWS_ENDPOINT_URL=" + s.AWS.URL()}, Log: log,
	})
	if err != nil {
		return err
	}
	return s.Provider.WaitReady(ctx)
}

// Stop ends whatever has started.
func (s *Sandbox) Stop() {
	if s.Provider != nil {
		s.Provider.Kill()
	}
	if s.AWS != nil {
		s.AWS.Close()
	}
	if s.Plane != nil {
		s.Plane.Stop()
	}
}
