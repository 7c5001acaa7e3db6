package tags

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDiff(t *testing.T) {
	desired := map[string]string{"same": "1", "changed": "new", "added": "1", "empty": ""}
	observed := map[string]string{"same": "1", "changed": "old", "dropped": "1", "foreign": "1"}
	want := Change{Set: map[string]string{"changed": "new", "added": "1", "empty": ""}, Remove: []string{"dropped"}}
	if diff := cmp.Diff(want, Diff(desired, observed, []string{"same", "dropped", "long gone"})); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
