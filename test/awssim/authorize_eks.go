package awssim

import (
	"slices"
	"strings"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim/iam"
)

func (q *request) eksNeeds() []iam.Request {
	p, action := q.params, q.call.Action
	cluster := target{arn: q.ARN(EKS, "cluster/"+p["clusterName"])}
	a := q.namedAddon()
	addon := target{a.ARN, a.Tags}
	if arn, ok := p["resourceArn"]; ok && arn != a.ARN {
		addon = target{arn: arn}
	}
	switch q.call.Operation {
	case "DescribeAddonVersions", "DescribeAddonConfiguration", "ListClusters":
		return []iam.Request{noTarget.need(action, nil)}
	case "DescribeCluster", "ListAddons":
		return []iam.Request{cluster.need(action, nil)}
	case "DescribeUpdate":
		return []iam.Request{cluster.need(action, nil), addon.need(action, nil)}
	case "DescribePodIdentityAssociation":
		return []iam.Request{q.podIdentityTarget(p["associationId"]).need(action, nil)}
	case "TagResource":
		return []iam.Request{addon.need(action, requestTags(p.tagMap()))}
	case "UntagResource":
		return []iam.Request{addon.need(action, iam.Keys{iam.TagKeys: p.List("tagKeys")})}
	case "CreateAddon":
		tags := requestTags(p.tagMap())
		needs := []iam.Request{cluster.need(action, tags)}
		if len(tags) > 0 {
			// The reference does not say which of the two it is, so a policy must allow both.
			needs = append(needs, cluster.need("eks:TagResource", tags), addon.need("eks:TagResource", tags))
		}
		return append(needs, q.roleNeeds(cluster, nil, tags)...)
	case "UpdateAddon":
		return append([]iam.Request{addon.need(action, nil)}, q.roleNeeds(cluster, a.PodIdentities, nil)...)
	case "DeleteAddon":
		return append([]iam.Request{addon.need(action, nil)}, q.removalNeeds(choose(p["preserve"] == "true", nil, a.PodIdentities))...)
	default:
		return []iam.Request{addon.need(action, nil)}
	}
}

// namedAddon returns the call's add-on. One that is not there has only an ARN, with * for its ID.
func (q *request) namedAddon() *Addon {
	clusterName, name, _ := strings.Cut(q.call.Resource, ":")
	if c, ok := q.eks.clusters[clusterName]; ok {
		if a := q.liveAddon(c, name); a != nil {
			return &a.Addon
		}
	}
	return &Addon{ARN: q.ARN(EKS, "addon/"+clusterName+"/"+name+"/*")}
}

func (q *request) podIdentityTarget(id string) target {
	return target{arn: q.podIdentityARN(q.params["clusterName"], PodIdentity{ID: id})}
}

// roleNeeds are those of the roles that a create or update sends. The reference has no
// dependent actions for them, so these are the ones of CloudFormation's AWS::EKS::Addon.
func (q *request) roleNeeds(cluster target, have []PodIdentity, tags iam.Keys) []iam.Request {
	p := q.params
	var needs []iam.Request
	if arn, ok := p["serviceAccountRoleArn"]; ok {
		needs = append(needs, passRole(arn, "eks.amazonaws.com"))
	}
	members := p.members("podIdentityAssociations", "serviceAccount")
	if members == nil && !p.has("podIdentityAssociations") {
		return needs
	}
	dropped := slices.Clone(have)
	for _, m := range members {
		role := p[m+"roleArn"]
		needs = append(needs, passRole(role, "pods.eks.amazonaws.com"), target{arn: role}.need("iam:GetRole", nil))
		i := slices.IndexFunc(have, func(old PodIdentity) bool { return old.ServiceAccount == p[m+"serviceAccount"] })
		if i < 0 {
			needs = append(needs, q.podIdentityTarget("*").need(q.call.Action, tags), cluster.need("eks:CreatePodIdentityAssociation", nil))
			continue
		}
		kept := q.podIdentityTarget(have[i].ID)
		needs, dropped = append(needs, kept.need(q.call.Action, nil), kept.need("eks:UpdatePodIdentityAssociation", nil)), without(dropped, have[i])
	}
	return append(needs, q.removalNeeds(dropped)...)
}

func (q *request) removalNeeds(identities []PodIdentity) []iam.Request {
	var needs []iam.Request
	for _, p := range identities {
		t := q.podIdentityTarget(p.ID)
		needs = append(needs, t.need(q.call.Action, nil), t.need("eks:DeletePodIdentityAssociation", nil))
	}
	return needs
}

func passRole(arn, service string) iam.Request {
	return target{arn: arn}.need("iam:PassRole", iam.Keys{iam.PassedToService: {service}})
}
