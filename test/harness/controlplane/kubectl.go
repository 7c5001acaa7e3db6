package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
)

// Kubeconfig returns the path of an administrator's kubeconfig.
func (c *ControlPlane) Kubeconfig() string { return filepath.Join(c.dir, "kubeconfig") }

// Kubectl runs kubectl as an administrator in the top of the checkout, and returns
// its output. The input may be nil.
func (c *ControlPlane) Kubectl(ctx context.Context, input io.Reader, args ...string) (string, error) {
	path, pathErr := Binary("kubectl")
	root, rootErr := Root()
	if err := errors.Join(pathErr, rootErr); err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Stdin = root, input
	// A home of its own keeps its cache, and the user's preferences, apart.
	cmd.Env = []string{"KUBECONFIG=" + c.Kubeconfig(), "HOME=" + c.dir}
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("kubectl %s: %w: %s", strings.Join(args[:min(len(args), 2)], " "), err, out)
	}
	return string(out), nil
}
