//go:build upgrade

package upgrade

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

// Compositions are Crossplane's kinds: TestFieldsAreKept covers what they patch.
func TestExamplesAreAdmitted(t *testing.T) { forEachRelease(t, examplesAreAdmitted) }

func examplesAreAdmitted(t *testing.T, r release) {
	w := harness.New(t, harness.WithoutProvider())
	args := []string{"apply", "--dry-run=server", "--validate=strict"}
	must(t, filepath.WalkDir(r.file("examples"), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "compositions":
			return fs.SkipDir
		case !entry.IsDir():
			args = append(args, "--filename="+path)
		}
		return nil
	}))
	_, err := w.Kubectl(args...)
	must(t, err)
}

func TestFieldsAreKept(t *testing.T) { forEachRelease(t, fieldsAreKept) }

func fieldsAreKept(t *testing.T, r release) {
	expectKept(t, "fields", fieldsOf(t, r.file("package/crds")), fieldsOf(t, todaysCRDs))
}

// fieldsOf returns the path and type of each field that a directory's CRDs serve.
func fieldsOf(t *testing.T, dir string) sets.Set[string] {
	t.Helper()
	fields := sets.New[string]()
	var walk func(path string, schema apiextensionsv1.JSONSchemaProps)
	walk = func(path string, schema apiextensionsv1.JSONSchemaProps) {
		fields.Insert(path + " (" + schema.Type + ")")
		if schema.Type == "number" {
			// Every integer is one, so what was valid still is. The reverse would be a break.
			fields.Insert(path + " (integer)")
		}
		if schema.Items != nil {
			walk(path+"[]", *schema.Items.Schema)
		}
		for name, field := range schema.Properties {
			walk(path+"."+name, field)
		}
	}
	files, err := filepath.Glob(filepath.Join(dir, "*.yaml"))
	must(t, err)
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		var crd apiextensionsv1.CustomResourceDefinition
		must(t, yaml.Unmarshal(text, &crd))
		for _, version := range crd.Spec.Versions {
			if version.Served {
				walk(crd.Name+"/"+version.Name, *version.Schema.OpenAPIV3Schema)
			}
		}
	}
	return fields
}

func TestFlagsAreKept(t *testing.T) { forEachRelease(t, flagsAreKept) }

func flagsAreKept(t *testing.T, r release) {
	commands := []string{"run", "crds", "migrate"}
	if !r.isFirst() {
		commands = append(commands, "plan")
	}
	for _, command := range commands {
		expectKept(t, "flags of "+command, flagsOf(t, r.file("provider"), command), flagsOf(t, harness.BinaryPath(t), command))
	}
}

// flagsOf returns a command's flags, long and short, and the variables that set them.
func flagsOf(t *testing.T, program, command string) sets.Set[string] {
	t.Helper()
	help, err := exec.CommandContext(t.Context(), program, command, "--help").Output()
	must(t, err)
	flags := sets.New[string]()
	for _, match := range regexp.MustCompile(`(?m)^ {2,6}(?:(-\w), )?(--[\w-]+)|(\$[A-Z_]+)`).FindAllStringSubmatch(string(help), -1) {
		flags.Insert(match[1:]...)
	}
	return flags.Delete("")
}
