// Command provider is provider-aws-steady: a Crossplane provider for ACM
// certificates, EKS add-ons and transit gateway VPC attachments.
package main

import (
	"runtime/debug"

	"github.com/alecthomas/kong"
)

const name = "provider-aws-steady"

// version is set by the linker.
var version string

type cli struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Run  runCommand  `cmd:"" default:"withargs" help:"Run the controllers. This is the default."`
	CRDs crdsCommand `cmd:"" name:"crds" help:"Print the CustomResourceDefinitions."`
}

func main() {
	command := kong.Parse(&cli{},
		kong.Name("provider"),
		kong.Description("A Crossplane provider for ACM certificates, EKS add-ons and transit gateway VPC attachments."),
		kong.Vars{"version": currentVersion()},
	)
	command.FatalIfErrorf(command.Run())
}

// currentVersion falls back on the module's version, which go install records.
func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
