package attachment

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
)

// TestStoredDigests pins what releases have stored in memory and in status.writes.
// The values never change: if one differs, fix the code. A new field of the API
// must be left out of the JSON while it is unset.
func TestStoredDigests(t *testing.T) {
	policy := &v1alpha1.ReferencePolicy{Resolve: "Always", Resolution: "Optional"}
	ref := v1alpha1.Reference{Name: "name", Namespace: "network", Policy: policy}
	refs := []v1alpha1.Reference{ref, {Name: "bare"}}
	selector := &v1alpha1.Selector{
		MatchLabels: map[string]string{"set": "blue"}, MatchControllerRef: true, Namespace: "network", Policy: policy,
		MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "zone", Operator: "In", Values: []string{"a"}}},
	}
	byTags := &ec2v1alpha1.TagSelector{MatchTags: map[string]string{"tier": "transit"}}
	// Four different values show a swap of two options.
	options := ec2v1alpha1.AttachmentOptions{ApplianceModeSupport: "a", DNSSupport: "b", IPv6Support: "c", SecurityGroupReferencingSupport: "d"}
	everything := parameters{
		AttachmentOptions: options, Region: "eu-west-1", Tags: v1alpha1.Tags{"team": "network"},
		TransitGatewayID: "tgw", TransitGatewayIDRef: &ref, TransitGatewayIDSelector: selector,
		VPCID: "vpc", VPCIDRef: &ref, VPCIDSelector: &v1alpha1.Selector{},
		SubnetIDs: []string{"a1"}, SubnetIDRefs: refs, SubnetIDSelector: selector, SubnetTagSelector: byTags, SubnetCount: 2,
		TransitGatewayDefaultRouteTableAssociation: new(true), TransitGatewayDefaultRouteTablePropagation: new(false),
	}

	planned := func(in *input, p parameters, subnets ...string) decision {
		in.want.parameters, in.want.retryToken = &p, "token"
		in.list(subnets...)
		return in.plan()
	}
	create := func(p parameters) string { return createDigest(planned(absent(), p, "a1", "b1").create) }
	modify := func(p parameters, subnets ...string) string {
		return modifyDigest("attachment", planned(settled(), p, subnets...).modify)
	}
	guarded := func(p parameters) guard { return planned(settled(), p, "x1").memory.Guard }
	rejected := func(p parameters) string {
		in := settled()
		in.have.State = stateRejecting
		return planned(in, p, "a1", "b1").memory.Rejection.Spec
	}
	oneOption := parameters{AttachmentOptions: ec2v1alpha1.AttachmentOptions{DNSSupport: "disable"}}

	cases := map[string]struct{ got, want string }{
		"Create":             {create(parameters{}), "cb976568f6e92449d6af27dfd475b8e2"},
		"CreateOneOption":    {create(oneOption), "72cb01fae110dc65b23675fdef6c4e3a"},
		"CreateAllOptions":   {create(everything), "90101b97bef64f47886eaa27b8cc87e4"},
		"ModifyAdd":          {modify(parameters{}, "a1", "b1", "c1"), "053b17da84584396d81b8e13d1f8dad7"},
		"ModifyRemove":       {modify(parameters{}, "a1"), "730eb6fae00ea1ad41797439ac171c04"},
		"ModifyOneOption":    {modify(oneOption, "a1", "b1"), "39b402aad72aac48c51d529dd468dee1"},
		"ModifyAll":          {modify(parameters{AttachmentOptions: options}, "a2", "b1"), "d576a3fcbef952195bae2a0898b13873"},
		"Route":              {routeDigest("attachment", "rtb"), "f54dcf389da53cbf9be9adb17ffdcd5f"},
		"Delete":             {deleteDigest("attachment"), "b8e69d85d30691e7819671923f0253ec"},
		"RejectedSpec":       {rejected(parameters{}), "31b22592058875513f929b442fee74b1"},
		"RejectedFullSpec":   {rejected(everything), "54516364acc79c84a465d043305897b7"},
		"GuardIDs":           {guarded(parameters{}).Spec, "e9861114010b32dd6cff64ea662ab4a6"},
		"GuardRefs":          {guarded(parameters{SubnetIDRefs: refs, SubnetCount: 2}).Spec, "6951ac0a844405e4614ac7c50f5428a7"},
		"GuardSelector":      {guarded(parameters{SubnetIDSelector: selector}).Selector, "f714806280e8e34fa38d4e3f3c92a75d"},
		"GuardEmptySelector": {guarded(parameters{SubnetIDSelector: &v1alpha1.Selector{}}).Selector, "501de836b88be0a82b9af264bee8fa76"},
		"GuardTags":          {guarded(everything).Selector, "a107df4c98a8f6281dbe88ddad6d8d3e"},
		"GuardCount":         {guarded(everything).Spec, "286f78de61bfcab4bb71e1db1c7c9943"},
		"Candidate":          {guarded(parameters{}).Candidate.Result, "13131269cd05bdeca16d96c3d054707f"},
	}
	for name, tc := range cases {
		if tc.got != tc.want {
			t.Errorf("%s: want %s, got %s", name, tc.want, tc.got)
		}
	}
}
