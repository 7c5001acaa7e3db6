// Package explain words what the messages of all kinds have in common.
package explain

import (
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
)

// ForProvider is the path of the fields that describe a resource in AWS.
const ForProvider = "spec.forProvider"

// RequestReconcile is how a user has the provider try something once more.
const RequestReconcile = "set the " + meta.AnnotationKeyReconcileRequestedAt + " annotation to a new value"

// maxListed keeps a condition short when there is far too much to name.
const maxListed = 6

// Field returns the whole path of a field of ForProvider.
func Field(name string) string { return ForProvider + "." + name }

// List names the first few items, and counts the rest.
func List(items []string) string {
	if len(items) <= maxListed {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), len(items)-maxListed)
}
