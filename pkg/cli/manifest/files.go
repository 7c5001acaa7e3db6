package manifest

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Open reads a file, or standard input for "-".
func Open(file string) (Input, error) {
	if file == "-" {
		text, err := io.ReadAll(os.Stdin)
		return Input{Name: "standard input", Text: text}, err
	}
	text, err := os.ReadFile(file)
	return Input{Name: file, Text: text}, err
}

// ReadPaths returns the objects in files and folders. It refuses paths that hold no object at
// all, because that is what a failed template produces.
func ReadPaths(paths []string) ([]Object, error) {
	var all []Object
	for _, path := range paths {
		files, err := filesIn(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			input, err := Open(file)
			if err != nil {
				return nil, err
			}
			input.Lenient = true
			objects, err := Read(input)
			if err != nil {
				return nil, err
			}
			all = append(all, objects...)
		}
	}
	if len(paths) > 0 && len(all) == 0 {
		return nil, errors.New("there is no object in " + strings.Join(paths, ", "))
	}
	return all, nil
}

// filesIn returns the manifests in a folder and below it, but for hidden folders. Any other path is itself.
func filesIn(path string) ([]string, error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // Reading it gives the error.
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)):
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	return files, err
}
