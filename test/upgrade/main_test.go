//go:build upgrade

// Package upgrade replaces an earlier release with today's code, and checks that users
// notice nothing. Run it with `make test-upgrade`.
package upgrade

import (
	"flag"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

const todaysCRDs = "../../package/crds"

// A release is the directory of an earlier release's files, with its binary as ./provider.
type release string

// releases are in the order of their versions, from 0.1.0 on.
var releases []release

func TestMain(m *testing.M) {
	flag.Func("release", "the absolute path of a release's files; give it once for each, oldest first", func(dir string) error {
		releases = append(releases, release(dir))
		return nil
	})
	harness.Main(m)
}

// file returns the path of one of the release's files.
func (r release) file(name string) string { return filepath.Join(string(r), name) }

func (r release) isFirst() bool { return r == releases[0] }

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	t.Parallel()
	if len(releases) == 0 {
		t.Fatal("-release is not set: run make test-upgrade")
	}
	for _, r := range releases {
		t.Run(filepath.Base(string(r))[:7], func(t *testing.T) {
			t.Parallel()
			test(t, r)
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectKept checks that all that the release had is still there.
func expectKept(t *testing.T, what string, before, now sets.Set[string]) {
	t.Helper()
	if len(before) == 0 {
		t.Errorf("found none of the release's %s", what)
	}
	if gone := before.Difference(now); len(gone) > 0 {
		t.Errorf("these %s are gone: %q", what, sets.List(gone))
	}
}
