package lifecycle

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"
)

func TestFullLaneParksOnlyItsOwn(t *testing.T) {
	l, polls, edits := newLanes(1), laneKey{routine: true}, laneKey{}
	object := func(name string) types.NamespacedName { return types.NamespacedName{Name: name} }
	var admitted []bool
	for _, name := range []string{"running", "edited", "first", "second", "first"} {
		admitted = append(admitted, l.enter(polls, object(name)))
	}
	admitted = append(admitted, l.enter(edits, object("edited")))
	if diff := cmp.Diff([]bool{true, false, false, false, false, true}, admitted); diff != "" {
		t.Errorf("admitted: -want, +got:\n%s", diff)
	}

	// The one that was edited has left the queue, and the first has kept its place.
	if diff := cmp.Diff([]types.NamespacedName{object("first")}, l.leave(polls)); diff != "" {
		t.Errorf("called up: -want, +got:\n%s", diff)
	}
}
