package awsclient

import "strings"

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
