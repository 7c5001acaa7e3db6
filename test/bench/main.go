// Bench measures what a fleet costs: the real provider, against a real API server
// and a simulated AWS with its quotas on. Run it with `make bench`.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"text/tabwriter"
	"time"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	poll = time.Minute
	// largeFleet is from where on resources are spread over four accounts.
	largeFleet = 10000
)

var started = time.Now()

func progress(format string, args ...any) {
	fmt.Printf("[%6s] %s\n", time.Since(started).Round(time.Second), fmt.Sprintf(format, args...))
}

func main() {
	program := flag.String("provider", ".work/bin/provider", "the provider binary; further arguments are its flags")
	size := flag.Int("resources", 1000, "how many resources, in equal shares of each kind")
	flag.Parse()
	if *size < 30 {
		fmt.Fprintln(os.Stderr, "The benchmark needs at least 30 resources.")
		os.Exit(1)
	}
	log.SetLogger(logr.Discard())

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	b := &bench{program: *program, flags: flag.Args(), size: *size}
	err := b.run(ctx)
	b.Stop()
	stop()
	b.print()
	if err != nil {
		fmt.Fprintln(os.Stderr, "The benchmark failed:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context) error {
	last := b.measureCrowd
	if b.size >= largeFleet {
		last = b.measureShards
	}
	for _, phase := range []func(context.Context) error{
		b.start, b.measureCreation, b.measureIdle, b.measurePlan, b.measureImport,
		b.measureEdits, b.measureReadiness, b.measureRestart, b.measureEditsBesideFailures, last,
	} {
		if err := phase(ctx); err != nil {
			return err
		}
	}
	return nil
}

// A figure is one measurement.
type figure struct {
	name  string
	value float64
	unit  string
}

func (b *bench) report(name string, value float64, unit string) {
	b.figures = append(b.figures, figure{name: name, value: value, unit: unit})
	progress("%s: %.3g %s", name, value, unit)
}

func (b *bench) print() {
	fmt.Printf("\nResources: %d. Accounts: %d. A poll each minute, and AWS simulated. Idle figures are per resource and poll.\n\n", b.size, len(b.sites))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	for _, f := range b.figures {
		fmt.Fprintf(table, "%s\t%.3g %s\n", f.name, f.value, f.unit)
	}
	_ = table.Flush() // There is nowhere else to say it.
}
