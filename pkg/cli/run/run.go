// Package run is the provider's process: it sets up logging and a controller manager, and
// runs the controllers until it is told to stop.
package run

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/go-logr/logr"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
)

const name = "provider-aws-steady"

// The leader's lease is as long as Crossplane's own, so that the process outlives a
// stall of the API server.
const (
	leaseDuration = 60 * time.Second
	renewDeadline = 50 * time.Second
)

// Options are the settings of the process. `provider --help` explains each.
type Options struct {
	// Controllers needs no logger, clocks, metrics or environment, which Run fills in.
	Controllers controller.Options

	Debug bool
	Sync  time.Duration

	LeaderElection          bool
	LeaderElectionNamespace string

	MetricsBindAddress, HealthProbeBindAddress, PprofBindAddress string

	// ChangeLogSocket is empty if change logs are off.
	ChangeLogSocket string
}

// Run runs the controllers until SIGTERM or SIGINT.
func Run(o Options) error {
	log := newLogger(o.Debug)
	mgr, err := newManager(o)
	if err != nil {
		return err
	}

	options := o.Controllers
	options.Log, options.Metrics, options.Getenv = log.WithName(name), metrics.Registry, os.Getenv
	options.Clock, options.Timers = clock.RealClock{}, clock.RealClock{}
	if o.ChangeLogSocket != "" {
		// The socket is private to the pod, and the connection lasts as long as the process.
		conn, err := grpc.NewClient("unix:"+o.ChangeLogSocket, grpc.WithTransportCredentials(insecure.NewCredentials()))
		if err != nil {
			return fmt.Errorf("cannot use the change log socket %s: %w", o.ChangeLogSocket, err)
		}
		options.ChangeLogger = managed.NewGRPCChangeLogger(changelogs.NewChangeLogServiceClient(conn), managed.WithProviderVersion(name+":"+options.Version))
	}
	if err := controller.Setup(mgr, options); err != nil {
		return fmt.Errorf("cannot set up the controllers: %w", err)
	}

	selector := ""
	if options.Shard != nil {
		selector = options.Shard.String()
	}
	options.Log.Info("Starting", "version", options.Version, "poll", options.Poll.String(), "watch-label-selector", selector)
	return mgr.Start(signals.SetupSignalHandler())
}

// leaseName differs for each selector, whose own text may not be part of a name.
func leaseName(shard labels.Selector) string {
	const lease = "crossplane-leader-election-" + name
	if shard == nil {
		return lease
	}
	return lease + "-" + digest.Of(shard.String())[:10]
}

func newLogger(debug bool) logr.Logger {
	log := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: sourceAsText}))
	if debug {
		// Crossplane's debug level is logr's first. Deeper ones are client-go's noise.
		log = logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelInfo - 1}))
	}
	ctrllog.SetLogger(log)
	klog.SetLogger(log)
	return log
}

// sourceAsText is for controller-runtime's event sources, which have no JSON form.
func sourceAsText(_ []string, a slog.Attr) slog.Attr {
	if a.Key == "source" {
		return slog.String(a.Key, a.Value.String())
	}
	return a
}

func newManager(o Options) (manager.Manager, error) {
	cluster, err := config.GetConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot find a cluster; set KUBECONFIG, or run in one: %w", err)
	}
	// The API server warns of Crossplane's finalizer names, for each resource.
	cluster.WarningHandlerWithContext = ctrllog.NewKubeAPIWarningLogger(ctrllog.KubeAPIWarningLoggerOptions{Deduplicate: true})

	options, err := controller.ManagerOptions(o.Controllers.Shard)
	if err != nil {
		return nil, err
	}
	options.Cache.SyncPeriod = &o.Sync
	options.Metrics.BindAddress = o.MetricsBindAddress
	options.HealthProbeBindAddress = o.HealthProbeBindAddress
	options.PprofBindAddress = o.PprofBindAddress
	options.LeaderElection = o.LeaderElection
	options.LeaderElectionID = leaseName(o.Controllers.Shard)
	options.LeaderElectionNamespace = o.LeaderElectionNamespace
	options.LeaseDuration, options.RenewDeadline = new(leaseDuration), new(renewDeadline)
	// A planned hand-over need not wait for the lease. Safe because the process ends
	// as soon as the manager has stopped.
	options.LeaderElectionReleaseOnCancel = true

	mgr, err := controller.NewManager(cluster, options)
	if err != nil {
		return nil, fmt.Errorf("cannot create the controller manager: %w", err)
	}
	if err := errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("ping", healthz.Ping)); err != nil {
		return nil, fmt.Errorf("cannot add the probes: %w", err)
	}
	return mgr, nil
}
