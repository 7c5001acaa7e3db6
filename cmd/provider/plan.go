package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/alecthomas/kong"
	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/caller"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/plan"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// awsFlags are those of the commands that read AWS with the caller's credentials.
type awsFlags struct {
	Profile       string  `help:"The AWS profile. Default: the SDK's default chain."`
	AWSQuotaShare float64 `name:"aws-quota-share" default:"0.9" help:"The share of AWS's rate quotas to use. 0 turns the rate limits off."`
}

func (f awsFlags) access() caller.AWS {
	return caller.AWS{Config: caller.Profile(f.Profile), Clock: clock.RealClock{}, QuotaShare: f.AWSQuotaShare, Version: currentVersion()}
}

type planCommand struct {
	Filenames     []string `short:"f" name:"filename" sep:"none" placeholder:"PATH" xor:"objects" help:"A file or folder of manifests, or - for standard input. Default: the live objects."`
	Base          []string `sep:"none" placeholder:"PATH" xor:"deletions" help:"The manifests from before the change. What they have and -f lacks is planned as deleted."`
	Namespace     string   `short:"n" help:"The namespace of the live objects, and of manifests that name none. Default: the context's."`
	AllNamespaces bool     `short:"A" xor:"objects" help:"Plan the live objects of all namespaces."`
	Delete        bool     `xor:"deletions" help:"Show what deleting the objects would do."`
	Output        string   `short:"o" enum:"text,json,markdown" default:"text" help:"text, json or markdown."`
	FailOn        []string `enum:"change,destructive,held,warning,not-planned" placeholder:"FINDING" help:"Exit with 3 if one of these is found, and otherwise with 0: change, destructive, held, warning, not-planned."`
	FieldManager  string   `help:"Apply on the server side, as this manager. Default: as each object was last applied."`

	Kubeconfig string   `help:"The kubeconfig file. Default: as for kubectl."`
	Context    string   `help:"Its context."`
	AWS        awsFlags `embed:""`
	AssumeRole string   `placeholder:"ARN" help:"The role to assume in the account of each config, with {account} in place of the account's ID."`

	AllowCrossNamespaceReferences bool `help:"Give this if the provider runs with it."`
}

var roleTemplate = regexp.MustCompile(`^arn:aws[a-z-]*:iam::\{account\}:role/\S+$`)

// Validate is called by kong.
func (c *planCommand) Validate() error {
	switch {
	case len(c.Base) > 0 && len(c.Filenames) == 0:
		return errors.New("--base needs -f, with the manifests from after the change")
	case slices.Contains(c.Base, "-") && slices.Contains(c.Filenames, "-"):
		return errors.New("only one of -f and --base can be standard input; give the other as <(command)")
	case c.AssumeRole != "" && !roleTemplate.MatchString(c.AssumeRole):
		return errors.New("--assume-role must be like arn:aws:iam::{account}:role/plan")
	default:
		return nil
	}
}

// Run ends with the report's exit code.
func (c *planCommand) Run(command *kong.Context) error {
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())

	head, headErr := manifest.ReadPaths(c.Filenames)
	base, baseErr := manifest.ReadPaths(c.Base)
	if err := errors.Join(headErr, baseErr); err != nil {
		return err
	}
	if skipped := slices.Concat(head.Skipped, base.Skipped); len(skipped) > 0 {
		fmt.Fprintf(command.Stderr, "Skipped %d that are not Kubernetes objects: %s\n", len(skipped), explain.List(skipped))
	}
	if len(c.Base) > 0 && len(base.Objects) == 0 {
		return errors.New("there is no object in " + explain.List(c.Base))
	}
	if len(c.Filenames) > 0 && len(head.Objects)+len(base.Objects) == 0 {
		return errors.New("there is no object in " + explain.List(c.Filenames))
	}

	cluster, namespace, err := caller.LoadKubeconfig(c.Kubeconfig, c.Context, c.Namespace)
	if err != nil {
		return err
	}
	if c.AllNamespaces {
		namespace = ""
	}
	options := plan.Options{Cluster: cluster, AWS: c.AWS.access(), Progress: caller.Progress("Planned"), AllowCrossNamespaceReferences: c.AllowCrossNamespaceReferences}
	options.AWS.Role = c.AssumeRole
	report, err := plan.Run(context.Background(), options, plan.Request{
		Manifests: head.Objects, Base: base.Objects, EditedKustomizations: head.EditedKustomizations(base),
		Namespace: namespace, Delete: c.Delete, FieldManager: c.FieldManager,
	})
	if err != nil {
		return err
	}
	if err := report.Print(os.Stdout, c.Output); err != nil {
		return err
	}
	return exitError(report.ExitCode(c.FailOn...))
}
