package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

// measurePlan plans the fleet's manifests, each with a dry run, while the provider goes on polling.
func (b *bench) measurePlan(ctx context.Context) error {
	if len(b.sites) > 1 {
		return nil
	}
	progress("Planning %d manifests", b.size)
	var manifests bytes.Buffer
	for n, mg := range b.fleet {
		mg.GetObjectKind().SetGroupVersionKind(controller.Kinds[n%len(controller.Kinds)].GroupVersionKind)
		if err := json.NewEncoder(&manifests).Encode(mg); err != nil {
			return err
		}
	}
	return b.timeCommand(ctx, &manifests, "plan", "--filename=-")
}

// measureImport prints manifests for the whole account, while the provider goes on polling.
func (b *bench) measureImport(ctx context.Context) error {
	if len(b.sites) > 1 {
		return nil
	}
	progress("Importing %d resources", b.size)
	return b.timeCommand(ctx, nil, "import", "--region="+region)
}

func (b *bench) timeCommand(ctx context.Context, input io.Reader, args ...string) error {
	key := b.AWS.AddKey(accountID(0), awssim.Credentials{})
	cmd := exec.CommandContext(ctx, b.program, args...)
	cmd.Stdin, cmd.Env = input, []string{
		"KUBECONFIG=" + b.Plane.Kubeconfig(), "HOME=" + b.Plane.Dir(), "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL=" + b.AWS.URL(), "AWS_ACCESS_KEY_ID=" + key.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + key.SecretAccessKey,
	}

	begin := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("provider %s: %w\n%s", args[0], err, out[max(0, len(out)-2000):])
	}
	b.report("Time of provider "+args[0], time.Since(begin).Seconds(), "s")
	return nil
}
