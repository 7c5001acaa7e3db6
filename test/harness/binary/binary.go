// Package binary builds and runs the real provider binary, for tests and plain
// programs.
package binary

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/process"
)

// Version is the version that Build gives the binary.
const Version = "v0.0.0-test"

// startTimeout is generous because it only ever delays a failure.
const startTimeout = 2 * time.Minute

// Build builds cmd/provider into dir, and returns the binary's path.
func Build(ctx context.Context, dir string) (string, error) {
	root, err := controlplane.Root()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "provider")
	cmd := exec.CommandContext(ctx, "go", "build", "-ldflags", "-s -w -X main.version="+Version, "-o", path, "./cmd/provider")
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build the provider: %w\n%s", err, out)
	}
	return path, nil
}

// Options say how to run the provider.
type Options struct {
	// Path is the binary.
	Path string
	// Kubeconfig is the file that names its API server.
	Kubeconfig string
	// Args are its flags, beside the two addresses.
	Args []string
	// Env is its environment, as NAME=value. It inherits nothing, so it cannot
	// come upon a real AWS identity.
	Env []string
	// Log gets its output.
	Log io.Writer
}

// A Provider is a provider process. It cannot outlive its parent.
type Provider struct {
	*process.Process

	// MetricsURL is its metrics page.
	MetricsURL string
	// ProbeURL is the base of /healthz and /readyz.
	ProbeURL string
}

// Start runs the provider with its metrics and probes on loopback. The process
// outlives ctx.
func Start(ctx context.Context, o Options) (*Provider, error) {
	metrics, err := process.FreeAddress(ctx)
	if err != nil {
		return nil, err
	}
	probes, err := process.FreeAddress(ctx)
	if err != nil {
		return nil, err
	}
	args := append([]string{"--metrics-bind-address=" + metrics, "--health-probe-bind-address=" + probes}, o.Args...)
	cmd := exec.CommandContext(context.WithoutCancel(ctx), o.Path, args...)
	cmd.Env = append([]string{"KUBECONFIG=" + o.Kubeconfig, "AWS_EC2_METADATA_DISABLED=true"}, o.Env...)
	cmd.Stdout, cmd.Stderr = o.Log, o.Log
	p, err := process.Start(cmd)
	if err != nil {
		return nil, err
	}
	return &Provider{Process: p, MetricsURL: "http://" + metrics + "/metrics", ProbeURL: "http://" + probes}, nil
}

// WaitReady waits until the readiness probe passes and metrics are served.
func (p *Provider) WaitReady(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	return p.WaitUntil(ctx, func(ctx context.Context) error {
		if _, err := Fetch(ctx, p.ProbeURL+"/readyz"); err != nil {
			return err
		}
		_, err := Fetch(ctx, p.MetricsURL)
		return err
	})
}

// Fetch returns the page at one of a Provider's URLs. Any status but 200 is an error.
func Fetch(ctx context.Context, url string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close() //nolint:errcheck // It is only read.
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != http.StatusOK {
		err = fmt.Errorf("GET %s: %s: %s", url, resp.Status, body)
	}
	return string(body), err
}
