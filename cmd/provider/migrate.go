package main

import (
	"errors"
	"fmt"

	"github.com/alecthomas/kong"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/migrate"
)

type migrateCommand struct {
	Files     []string `arg:"" optional:"" name:"file" help:"YAML or JSON files, or folders. Default, or -: standard input."`
	Namespace string   `short:"n" help:"The namespace for resources that were cluster-scoped, and the one that may use configs that were. Default: kubectl's, or in a Composition the claim's."`
	Manage    bool     `help:"Give the provider full control, and keep an orphan policy. Default: only observe."`
	DropTwins bool     `help:"Take the old resources out of a Composition. Only for composites that have run what --manage gives."`
}

// Validate is called by kong.
func (c *migrateCommand) Validate() error {
	if c.DropTwins && !c.Manage {
		return errors.New("--drop-twins needs --manage, or nothing would manage the resources")
	}
	return checkNamespace(c.Namespace)
}

func checkNamespace(name string) error {
	if problems := validation.IsDNS1123Label(name); name != "" && len(problems) > 0 {
		return fmt.Errorf("--namespace: %s", problems[0])
	}
	return nil
}

// Run prints nothing to standard output unless all files can be converted.
func (c *migrateCommand) Run(command *kong.Context) error {
	if len(c.Files) == 0 {
		c.Files = []string{"-"}
	}
	inputs, err := manifest.OpenAll(c.Files)
	if err != nil {
		return err
	}
	result, err := migrate.Convert(inputs, migrate.Options{Namespace: c.Namespace, Manage: c.Manage, DropTwins: c.DropTwins})
	if err != nil {
		return err
	}
	return printManifests(command, result.YAML, result.Notes)
}

func printManifests(command *kong.Context, manifests []byte, notes []string) error {
	for _, note := range notes {
		fmt.Fprintln(command.Stderr, note)
	}
	_, err := command.Stdout.Write(manifests)
	return err
}
