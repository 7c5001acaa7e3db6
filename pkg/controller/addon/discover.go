package addon

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon/document"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/identity"
)

// Discover is the kind's lifecycle.Discoverer.
func Discover(ctx context.Context, session *awsclient.Session) (listed []lifecycle.Listed, _ error) {
	pages := eks.NewListClustersPaginator(session.EKS, &eks.ListClustersInput{})
	for page, err := range awsclient.Pages(ctx, pages, func(p *eks.ListClustersOutput) *string { return p.NextToken }) {
		if err != nil {
			return nil, err
		}
		for _, cluster := range page.Clusters {
			listed = append(listed, lifecycle.Listed{Cluster: cluster, Read: func(ctx context.Context) ([]lifecycle.Discovered, error) {
				return discoverIn(ctx, session, cluster)
			}})
		}
	}
	return listed, nil
}

func discoverIn(ctx context.Context, session *awsclient.Session, cluster string) (found []lifecycle.Discovered, _ error) {
	pages := eks.NewListAddonsPaginator(session.EKS, &eks.ListAddonsInput{ClusterName: &cluster})
	for page, err := range awsclient.Pages(ctx, pages, func(p *eks.ListAddonsOutput) *string { return p.NextToken }) {
		if awsclient.Code(err) == codeNotFound {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		for _, addon := range page.Addons {
			e := &external{reconcileInput: reconcileInput{AWS: session, Object: &eksv1alpha1.Addon{}}}
			resource, err := e.describe(ctx, identity.Name{ID: name{cluster, addon}.String()}, memory{})
			if err != nil {
				return nil, err
			}
			if resource.Presence == identity.Live {
				found = append(found, toDiscovered(&observed{AddonObservation: &e.Object.Status.AtProvider}, session.Region))
			}
		}
	}
	return found, nil
}

func toDiscovered(have *observed, region string) lifecycle.Discovered {
	a := &eksv1alpha1.Addon{}
	// Only the ARN keeps the manifest from being applied to a cluster of the same name in another account.
	meta.SetExternalName(a, have.ARN)
	d := lifecycle.Discovered{ExternalName: have.ID, Title: have.ID, Tags: have.Tags, Object: a}
	// In any other state AWS may show values that do not last, and the provider would repair a failure.
	if !have.is(types.AddonStatusActive, types.AddonStatusDegraded) {
		return d.LeftOut("it is " + have.Status + "; import it once it is ACTIVE")
	}
	p := &a.Spec.ForProvider
	*p = eksv1alpha1.AddonParameters{
		Region: v1alpha1.Region(region), ClusterName: have.ClusterName, AddonName: have.AddonName, AddonVersion: have.AddonVersion,
		ServiceAccountRoleARN: optional(have.ServiceAccountRoleARN), PodIdentityAssociation: have.PodIdentityAssociation,
	}
	if have.NamespaceConfig != nil && have.NamespaceConfig.Namespace != "kube-system" {
		p.NamespaceConfig = have.NamespaceConfig
	}

	stored := have.ConfigurationValues
	switch parsed, _ := document.Parse(stored); {
	case len(noConfiguration.Diff(stored)) == 0:
	case parsed == nil || len(parsed.Diff(stored)) > 0:
		d.Notes = []string{"its configuration is left unmanaged, as no spec can have that text"}
	default:
		if p.Configuration = asObject(parsed, stored); p.Configuration == nil {
			p.ConfigurationValues = stored
		}
	}
	return d
}

// asObject returns a configuration as an object, or nil if it would not keep its meaning on the way
// through a YAML file and kubectl apply, which drops nulls.
func asObject(parsed *document.Document, stored string) *runtime.RawExtension {
	file, marshalErr := yaml.Marshal(parsed.Data())
	sent, readErr := yaml.YAMLToJSON(file)
	applied, applyErr := jsonpatch.MergePatch(json.RawMessage("{}"), sent)
	result, parseErr := document.Parse(string(applied))
	if errors.Join(marshalErr, readErr, applyErr, parseErr) != nil || result == nil || len(result.Diff(stored)) > 0 {
		return nil
	}
	return &runtime.RawExtension{Raw: applied}
}
