package main

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/run"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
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
	options := run.Options{
		Controllers: controller.Options{
			Poll:                          c.Poll,
			MaxReconcileRate:              c.MaxReconcileRate,
			QuotaShare:                    c.AWSQuotaShare,
			AllowCrossNamespaceReferences: c.AllowCrossNamespaceReferences,
			Version:                       currentVersion(),
			StateMetricInterval:           c.PollStateMetric,
		},
		Debug:                   c.Debug,
		Sync:                    c.Sync,
		LeaderElection:          c.LeaderElection,
		LeaderElectionNamespace: c.LeaderElectionNamespace,
		MetricsBindAddress:      c.MetricsBindAddress,
		HealthProbeBindAddress:  c.HealthProbeBindAddress,
		PprofBindAddress:        c.PprofBindAddress,
	}
	if c.EnableChangelogs {
		options.ChangeLogSocket = c.ChangelogsSocketPath
	}
	shard, err := labels.Parse(c.WatchLabelSelector)
	if err != nil {
		return fmt.Errorf("--watch-label-selector: %w", err)
	}
	if !shard.Empty() {
		options.Controllers.Shard = shard
	}
	return run.Run(options)
}
