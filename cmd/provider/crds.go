package main

import (
	"github.com/alecthomas/kong"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/crds"
)

type crdsCommand struct{}

// Run prints the CRDs.
func (crdsCommand) Run(command *kong.Context) error { return crds.Print(command.Stdout) }
