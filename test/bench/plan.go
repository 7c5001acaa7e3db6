package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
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
	key := b.AWS.AddKey(accountID(0), awssim.Credentials{})
	cmd := exec.CommandContext(ctx, b.program, "plan", "--filename=-")
	cmd.Stdin, cmd.Env = &manifests, []string{
		"KUBECONFIG=" + b.Plane.Kubeconfig(), "HOME=" + b.Plane.Dir(), "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL=" + b.AWS.URL(), "AWS_ACCESS_KEY_ID=" + key.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + key.SecretAccessKey,
	}

	begin := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("the plan is not empty: %w\n%s", err, out[max(0, len(out)-2000):])
	}
	b.report("Time of provider plan", time.Since(begin).Seconds(), "s")
	return nil
}
