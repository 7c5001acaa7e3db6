// Command provider is provider-aws-steady: a Crossplane provider for ACM
// certificates, EKS add-ons and transit gateway VPC attachments.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/alecthomas/kong"
	_ "golang.org/x/crypto/x509roots/fallback" // The image has no CA roots but these.
)

// version is set by the linker.
var version string

type cli struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Run     runCommand     `cmd:"" default:"withargs" help:"Run the controllers. This is the default."`
	Plan    planCommand    `cmd:"" help:"Show what applying manifests would do in AWS. It writes nothing."`
	CRDs    crdsCommand    `cmd:"" name:"crds" help:"Print the CustomResourceDefinitions."`
	Import  importCommand  `cmd:"" help:"Print a manifest for each resource that exists in an AWS account. It writes nothing."`
	Migrate migrateCommand `cmd:"" help:"Convert resources, configs and Compositions of provider-upjet-aws or the community provider-aws."`
}

// An exitError ends the process with a code, once a command has said all.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	command := kong.Parse(&cli{},
		kong.Name("provider"),
		kong.Description("A Crossplane provider for ACM certificates, EKS add-ons and transit gateway VPC attachments."),
		kong.Vars{"version": currentVersion()},
		kong.Help(printHelp),
		kong.Exit(func(code int) { os.Exit(min(code, 1)) }), // kong has a code of its own for bad flags.
	)
	err := command.Run()
	if code, ok := errors.AsType[exitError](err); ok {
		os.Exit(int(code))
	}
	command.FatalIfErrorf(err)
}

// printHelp adds the default command's flags to the list of commands.
func printHelp(options kong.HelpOptions, command *kong.Context) error {
	if err := kong.DefaultHelpPrinter(options, command); err != nil || command.Selected() != nil {
		return err
	}
	run, err := kong.Trace(command.Kong, []string{"run"})
	if err != nil {
		return err
	}
	fmt.Fprintln(command.Stdout)
	return kong.DefaultHelpPrinter(options, run)
}

// currentVersion falls back on the module's version, which go install records.
func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
