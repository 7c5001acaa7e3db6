// Package xpkg holds the files of the Crossplane package that the binary needs too.
package xpkg

import "embed"

// CRDs has the generated CustomResourceDefinitions, as crds/*.yaml.
//
//go:embed crds/*.yaml
var CRDs embed.FS
