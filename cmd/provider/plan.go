package main

import (
	"context"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
)

type planCommand struct {
	Filenames     []string `short:"f" name:"filename" sep:"none" placeholder:"PATH" xor:"objects" help:"A file or folder of manifests, or - for standard input. Default: the live objects."`
	Namespace     string   `short:"n" help:"The namespace of the live objects, and of manifests that name none. Default: the context's."`
	AllNamespaces bool     `short:"A" xor:"objects" help:"Plan the live objects of all namespaces."`
	Delete        bool     `help:"Show what deleting the objects would do."`
	Output        string   `short:"o" enum:"text,json" default:"text" help:"text or json."`
	FieldManager  string   `help:"Apply on the server side, as this manager. Default: as each object was last applied."`

	Kubeconfig string `help:"The kubeconfig file. Default: as for kubectl."`
	Context    string `help:"Its context."`
	Profile    string `help:"The AWS profile. Default: the SDK's default chain."`

	AWSQuotaShare                 float64 `name:"aws-quota-share" default:"0.9" help:"The share of AWS's rate quotas to use. 0 turns the rate limits off."`
	AllowCrossNamespaceReferences bool    `help:"Give this if the provider runs with it."`
}

// Run ends with 0 for no change, 2 for changes or holds, and 1 for an error.
func (c *planCommand) Run() (err error) {
	ctx := context.Background()
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	request := plan.Request{Delete: c.Delete, FieldManager: c.FieldManager}
	if request.Manifests, err = manifest.ReadPaths(c.Filenames); err != nil {
		return err
	}
	options := plan.Options{
		Clock: clock.RealClock{}, Version: currentVersion(), Progress: plan.Progress(),
		QuotaShare: c.AWSQuotaShare, AllowCrossNamespaceReferences: c.AllowCrossNamespaceReferences,
	}
	if options.Cluster, request.Namespace, err = plan.LoadKubeconfig(c.Kubeconfig, c.Context, c.Namespace); err != nil {
		return err
	}
	if options.AWS, err = plan.LoadAWSConfig(ctx, c.Profile); err != nil {
		return err
	}
	if c.AllNamespaces {
		request.Namespace = ""
	}
	report, err := plan.Run(ctx, options, request)
	if err != nil {
		return err
	}
	if err := report.Print(os.Stdout, c.Output); err != nil {
		return err
	}
	return exitError(report.ExitCode())
}
