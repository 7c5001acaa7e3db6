package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"time"

	changelogs "github.com/crossplane/crossplane-runtime/v2/apis/changelogs/proto/v1alpha1"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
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

// gcPercent spends a little CPU to save memory: the heap is mostly a cache that stays.
const gcPercent = 35

// The leader's lease is as long as Crossplane's own, so that the process outlives a
// stall of the API server.
const (
	leaseDuration = 60 * time.Second
	renewDeadline = 50 * time.Second
)

type runCommand struct {
	Debug bool `short:"d" help:"Log more, and as text."`

	Poll             time.Duration `default:"1m" help:"How often each resource is checked for drift. At least 1s."`
	Sync             time.Duration `short:"s" default:"1h" help:"How often the cache replays its objects. It causes no call to AWS."`
	PollStateMetric  time.Duration `default:"5s" help:"How often resources are counted for the crossplane_managed_resource_* metrics. 0 turns that off."`
	MaxReconcileRate int           `default:"10" help:"How many resources of one kind, config and region are reconciled at once."`
	AWSQuotaShare    float64       `name:"aws-quota-share" default:"0.9" help:"The share of AWS's rate quotas that the provider may use. 0 turns the rate limits off."`

	AllowCrossNamespaceReferences bool `help:"Let references and selectors name another namespace."`

	WatchLabelSelector string `placeholder:"SELECTOR" help:"Reconcile only the resources whose labels match, as in shard=a. Default: all."`

	LeaderElection          bool   `short:"l" env:"LEADER_ELECTION" help:"Elect one of several replicas to do the work."`
	LeaderElectionNamespace string `env:"POD_NAMESPACE" help:"The namespace of the leader's Lease. Default: the pod's."`

	MetricsBindAddress     string `default:":8080" help:"Where metrics are served. 0 turns them off."`
	HealthProbeBindAddress string `default:":8081" help:"Where /healthz and /readyz are served. 0 turns them off."`
	PprofBindAddress       string `help:"Where Go's profiles are served. Default: nowhere."`

	EnableManagementPolicies bool   `default:"true" env:"ENABLE_MANAGEMENT_POLICIES" help:"Accepted for shared runtime configs. Management policies are always on."`
	EnableChangelogs         bool   `env:"ENABLE_CHANGE_LOGS" help:"Send each write to Crossplane's change log sidecar."`
	ChangelogsSocketPath     string `default:"/var/run/changelogs/changelogs.sock" env:"CHANGELOGS_SOCKET_PATH" help:"The sidecar's socket."`
}

// Validate is called by kong.
func (c *runCommand) Validate() error {
	switch {
	case c.Poll < time.Second:
		return errors.New("--poll must be at least 1s")
	case c.Sync < 0 || c.PollStateMetric < 0:
		return errors.New("--sync and --poll-state-metric cannot be negative")
	case c.MaxReconcileRate < 1:
		return errors.New("--max-reconcile-rate must be at least 1")
	case !(c.AWSQuotaShare >= 0 && c.AWSQuotaShare <= 1):
		return errors.New("--aws-quota-share must be from 0 to 1")
	default:
		return nil
	}
}

// Run runs the controllers until SIGTERM or SIGINT.
func (c *runCommand) Run() error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	log := c.newLogger()
	shard, err := c.shard()
	if err != nil {
		return err
	}
	mgr, err := c.newManager(shard)
	if err != nil {
		return err
	}

	options := controller.Options{
		Log:                           logging.NewLogrLogger(log.WithName(name)),
		Clock:                         clock.RealClock{},
		Metrics:                       metrics.Registry,
		Poll:                          c.Poll,
		MaxReconcileRate:              c.MaxReconcileRate,
		QuotaShare:                    c.AWSQuotaShare,
		AllowCrossNamespaceReferences: c.AllowCrossNamespaceReferences,
		Shard:                         shard,
		Version:                       currentVersion(),
		Getenv:                        os.Getenv,
		StateMetricInterval:           c.PollStateMetric,
	}
	if c.EnableChangelogs {
		// The socket is private to the pod, and the connection lasts as long as the process.
		conn, err := grpc.NewClient("unix:"+c.ChangelogsSocketPath, grpc.WithTransportCredentials(insecure.NewCredentials()))
		if err != nil {
			return fmt.Errorf("cannot use the change log socket %s: %w", c.ChangelogsSocketPath, err)
		}
		options.ChangeLogger = managed.NewGRPCChangeLogger(changelogs.NewChangeLogServiceClient(conn), managed.WithProviderVersion(name+":"+currentVersion()))
	}
	if err := controller.Setup(mgr, options); err != nil {
		return fmt.Errorf("cannot set up the controllers: %w", err)
	}

	options.Log.Info("Starting", "version", currentVersion(), "poll", c.Poll.String(), "watch-label-selector", c.WatchLabelSelector)
	return mgr.Start(signals.SetupSignalHandler())
}

// shard returns nil for all resources.
func (c *runCommand) shard() (labels.Selector, error) {
	selector, err := labels.Parse(c.WatchLabelSelector)
	if err != nil {
		return nil, fmt.Errorf("--watch-label-selector: %w", err)
	}
	if selector.Empty() {
		return nil, nil //nolint:nilnil // No selector is no error.
	}
	return selector, nil
}

// leaseName differs for each selector, whose own text may not be part of a name.
func leaseName(shard labels.Selector) string {
	const lease = "crossplane-leader-election-" + name
	if shard == nil {
		return lease
	}
	return lease + "-" + digest.Of(shard.String())[:10]
}

func (c *runCommand) newLogger() logr.Logger {
	log := logr.FromSlogHandler(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{ReplaceAttr: sourceAsText}))
	if c.Debug {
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

func (c *runCommand) newManager(shard labels.Selector) (manager.Manager, error) {
	cluster, err := config.GetConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot find a cluster; set KUBECONFIG, or run in one: %w", err)
	}
	// The API server warns of Crossplane's finalizer names, for each resource.
	cluster.WarningHandlerWithContext = ctrllog.NewKubeAPIWarningLogger(ctrllog.KubeAPIWarningLoggerOptions{Deduplicate: true})

	options, err := controller.ManagerOptions(shard)
	if err != nil {
		return nil, err
	}
	options.Cache.SyncPeriod = &c.Sync
	options.Metrics.BindAddress = c.MetricsBindAddress
	options.HealthProbeBindAddress = c.HealthProbeBindAddress
	options.PprofBindAddress = c.PprofBindAddress
	options.LeaderElection = c.LeaderElection
	options.LeaderElectionID = leaseName(shard)
	options.LeaderElectionNamespace = c.LeaderElectionNamespace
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
