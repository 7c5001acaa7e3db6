// Demo runs the real provider against a real API server and a simulated AWS, and
// tells a few users' stories. Run it with `make demo` or `make dev`.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/controlplane"
)

// exitInterrupted is what shells report for a Ctrl-C.
const exitInterrupted = 130

func main() {
	provider := flag.String("provider", ".work/bin/provider", "the provider binary")
	dev := flag.Bool("dev", false, "tell no stories, and keep running until interrupted")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, *provider, *dev)
	interrupted := ctx.Err() != nil
	stop()
	switch {
	case err == nil:
	case interrupted:
		fmt.Fprintln(os.Stderr, "\nInterrupted.")
		os.Exit(exitInterrupted)
	default:
		fmt.Fprintln(os.Stderr, "\nThe demo failed:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, provider string, dev bool) error {
	w := &world{}
	defer w.Stop()
	if err := w.start(ctx, provider); err != nil {
		return w.withLog(err)
	}
	if dev {
		return w.withLog(stayUp(ctx, w, provider))
	}
	return w.withLog(tell(ctx, w, stories(w)))
}

// stayUp hands the world to a person, and shows each write that AWS gets.
func stayUp(ctx context.Context, w *world, provider string) error {
	kubectl, kubectlErr := controlplane.Binary("kubectl")
	provider, err := filepath.Abs(provider)
	if err := errors.Join(kubectlErr, err); err != nil {
		return err
	}
	key := awssim.DefaultCredentials()
	// Nobody is there to create the records of a certificate without dnsValidation.
	w.AWS.Configure(func(b *awssim.Behavior) { b.ACM.AutoValidate = true })
	w.AWS.AddHook(awssim.Hook{After: func(c awssim.Call) awssim.Verdict {
		if c.Mutates {
			fmt.Println(c.Time.Format("15:04:05"), c.Operation, c.Resource, c.ErrorCode)
		}
		return awssim.Proceed
	}})
	fmt.Printf(`
Ready. In another terminal:

    export KUBECONFIG=%s
    export PATH=%s:%s:$PATH
    export AWS_ENDPOINT_URL=%s AWS_ACCESS_KEY_ID=%s AWS_SECRET_ACCESS_KEY=%s
    unset AWS_PROFILE AWS_SESSION_TOKEN
    provider plan -f examples/addon/vpc-cni.yaml
    kubectl apply -f examples/addon/vpc-cni.yaml
    kubectl get managed

The clusters are dev, staging and production. Release v2.2.0-eksbuild.1 of aws-mountpoint-s3-csi-driver
is broken, for trying examples/addon/rollout.yaml.
No garbage collector runs here, so a deleted object's Secrets stay. In a cluster they go with it.
The provider's log is %s. Ctrl-C ends it all.
Writes to the simulated AWS appear below.

`, w.Plane.Kubeconfig(), filepath.Dir(kubectl), filepath.Dir(provider), w.AWS.URL(), key.AccessKeyID, key.SecretAccessKey, w.log)

	select {
	case <-ctx.Done():
		return nil
	case <-w.provider.Done():
		return errors.Join(errors.New("the provider exited"), w.provider.Wait())
	}
}
