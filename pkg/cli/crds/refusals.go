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
	data := map[string]any{"spec": spec}
	for _, v := range compiled()[kind].Violations(data) {
		refusals = append(refusals, v.Path[1:]+" "+v.Problem)
	}
	for _, path := range Of(kind).repeats(data) {
		refusals = append(refusals, path[1:]+" has an entry twice")
	}
	return refusals
}
