package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-aws-steady/provider-aws-steady/apis"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/scenery"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

const namespace = "default"

// A world is a control plane, a simulated AWS and the provider, all on loopback.
type world struct {
	plane    *controlplane.ControlPlane
	aws      *awssim.Server
	provider *binary.Provider
	log      *os.File

	client            client.Client
	root, kubectlPath string
}

func (w *world) start(ctx context.Context, provider string) error {
	log.SetLogger(logr.Discard())
	for _, stage := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"Starting etcd and kube-apiserver", w.startControlPlane},
		{"Installing the CRDs, and stand-ins for another provider's", w.installCRDs},
		{"Starting a simulated AWS, with an EKS cluster, a transit gateway and its VPCs", w.startAWS},
		{"Applying a ClusterProviderConfig that points to it", w.applyConfig},
		{"Starting the provider, with a poll every second", func(ctx context.Context) error { return w.startProvider(ctx, provider) }},
	} {
		fmt.Println("==>", stage.name)
		if err := stage.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) stop() {
	if w.provider != nil {
		w.provider.Kill()
	}
	if w.aws != nil {
		w.aws.Close()
	}
	if w.plane != nil {
		w.plane.Stop()
	}
}

func (w *world) startControlPlane(ctx context.Context) (err error) {
	if w.root, err = controlplane.Root(); err != nil {
		return err
	}
	if w.kubectlPath, err = controlplane.Binary("kubectl"); err != nil {
		return err
	}
	w.plane, err = controlplane.Start(ctx)
	return err
}

func (w *world) installCRDs(context.Context) (err error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(
		w.plane.InstallCRDFiles(filepath.Join(w.root, "package", "crds")),
		w.plane.InstallCRDs(targets.CRDs()...),
		apis.AddToScheme(scheme),
	); err != nil {
		return err
	}
	w.client, err = client.New(w.plane.Config(), client.Options{Scheme: scheme})
	return err
}

func (w *world) startAWS(ctx context.Context) (err error) {
	if w.aws, err = awssim.Start(awssim.Options{}); err != nil {
		return err
	}
	for _, target := range scenery.Targets() {
		if err := w.client.Create(ctx, target); err != nil {
			return fmt.Errorf("cannot create %s %s: %w", target.GetKind(), target.GetName(), err)
		}
	}
	return scenery.Seed(w.aws)
}

func (w *world) applyConfig(ctx context.Context) error {
	credentials := "--from-literal=credentials=" + awssim.DefaultCredentials().INI()
	for _, args := range [][]string{
		{"create", "namespace", "crossplane-system"},
		{"create", "secret", "generic", "aws-credentials", credentials, "--namespace=crossplane-system"},
		// For the example of a namespaced config.
		{"create", "secret", "generic", "aws-credentials", credentials},
		{"apply", "-f", "examples/config/cluster-provider-config.yaml"},
		{"patch", "steadycpc", "default", "--type=merge", "-p", fmt.Sprintf("spec: {endpoint: {url: %q}}", w.aws.URL())},
	} {
		if _, err := w.plane.Kubectl(ctx, nil, args...); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) startProvider(ctx context.Context, path string) (err error) {
	if w.log, err = os.Create(filepath.Join(w.plane.Dir(), "provider.log")); err != nil {
		return err
	}
	defer w.log.Close() //nolint:errcheck // Only the child writes to it.
	w.provider, err = binary.Start(ctx, binary.Options{
		Path:       path,
		Kubeconfig: w.plane.Kubeconfig(),
		Args:       []string{"--poll=1s"},
		Env:        []string{"AWS_ENDPOINT_URL=" + w.aws.URL()},
		Log:        w.log,
	})
	if err != nil {
		return err
	}
	return w.provider.WaitReady(ctx)
}

// withLog adds the end of the provider's log to an error, since the log is about to go.
func (w *world) withLog(err error) error {
	if err == nil || w.log == nil {
		return err
	}
	text, readErr := os.ReadFile(w.log.Name())
	if readErr != nil {
		return errors.Join(err, readErr)
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return fmt.Errorf("%w\n\nThe provider's log ends:\n%s", err, strings.Join(lines[max(0, len(lines)-10):], "\n"))
}
