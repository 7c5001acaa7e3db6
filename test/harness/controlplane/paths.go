package controlplane

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Root returns the top of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("the working directory is not inside the checkout")
}

// Binary returns the path of etcd, kube-apiserver or kubectl: in
// KUBEBUILDER_ASSETS if that is set, or else where the Makefile installs them.
func Binary(name string) (string, error) {
	dir := os.Getenv("KUBEBUILDER_ASSETS")
	if dir == "" {
		root, err := Root()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(root, ".work", "kube", "bin")
	}
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("cannot find %s (run make control-plane, or set KUBEBUILDER_ASSETS): %w", name, err)
	}
	return path, nil
}
