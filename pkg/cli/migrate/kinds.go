package migrate

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// A kind is one of ours, and how the peers' differ from it.
type kind struct {
	gvk       schema.GroupVersionKind
	newObject func() v1alpha1.Managed
	// identity are the fields that identify a resource, refs and selectors included.
	identity []string
	// reshape goes by the fields that it finds, and so serves every peer and version.
	reshape func(*conversion, fields) error
	// paths does the same for a patch: it has the peers' spellings, and ours for each.
	paths map[string]string
}

var kinds = []kind{{
	gvk:       acmv1alpha1.CertificateGroupVersionKind,
	newObject: func() v1alpha1.Managed { return &acmv1alpha1.Certificate{} },
	identity:  []string{"domainName", "subjectAlternativeNames", "certificateAuthorityArn"},
	reshape:   (*conversion).reshapeCertificate,
	paths: map[string]string{
		"spec.forProvider.certificateAuthorityARN":                  "spec.forProvider.certificateAuthorityArn",
		"spec.forProvider.certificateAuthorityARNRef":               "spec.forProvider.certificateAuthorityArnRef",
		"spec.forProvider.certificateAuthorityARNSelector":          "spec.forProvider.certificateAuthorityArnSelector",
		"spec.forProvider.certificateTransparencyLoggingPreference": "spec.forProvider.options.certificateTransparencyLoggingPreference",
		"spec.forProvider.domainValidationOptions":                  "spec.forProvider.validationOption",
		"spec.forProvider.options[0]":                               "spec.forProvider.options",
		"status.atProvider.certificateARN":                          "status.atProvider.arn",
		"status.atProvider.options[0]":                              "status.atProvider.options",
		"status.atProvider.resourceRecord.name":                     "status.atProvider.domainValidationOptions[0].resourceRecordName",
		"status.atProvider.resourceRecord.type":                     "status.atProvider.domainValidationOptions[0].resourceRecordType",
		"status.atProvider.resourceRecord.value":                    "status.atProvider.domainValidationOptions[0].resourceRecordValue",
		"status.atProvider.tagsAll":                                 "status.atProvider.tags",
	},
}, {
	gvk:       eksv1alpha1.AddonGroupVersionKind,
	newObject: func() v1alpha1.Managed { return &eksv1alpha1.Addon{} },
	identity:  []string{"addonName", "clusterName"},
	reshape:   (*conversion).reshapeAddon,
	paths: map[string]string{
		"spec.forProvider.serviceAccountRoleARN": "spec.forProvider.serviceAccountRoleArn",
		"status.atProvider.addonARN":             "status.atProvider.arn",
		"status.atProvider.tagsAll":              "status.atProvider.tags",
	},
}, {
	gvk:       ec2v1alpha1.TransitGatewayVPCAttachmentGroupVersionKind,
	newObject: func() v1alpha1.Managed { return &ec2v1alpha1.TransitGatewayVPCAttachment{} },
	identity:  []string{"transitGatewayId", "vpcId"},
	reshape:   (*conversion).reshapeAttachment,
	paths: map[string]string{
		"spec.forProvider.options.applianceModeSupport": "spec.forProvider.applianceModeSupport",
		"spec.forProvider.options.dnsSupport":           "spec.forProvider.dnsSupport",
		"spec.forProvider.options.ipv6Support":          "spec.forProvider.ipv6Support",
		"status.atProvider.subnetIDs":                   "status.atProvider.subnetIds",
		"status.atProvider.tagsAll":                     "status.atProvider.tags",
		"status.atProvider.transitGatewayAttachmentID":  "status.atProvider.id",
		"status.atProvider.transitGatewayID":            "status.atProvider.transitGatewayId",
		"status.atProvider.vpcID":                       "status.atProvider.vpcId",
		"status.atProvider.vpcOwnerID":                  "status.atProvider.vpcOwnerId",
	},
}}

// A peer is another provider in one scope, by the end of its API groups.
type peer string

const (
	upjet           peer = "aws.upbound.io"
	upjetNamespaced peer = "aws.m.upbound.io"
	community       peer = "aws.crossplane.io"
)

// peerOf returns "" for any other group. The service is empty for the group of the configs.
func peerOf(group string) (_ peer, service string) {
	for _, p := range []peer{upjet, upjetNamespaced, community} {
		if service, ok := strings.CutSuffix("."+group, "."+string(p)); ok {
			return p, strings.TrimPrefix(service, ".")
		}
	}
	return "", ""
}

func kindOf(theirs schema.GroupKind) (_ kind, _ peer, known bool) {
	p, service := peerOf(theirs.Group)
	i := slices.IndexFunc(kinds, func(k kind) bool { return k.gvk.Kind == theirs.Kind && strings.HasPrefix(k.gvk.Group, service+".") })
	if p == "" || i < 0 {
		return kind{}, "", false
	}
	return kinds[i], p, true
}

