package intern

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/google/go-cmp/cmp"
)

type tags map[string]string

type item struct{ Name string }

type object struct {
	Name    string
	Pointer *string
	Unset   *item
	Items   []item
	Raw     []byte
	Time    time.Time

	Labels, Empty, None map[string]string
	Tags                tags
	Counts              map[string]int
}

// newObject shares no memory with another.
func newObject(name string) *object {
	own := func() string { return strings.Clone(name) }
	return &object{
		Name: own(), Pointer: new(own()), Items: append(make([]item, 0, 8), item{own()}), Raw: []byte(name), Time: time.Unix(1, 0),
		Labels: map[string]string{own(): own()}, Empty: map[string]string{}, Tags: tags{own(): own()}, Counts: map[string]int{own(): 1},
	}
}

func TestCompactChangesNoValue(t *testing.T) {
	var table Table
	for _, name := range []string{"", "a", "a", `a":"a`} {
		o := newObject(name)
		table.Compact(o)
		table.Compact(o)
		if diff := cmp.Diff(newObject(name), o); diff != "" {
			t.Errorf("%q: -before, +after:\n%s", name, diff)
		}
	}
}

func TestMapsThatPrintAlikeStayApart(t *testing.T) {
	var table Table
	table.Compact(&object{Labels: map[string]string{"a": "b c:d"}})
	o := &object{Labels: map[string]string{"a": "b", "c": "d"}}
	if table.Compact(o); len(o.Labels) != 2 {
		t.Errorf("want two labels, got %q", o.Labels)
	}
}

func TestEqualValuesShareMemory(t *testing.T) {
	var table Table
	first, second := newObject("name"), newObject("name")
	table.Compact(first)
	table.Compact(second)
	for field, s := range map[string]string{"Name": second.Name, "Pointer": *second.Pointer, "Items": second.Items[0].Name, "Tags": second.Tags["name"]} {
		if unsafe.StringData(s) != unsafe.StringData(first.Name) {
			t.Errorf("%s has a string of its own", field)
		}
	}
	if reflect.ValueOf(first.Labels).Pointer() != reflect.ValueOf(second.Tags).Pointer() {
		t.Error("two equal maps are apart")
	}
	if cap(second.Items) != 1 {
		t.Errorf("want room for one item, got %d", cap(second.Items))
	}
}

func TestTableIsBounded(t *testing.T) {
	var table Table
	for n := range 3 * size {
		table.Compact(&item{Name: fmt.Sprint(n)})
	}
	if len(table.strings) > size {
		t.Errorf("want at most %d strings, got %d", size, len(table.strings))
	}
}
