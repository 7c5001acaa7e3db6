package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Open reads a file, or standard input for "-". It stops just past maxFileSize, which Read then refuses.
func Open(path string) (input Input, err error) {
	input, file := Input{Name: "standard input"}, os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return input, err
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		input.Name = path
	}
	input.Text, err = io.ReadAll(io.LimitReader(file, maxFileSize+1))
	return input, err
}

// OpenAll opens files, and the files in folders that `kubectl apply -R` would read.
func OpenAll(paths []string) (inputs []Input, _ error) {
	for _, path := range paths {
		open := func(file, inFolder string) error {
			input, err := Open(file)
			input.InFolder = inFolder
			inputs = append(inputs, input)
			return err
		}
		var err error
		if info, statErr := os.Stat(path); path == "-" || statErr != nil || !info.IsDir() {
			err = open(path, "")
		} else {
			err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
					return err
				}
				return open(filepath.Join(path, name), name)
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// A Set is what some files and folders hold.
type Set struct {
	Objects []Object
	// Skipped are the places of the documents in folders that are no Kubernetes objects.
	Skipped []string

	// kustomizations are the files of that name in folders.
	kustomizations []Input
}

// ReadPaths returns the objects of files and folders.
func ReadPaths(paths []string) (all Set, _ error) {
	inputs, err := OpenAll(paths)
	if err != nil {
		return Set{}, err
	}
	for _, input := range inputs {
		if err := all.Add(input); err != nil {
			return Set{}, err
		}
	}
	return all, nil
}

// Add reads a file. It refuses a named file or a pipe that holds no object, because that is what a
// failed template produces.
func (s *Set) Add(input Input) error {
	before := len(s.Objects)
	if strings.HasPrefix(filepath.Base(input.InFolder), "kustomization.") {
		s.kustomizations = append(s.kustomizations, input)
	}
	err := eachDocument(input, func(document any, place string) error {
		if input.InFolder != "" && !meantAsObject(document) {
			s.Skipped = append(s.Skipped, place)
			return nil
		}
		objects, err := objectsOf(document, place)
		s.Objects = append(s.Objects, objects...)
		return err
	})
	if err == nil && input.InFolder == "" && len(s.Objects) == before {
		return fmt.Errorf("there is no object in %s", input.Name)
	}
	return err
}

// EditedKustomizations returns the kustomizations that a base has too, but with another text.
func (s Set) EditedKustomizations(base Set) (names []string) {
	for _, k := range s.kustomizations {
		if slices.ContainsFunc(base.kustomizations, func(old Input) bool { return old.InFolder == k.InFolder && !bytes.Equal(old.Text, k.Text) }) {
			names = append(names, k.Name)
		}
	}
	return names
}

// meantAsObject tells a manifest, even one that lacks a field, from a Chart.yaml or a values.yaml.
func meantAsObject(document any) bool {
	fields, _ := document.(map[string]any)
	kind, version := fields["kind"] != nil, fields["apiVersion"] != nil
	return kind && version || (kind || version) && (fields["metadata"] != nil || fields["spec"] != nil)
}