func (c *conversion) reshapeCertificate(params fields) error {
	for _, suffix := range []string{"", "Ref", "Selector"} {
		rename(params, "certificateAuthorityARN"+suffix, "certificateAuthorityArn"+suffix)
	}
	rename(params, "domainValidationOptions", "validationOption")

	// Terraform's word for a certificate that needs no validation.
	if params["validationMethod"] == "NONE" {
		delete(params, "validationMethod")
	}
	if list, ok := params["options"].([]any); ok && len(list) <= 1 {
		params["options"] = append(list, nil)[0]
	}
	const transparency = "certificateTransparencyLoggingPreference"
	if params[transparency] != nil && params["options"] == nil {
		params["options"] = fields{transparency: take(params, transparency)}
	}
	c.reshapeImport(params)
	if early := take(params, "earlyRenewalDuration"); early != nil {
		if window, ok := durationOf(fmt.Sprint(early)); ok {
			params["renewal"] = fields{"renewBefore": window.String()}
		} else {
			c.note("spec.forProvider.earlyRenewalDuration is dropped, as it is not a number of hours or days; set renewal.renewBefore")
		}
	}
	return reshapeTags(params)
}

// reshapeImport leaves an imported certificate without the fields of a request. upjet copies
// them from the certificate, whose name need be no domain, and importFrom excludes them.
func (c *conversion) reshapeImport(params fields) {
	shown, _, _ := unstructured.NestedString(c.source.Object, "status", "atProvider", "type")
	imported := shown == "IMPORTED"
	for _, name := range []string{"certificateBody", "certificateChain", "privateKeySecretRef", "privateKeyWo", "privateKeyWoVersion"} {
		if take(params, name) != nil {
			imported = true
			c.note("spec.forProvider.%s is dropped, and AWS keeps what was imported; to import again, use importFrom with a kubernetes.io/tls Secret", name)
		}
	}
	for _, name := range []string{"domainName", "subjectAlternativeNames", "keyAlgorithm", "validationMethod", "validationOption", "options"} {
		if imported && take(params, name) != nil {
			c.note("spec.forProvider.%s is dropped, as the certificate is imported", name)
		}
	}
}

// durationOf reads Go's durations, and days as in P90D. Months and years have no fixed length.
func durationOf(text string) (time.Duration, bool) {
	if match := daysPattern.FindStringSubmatch(text); match != nil {
		hours, err := time.ParseDuration(match[1] + "h")
		return 24 * hours, err == nil && hours > 0
	}
	duration, err := time.ParseDuration(text)
	return duration, err == nil && duration >= time.Second
}

var daysPattern = regexp.MustCompile(`^P(\d{1,4})D$`)

func (*conversion) reshapeAddon(params fields) error {
	rename(params, "serviceAccountRoleARN", "serviceAccountRoleArn")
	// Here it would remove a role.
	if params["serviceAccountRoleArn"] == "" {
		delete(params, "serviceAccountRoleArn")
	}
	return nil
}

func (*conversion) reshapeAttachment(params fields) error {
	if options, ok := params["options"].(fields); ok {
		delete(params, "options")
		maps.Copy(params, options)
	}
	specifications, _ := params["tagSpecifications"].([]any)
	if len(specifications) == 0 {
		return reshapeTags(params)
	}

	// The last of two equal keys wins, and that should be the one in tags.
	var all []any
	for _, holder := range append(specifications, params) {
		holder, _ := holder.(fields)
		list, ok := holder["tags"].([]any)
		if !ok && holder["tags"] != nil {
			return errors.New("tags must be a list of keys and values, beside and in spec.forProvider.tagSpecifications")
		}
		all = append(all, list...)
	}
	delete(params, "tagSpecifications")
	params["tags"] = all
	return reshapeTags(params)
}

// reshapeTags turns the community provider's list into a map.
func reshapeTags(params fields) error {
	list, ok := params["tags"].([]any)
	if !ok {
		return nil
	}
	tags := fields{}
	for i, item := range list {
		tag, _ := item.(fields)
		key, _ := tag["key"].(string)
		if key == "" {
			return fmt.Errorf("spec.forProvider.tags[%d] needs a key that is a string", i)
		}
		tags[key] = tag["value"]
	}
	params["tags"] = tags
	return nil
}

func rename(params fields, from, to string) {
	if params[to] == nil && params[from] != nil {
		params[to] = take(params, from)
	}
}

func take(params fields, name string) any {
	value := params[name]
	delete(params, name)
	return value
}
