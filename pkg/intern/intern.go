// Package intern makes cached objects small. Most of an object's strings are those of its
// neighbours or stand in it twice, and so it is with its labels and tags.
package intern

import (
	"fmt"
	"reflect"
	"sync"
)

// size bounds a Table. It is enough for a hundred objects to share what they have in common.
const size = 2048

// A Table has the values that it saw lately. Its zero value is ready to use.
type Table struct {
	mu      sync.Mutex
	strings map[string]string
	// maps are by their text.
	maps map[string]map[string]string
}

// Compact lets the strings and the maps of strings in a struct's exported fields share
// their memory with equal ones, and leaves its slices no room to spare. Nobody else may be
// using the struct, and nobody may modify its maps afterwards.
func (t *Table) Compact(pointer any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.strings == nil || len(t.strings)+len(t.maps) >= size {
		t.strings, t.maps = make(map[string]string, size), map[string]map[string]string{}
	}
	t.compact(reflect.ValueOf(pointer))
}

var stringMap = reflect.TypeFor[map[string]string]()

func (t *Table) compact(v reflect.Value) {
	switch kind := v.Kind(); {
	case !v.CanInterface():
	case kind == reflect.String:
		v.SetString(t.sharedString(v.String()))
	case kind == reflect.Pointer && !v.IsNil():
		t.compact(v.Elem())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			t.compact(v.Field(i))
		}
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		if v.Cap() > v.Len() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			t.compact(v.Index(i))
		}
	case kind == reflect.Map && !v.IsNil() && v.CanConvert(stringMap):
		m, _ := reflect.TypeAssert[map[string]string](v.Convert(stringMap))
		v.Set(reflect.ValueOf(t.sharedMap(m)))
	}
}

func (t *Table) sharedString(s string) string {
	if known, ok := t.strings[s]; ok {
		return known
	}
	t.strings[s] = s
	return s
}

func (t *Table) sharedMap(m map[string]string) map[string]string {
	text := fmt.Sprintf("%q", m)
	shared, ok := t.maps[text]
	if !ok {
		shared = make(map[string]string, len(m))
		for key, value := range m {
			shared[t.sharedString(key)] = t.sharedString(value)
		}
		t.maps[text] = shared
	}
	return shared
}
