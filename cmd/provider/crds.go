package main

import (
	"fmt"
	"io/fs"

	"github.com/alecthomas/kong"

	xpkg "github.com/provider-aws-steady/provider-aws-steady/package"
)

type crdsCommand struct{}

// Run prints the CRDs as one YAML stream; each file begins with its own ---.
func (crdsCommand) Run(command *kong.Context) error {
	return fs.WalkDir(xpkg.CRDs, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := xpkg.CRDs.ReadFile(path)
		if err == nil {
			_, err = command.Stdout.Write(text)
		}
		if err != nil {
			return fmt.Errorf("cannot print %s: %w", path, err)
		}
		return nil
	})
}
