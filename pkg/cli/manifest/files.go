package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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

// A Set is what some files and folders hold.
type Set struct {
	Objects []Object
	// Skipped are the places of the documents in folders that are no Kubernetes objects.
	Skipped []string
}

// ReadPaths reads files, and folders as `kubectl apply -R` does. It refuses a named file or a pipe that
// holds no object, because that is what a failed template produces.
func ReadPaths(paths []string) (all Set, _ error) {
	for _, path := range paths {
		read := all.addFile
		if info, err := os.Stat(path); path != "-" && err == nil && info.IsDir() {
			read = all.addFolder
		}
		if err := read(path); err != nil {
			return Set{}, err
		}
	}
	return all, nil
}

func (s *Set) addFile(path string) error {
	input, err := Open(path)
	if err != nil {
		return err
	}
	objects, err := Read(input)
	if err == nil && len(objects) == 0 {
		return fmt.Errorf("there is no object in %s", input.Name)
	}
	s.Objects = append(s.Objects, objects...)
	return err
}

func (s *Set) addFolder(path string) error {
	return fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) {
			return err
		}
		input, err := Open(filepath.Join(path, name))
		if err != nil {
			return err
		}
		return eachDocument(input, func(document any, place string) error {
			if !meantAsObject(document) {
				s.Skipped = append(s.Skipped, place)
				return nil
			}
			objects, err := objectsOf(document, place)
			s.Objects = append(s.Objects, objects...)
			return err
		})
	})
}

// meantAsObject tells a manifest, even one that lacks a field, from a Chart.yaml or a values.yaml.
func meantAsObject(document any) bool {
	fields, _ := document.(map[string]any)
	kind, version := fields["kind"] != nil, fields["apiVersion"] != nil
	return kind && version || (kind || version) && (fields["metadata"] != nil || fields["spec"] != nil)
}
