package migrate

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The peers name each reference after the field that it fills in.
var (
	certificateReference = regexp.MustCompile(`(?i)certificate(chain)?(arn)?(Refs?|Selector)$`)
	attachmentReference  = regexp.MustCompile(`(?i)(transitGateway|transport)(vpc)?AttachmentId(Refs?|Selector)$`)

	// These services have certificates of their own.
	otherCertificates = []string{"acmpca", "dms", "iot", "lightsail"}
)

// noteDependant names each reference by which a peer's resource needs an old Certificate or
// attachment, also among the paths that it is patched in. It reports whether there is one.
func (c *conversion) noteDependant(object fields, patched ...string) bool {
	u := unstructured.Unstructured{Object: object}
	from, service := peerOf(u.GroupVersionKind().Group)
	if from == "" {
		return false
	}
	var paths []string
	walk("spec", object["spec"], func(path string, _ any) { paths = append(paths, path) })
	for _, path := range patched {
		for i := range path + "." {
			if i == len(path) || path[i] == '.' || path[i] == '[' {
				paths = append(paths, path[:i])
			}
		}
	}

	before := len(c.notes)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		const breaks = "%s refers to %s of the old provider, and cannot refer to this provider's; it breaks unless the old object stays, as a twin that only observes"
		switch {
		case certificateReference.MatchString(path) && !slices.Contains(otherCertificates, service):
			c.note(breaks, path+targetOf(&u, path), "a Certificate")
		case attachmentReference.MatchString(path) && !strings.Contains(u.GetKind(), "Peer"):
			c.note(breaks, path+targetOf(&u, path), "an attachment")
		}
	}
	return len(c.notes) > before
}

func targetOf(u *unstructured.Unstructured, path string) string {
	var target string
	walk("spec", u.Object["spec"], func(at string, value any) {
		if name, ok := value.(string); ok && at == path+".name" {
			target = " (" + name + ")"
		}
	})
	return target
}

// walk visits a value and all that is in it, in a fixed order.
func walk(path string, value any, visit func(path string, value any)) {
	visit(path, value)
	switch value := value.(type) {
	case fields:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			walk(strings.TrimPrefix(path+"."+key, "."), value[key], visit)
		}
	case []any:
		for i, item := range value {
			walk(fmt.Sprintf("%s[%d]", path, i), item, visit)
		}
	}
}
