package document

import (
	"strconv"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
)

// Doubtful stands in Data for a value that YAML dialects read differently, such as yes,
// 010 or a mapping with a merge key, and for a number that no float64 holds.
type Doubtful struct{}

// Data returns what is sent in the types of encoding/json, or nil for a document that
// is unset or opaque.
func (d *Document) Data() map[string]any {
	if d == nil || d.sent == nil {
		return nil
	}
	data, _ := d.sent.data().(map[string]any)
	return data
}

func (v *value) data() any {
	switch v.kind {
	case kindNull:
		return nil
	case kindBool:
		return v.canonical == "true"
	case kindString:
		return v.canonical
	case kindNumber:
		if number, err := strconv.ParseFloat(v.canonical, 64); err == nil {
			return number
		}
	case kindList:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.data()
		}
		return items
	case kindMapping:
		if merge, ok := v.members["<<"]; ok && merge.key.kind == kindSpelling {
			break
		}
		members := make(map[string]any, len(v.members))
		for name, m := range v.members {
			members[name] = m.value.data()
		}
		return members
	case kindSpelling:
	}
	return Doubtful{}
}

// Path spells the keys and indexes that lead into data as Diff does.
func Path(data any, steps ...string) string {
	var path string
	for _, step := range steps {
		list, _ := data.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(list) {
			path, data = path+"["+step+"]", list[i]
			continue
		}
		members, _ := data.(map[string]any)
		path, data = path+segment(step), members[step]
	}
	return explain.Cut(path, MaxPathLength)
}
