package awsclient

import (
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/utils/ptr"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// partitionOf returns the partition of a region, as it appears in ARNs. The SDK
// keeps its own table internal.
func partitionOf(region string) string {
	for prefix, partition := range map[string]string{
		"cn-":      "aws-cn",
		"us-gov-":  "aws-us-gov",
		"eusc-":    "aws-eusc",
		"us-iso-":  "aws-iso",
		"us-isob-": "aws-iso-b",
		"eu-isoe-": "aws-iso-e",
		"us-isof-": "aws-iso-f",
	} {
		if strings.HasPrefix(region, prefix) {
			return partition
		}
	}
	return "aws"
}

// HomeRegion returns the main region in the partition of another. Route 53 is served from there, and no
// account has to opt in to it.
func HomeRegion(region string) string {
	return map[string]string{
		"aws":        "us-east-1",
		"aws-cn":     "cn-northwest-1",
		"aws-us-gov": "us-gov-west-1",
		"aws-eusc":   "eusc-de-east-1",
		"aws-iso":    "us-iso-east-1",
		"aws-iso-b":  "us-isob-east-1",
		"aws-iso-e":  "eu-isoe-west-1",
		"aws-iso-f":  "us-isof-south-1",
	}[partitionOf(region)]
}

// RegionOf returns the region in which a resource uses one of its configs. For a config that serves only
// for DNS, that is Route 53's home region: STS in an opt-in region refuses the roles of an account that
// has not opted in too.
func RegionOf(mg v1alpha1.Managed, ref *xpv2.ProviderConfigReference) string {
	if _, forDNS := mg.(v1alpha1.DNSConfigUser); forDNS && !ptr.Equal(ref, mg.GetProviderConfigReference()) {
		return HomeRegion(mg.GetRegion())
	}
	return mg.GetRegion()
}
