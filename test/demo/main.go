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
	"syscall"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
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
	exports, err := w.prepareGuides(ctx, provider)
	if err != nil {
		return err
	}
	w.AWS.AddHook(awssim.Hook{After: func(c awssim.Call) awssim.Verdict {
		if c.Mutates {
			fmt.Println(c.Time.Format("15:04:05"), c.Operation, c.Resource, c.ErrorCode)
		}
		return awssim.Proceed
	}})
	fmt.Printf(`
Ready. In another terminal:

%s
Then follow docs/getting-started.md or a page of docs/guides, or apply a file from examples/.
No garbage collector runs here, so a deleted object's Secrets stay. In a cluster they go with it.
The provider's log is %s. Ctrl-C ends it all.
Writes to the simulated AWS appear below.

`, exports, w.log)

	select {
	case <-ctx.Done():
		return nil
	case <-w.provider.Done():
		return errors.Join(errors.New("the provider exited"), w.provider.Wait())
	}
}
