package migrate

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/manifest"
)

// This file is about input that is not converted, and still concerns the three kinds.

const useImport = "migrate converts only Crossplane's objects; use provider import, which reads the resources from AWS"

// isTerraform recognises a state or a configuration by the error that reading it has given.
func isTerraform(input manifest.Input, err error) bool {
	document, ok := errors.AsType[manifest.NotAnObjectError](err)
	return ok && slices.Contains(document.Fields, "terraform_version") || err != nil && filepath.Ext(input.Name) == ".tf"
}

func (c *conversion) noteOtherTool(theirs schema.GroupKind) bool {
	switch {
	case strings.HasSuffix(theirs.Group, ".services.k8s.aws") && mentionsKind.MatchString(theirs.Kind):
		c.note("skipped: it is ACK's, and %s", useImport)
	case theirs.Group == "eksctl.io":
		c.note("skipped: it is eksctl's, and %s", useImport)
	default:
		return false
	}
	return true
}

// foldedKinds are the peers' kinds whose job one of ours can do.
var foldedKinds = map[string]string{
	"CertificateValidation":               "a Certificate is Ready only once it is issued",
	"TransitGatewayVPCAttachmentAccepter": "an attachment accepts itself with gatewayOwner",
	"TransitGatewayRouteTableAssociation": "an attachment has associationRouteTableId",
	"TransitGatewayRouteTablePropagation": "an attachment has propagationRouteTableIds",
}

func (c *conversion) noteFoldedKind(theirs schema.GroupKind) bool {
	if from, _ := peerOf(theirs.Group); from == "" || foldedKinds[theirs.Kind] == "" {
		return false
	}
	c.noteDependant(c.source.Object)
	c.note("it is not converted, but here %s. Before you delete this object, give it managementPolicies: [Observe], or the old provider undoes its work in AWS", foldedKinds[theirs.Kind])
	return true
}

var mentionsResource = regexp.MustCompile(`\b(certificates|addons|transitgatewayvpcattachments)\b`)

// noteMentions names the places in any other object that mean one of the old kinds, as a Usage, a role or
// a template in a ConfigMap may. It reports whether there is one.
func (c *conversion) noteMentions() bool {
	var places []string
	walk("", c.source.Object, func(path string, value any) {
		_, _, known := kindOf(groupKindOf(value))
		text, _ := value.(string)
		if rule, ok := value.(fields); ok && rule["apiGroups"] != nil {
			text = fmt.Sprint(rule["apiGroups"], rule["resources"])
		}
		mentioned := mentionsPeer.MatchString(text) && (mentionsKind.MatchString(text) || mentionsResource.MatchString(text))
		if (known || mentioned) && !strings.HasPrefix(path, "metadata.annotations") && !strings.HasPrefix(path, "status") {
			places = append(places, path)
		}
	})
	for _, path := range places {
		c.note("%s needs a hand, as it names one of the old kinds", path)
	}
	return len(places) > 0
}
