package crds

import (
	"sync"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/schema"
)

var compiled = sync.OnceValue(func() map[string]*schema.Schema {
	byKind := map[string]*schema.Schema{}
	for kind, text := range schemas() {
		var err error
		byKind[kind], err = schema.Compile(text)
		must(err)
	}
	return byKind
})

// Refusals says what a kind's schema refuses in a spec. It does not run the schema's CEL rules.
func Refusals(kind string, spec any) (refusals []string) {
	data := map[string]any{"spec": withoutNulls(spec)}
	for _, v := range compiled()[kind].Violations(data) {
		refusals = append(refusals, v.Path[1:]+" "+v.Problem)
	}
	for _, path := range Of(kind).repeats(data) {
		refusals = append(refusals, path[1:]+" has an entry twice")
	}
	return refusals
}

// withoutNulls drops the fields that are null, as the API server does.
func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for name, member := range value {
			if member != nil {
				kept[name] = withoutNulls(member)
			}
		}
		return kept
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withoutNulls(item)
		}
		return items
	default:
		return value
	}
}
