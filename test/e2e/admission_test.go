package e2e

import (
	"fmt"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
)

func TestAdmissionNamesTheField(t *testing.T) {
	t.Parallel()
	const (
		certificate = "certificate/private.yaml"
		addon       = "addon/vpc-cni.yaml"
		attachment  = "attachment/ids.yaml"
	)
	cases := map[string]struct {
		example string
		// fields are merged into spec.forProvider, and the refusal must name field.
		fields, field string
	}{
		"CertificateWithoutRegion": {certificate, `region: null`, "region"},
		"AddonWithoutRegion":       {addon, `region: null`, "region"},
		"AttachmentWithoutRegion":  {attachment, `region: null`, "region"},
		"EmptyRegion":              {addon, `region: ""`, "region"},
		"ZoneForRegion":            {attachment, `region: us-west-1a`, "region"},

		"MalformedCAARN":          {certificate, `certificateAuthorityArn: my-ca`, "certificateAuthorityArn"},
		"CertificateARNForCA":     {certificate, `certificateAuthorityArn: "arn:aws:acm:eu-central-1:111122223333:certificate/1"`, "certificateAuthorityArn"},
		"URLForDomain":            {certificate, `domainName: "https://example.org"`, "domainName"},
		"DaysForDuration":         {certificate, `renewal: {renewBefore: 30d}`, "renewal.renewBefore"},
		"MalformedRoleARN":        {addon, `serviceAccountRoleArn: "arn:aws:iam::1234:role/cni"`, "serviceAccountRoleArn"},
		"MalformedClusterARN":     {addon, `clusterName: "arn:aws:eks:us-east-1:cluster/dev"`, "clusterName"},
		"MalformedPodIdentityARN": {addon, `podIdentityAssociation: [{serviceAccount: aws-node, roleArn: cni}]`, "podIdentityAssociation[0].roleArn"},
		"MalformedVPCID":          {attachment, `vpcId: testing-vpc`, "vpcId"},
		"AttachmentIDForGateway":  {attachment, `transitGatewayId: tgw-attach-0123456789abcdef0`, "transitGatewayId"},
		"MalformedSubnetID":       {attachment, `subnetIds: [subnet-0123456789abcdef0, subnet-1]`, "subnetIds[1]"},
		"NoSubnets":               {attachment, `subnetIds: []`, "subnetIds"},
		"ReservedTag":             {attachment, `tags: {steady.crossplane.io/uid: mine}`, "tags"},

		"EmptySubnetSelector":    {attachment, `subnetIdSelector: {}`, "subnetIdSelector"},
		"SelectorWithNoLabels":   {attachment, `subnetIdSelector: {matchLabels: {}}`, "subnetIdSelector"},
		"SelectorWithOnlyPolicy": {attachment, `subnetIdSelector: {matchControllerRef: false, policy: {resolve: Always}}`, "subnetIdSelector"},
		"EmptyTagSelector":       {attachment, `subnetTagSelector: {matchTags: {}}`, "subnetTagSelector.matchTags"},
		"EmptyVPCSelector":       {attachment, `vpcIdSelector: {}`, "vpcIdSelector"},
		"EmptyGatewaySelector":   {attachment, `transitGatewayIdSelector: {}`, "transitGatewayIdSelector"},
		"EmptyClusterSelector":   {addon, `clusterNameSelector: {}`, "clusterNameSelector"},
		"EmptyRoleSelector":      {addon, `serviceAccountRoleArnSelector: {}`, "serviceAccountRoleArnSelector"},
		"EmptyCASelector":        {certificate, `certificateAuthorityArnSelector: {}`, "certificateAuthorityArnSelector"},
		"RefWithoutName":         {attachment, `vpcIdRef: {name: ""}`, "vpcIdRef.name"},
	}

	// Nothing is ever stored, so one world serves all.
	w := harness.New(t)
	for name, tc := range cases {
		manifest := w.Merged(example(t, tc.example), "spec: {forProvider: {"+tc.fields+"}}")
		err := w.TryApplyYAML(manifest)
		t.Run(name, func(t *testing.T) {
			if !apierrors.IsInvalid(err) {
				t.Fatalf("want the API server to refuse %s as invalid, got %v", tc.fields, err)
			}
			expectMentions(t, err.Error(), "spec.forProvider."+tc.field+":")
		})
	}
}

func TestAdmissionExplainsAFinalDot(t *testing.T) {
	w := harness.New(t)
	for _, fields := range []string{`domainName: example.org.`, `subjectAlternativeNames: [example.org.]`} {
		err := w.TryApplyYAML(w.Merged(example(t, "certificate/private.yaml"), "spec: {forProvider: {"+fields+"}}"))
		expectMentions(t, fmt.Sprint(err), "with no dot at the end")
	}
}

func TestAdmissionKeepsTheRegion(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		err := w.created().TryMerge(`spec: {forProvider: {region: ap-south-1}}`)
		if !apierrors.IsInvalid(err) {
			t.Fatalf("want the API server to refuse another region, got %v", err)
		}
		expectMentions(t, err.Error(), "spec.forProvider.region", "cannot be changed")
	})
}
