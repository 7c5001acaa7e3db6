package manifest

import (
	"bytes"
	"fmt"

	goyaml "go.yaml.in/yaml/v2"
)

const (
	// maxFileSize has room for what `kubectl get -o yaml` prints of 10,000 objects.
	maxFileSize = 64 << 20

	// maxDepth has room for an add-on's deepest configuration inside a Composition.
	maxDepth = 128

	// The aliases of a file may expand it to aliasFactor times its size, plus aliasAllowance. Each key and
	// value counts as its length plus nodeSize.
	aliasFactor    = 8
	aliasAllowance = 4 << 20
	nodeSize       = 8
)

var (
	errTooLarge   = fmt.Errorf("it is larger than %d MiB; split it into several files", maxFileSize>>20)
	errTooDeep    = fmt.Errorf("it nests more than %d levels deep", maxDepth)
	errTooAliased = fmt.Errorf("its aliases expand the file to more than %d times its size plus %d MiB", aliasFactor, aliasAllowance>>20)
)

// An aliasBudget is how many more bytes the documents of a file may expand to.
type aliasBudget int

// spend measures a document before its aliases are copied, as the conversion to JSON does.
func (b *aliasBudget) spend(text []byte) error {
	// Without an anchor there can be no alias. Text that does not parse is left for the decoder to report.
	var document any
	if bytes.ContainsRune(text, '&') && goyaml.Unmarshal(text, &document) == nil {
		b.spendOn(document)
	}
	if *b < 0 {
		return errTooAliased
	}
	return nil
}

func (b *aliasBudget) spendOn(value any) {
	*b -= nodeSize
	switch value := value.(type) {
	case string:
		*b -= aliasBudget(len(value))
	case []any:
		for _, item := range value {
			b.spendOn(item)
		}
	case map[any]any:
		for key, member := range value {
			b.spendOn(key)
			b.spendOn(member)
		}
	}
}

func depthOf(value any) (depth int) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			depth = max(depth, depthOf(item))
		}
	case map[string]any:
		for _, member := range value {
			depth = max(depth, depthOf(member))
		}
	default:
		return 0
	}
	return depth + 1
}
