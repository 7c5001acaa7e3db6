// Command provider is provider-aws-steady: a Crossplane provider for ACM
// certificates, EKS add-ons and transit gateway VPC attachments.
package main

import (
	"fmt"
	"runtime/debug"

	"github.com/alecthomas/kong"
	_ "golang.org/x/crypto/x509roots/fallback" // The image has no CA roots but these.
)

const name = "provider-aws-steady"

// version is set by the linker.
var version string

type cli struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Run     runCommand     `cmd:"" default:"withargs" help:"Run the controllers. This is the default."`
	CRDs    crdsCommand    `cmd:"" name:"crds" help:"Print the CustomResourceDefinitions."`
	Migrate migrateCommand `cmd:"" help:"Convert manifests of provider-upjet-aws or the community provider-aws."`
}

func main() {
	command := kong.Parse(&cli{},
		kong.Name("provider"),
		kong.Description("A Crossplane provider for ACM certificates, EKS add-ons and transit gateway VPC attachments."),
		kong.Vars{"version": currentVersion()},
		kong.Help(printHelp),
	)
	command.FatalIfErrorf(command.Run())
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
