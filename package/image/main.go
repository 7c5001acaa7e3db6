// Command image writes the provider's runtime image as a tarball, without a container
// engine. The Dockerfile builds the same image with one.
package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

const (
	entrypoint = "provider"
	// user is the one that Crossplane runs providers as.
	user = "2000:2000"
)

func main() {
	program := flag.String("binary", "", "the static provider binary")
	arch := flag.String("arch", "", "its architecture, as in GOARCH")
	out := flag.String("out", "", "the tarball to write")
	flag.Parse()
	if err := write(*program, *arch, *out); err != nil {
		fmt.Fprintln(os.Stderr, "Cannot write the image:", err)
		os.Exit(1)
	}
}

func write(program, arch, out string) error {
	layer, err := layerOf(program)
	if err != nil {
		return err
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/" + entrypoint}, User: user},
	})
	if err != nil {
		return err
	}
	if image, err = mutate.AppendLayers(image, layer); err != nil {
		return err
	}
	return tarball.WriteToFile(out, name.MustParseReference("provider-aws-steady"), image)
}

// layerOf sets no times, so that the same binary gives the same image.
func layerOf(program string) (v1.Layer, error) {
	content, err := os.ReadFile(program)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	headerErr := w.WriteHeader(&tar.Header{Name: entrypoint, Mode: 0o755, Size: int64(len(content))})
	_, writeErr := w.Write(content)
	if err := errors.Join(headerErr, writeErr, w.Close()); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil })
}
