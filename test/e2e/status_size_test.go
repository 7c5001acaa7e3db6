package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

func TestStatusIsSavedHoweverMuchAWSSays(t *testing.T) {
	t.Parallel()
	w := exampleWorld(t)
	region := w.AWS.Region(fixtures.ClusterRegion)
	addon := harness.ApplyYAML[*eksv1alpha1.Addon](w, w.Merged(example(t, "addon/vpc-cni.yaml"), forProvider("configurationValues: null")))
	addon.Settle()
	w.ExpectAWSWrites("CreateAddon")
	// This alone is more than etcd stores.
	flood := strings.Repeat("€", 600_000)

	refusal := w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: "TagResource"}, Effect: awssim.Refuse(http.StatusBadRequest, "BadRequestException", flood)})
	addon.Merge(forProvider("tags: {team: a}"))
	expectMentions(t, addon.WaitFor(xpv2.TypeSynced, corev1.ConditionFalse, v1alpha1.ReasonAWSRefused).Message, "BadRequestException: €", "€...; correct the spec")
	refusal.Remove()
	addon.Settle()
	w.ExpectAWSWrites("TagResource", "TagResource")

	must(t, region.EditAddon(fixtures.Cluster, "vpc-cni", func(a *awssim.Addon) { a.Configuration = `{"env":{"A":"` + flood + `"}}` }))
	addon.Wait(func(a *eksv1alpha1.Addon) error {
		return equal("the configuration is cut", true, strings.HasSuffix(a.Status.AtProvider.ConfigurationValues, "€..."))
	})
	must(t, region.EditAddon(fixtures.Cluster, "vpc-cni", func(a *awssim.Addon) { a.Configuration = "" }))

	issues := []awssim.Issue{{Code: "AccessDenied", Message: flood, ResourceIDs: strings.Fields(strings.Repeat("pod ", 50))}}
	for i := range 50 {
		issues = append(issues, awssim.Issue{Code: "InternalFailure", Message: fmt.Sprint(i)})
	}
	must(t, region.SetAddonHealth(fixtures.Cluster, "vpc-cni", issues...))
	expectMentions(t, addon.WaitFor(xpv2.TypeReady, corev1.ConditionFalse, eksv1alpha1.ReasonDegraded).Message, "AccessDenied: €")
	shown := addon.Get().Status.AtProvider.Health.Issues
	expectEqual(t, "issues", 10, len(shown))
	expectEqual(t, "resources", 10, len(shown[0].ResourceIDs))
	expectEqual(t, "message", strings.Repeat("€", 681)+"...", shown[0].Message)
}
