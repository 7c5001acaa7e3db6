package importer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// managers are the tools that mark their resources with tags. Terraform and eksctl leave no such mark.
var managers = []struct {
	// keys matches the keys of the tool's tags.
	keys        *regexp.Regexp
	name, letGo string
}{
	{regexp.MustCompile(`^aws:cloudformation:`), "CloudFormation", "set DeletionPolicy: Retain on it, update the stack, and then remove it from the template"},
	{regexp.MustCompile(`^services\.k8s\.aws/`), "ACK", "annotate its object with services.k8s.aws/deletion-policy: retain, and then delete that object"},
	{regexp.MustCompile(`^crossplane-(kind|name|namespace|providerconfig(-kind)?)$`), "another Crossplane provider, such as provider-upjet-aws", "give its object managementPolicies: [Observe], and then delete that object"},
	{regexp.MustCompile("^" + regexp.QuoteMeta(v1alpha1.TagKeyUID) + "$"), "an object of this provider", "give that object deletionPolicy: Orphan, and then delete it. If it is gone, set the " +
		v1alpha1.AnnotationKeyTakeOverFrom + " annotation of the new object to the value of the tag " + v1alpha1.TagKeyUID},
}

func otherManagers(tags map[string]string) (notes []string) {
	for _, m := range managers {
		if slices.ContainsFunc(slices.Collect(maps.Keys(tags)), m.keys.MatchString) {
			notes = append(notes, fmt.Sprintf("its tags show that it is managed by %s. To make that let go, %s", m.name, m.letGo))
		}
	}
	return notes
}

// usersTags leaves out the tags of AWS and of other managers.
func usersTags(tags map[string]string) map[string]string {
	kept := maps.Clone(tags)
	maps.DeleteFunc(kept, func(key, _ string) bool { return strings.HasPrefix(key, "aws:") })
	for _, m := range managers {
		maps.DeleteFunc(kept, func(key, _ string) bool { return m.keys.MatchString(key) })
	}
	return kept
}
