package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// A managedKind is what the tests that are the same for all kinds need to know of one.
type managedKind struct {
	name string
	// example is its file in examples/.
	example string
	// The AWS operations.
	create, tag, untag, remove string
	// creation is what AWS does between the create and Ready.
	creation awssim.Transition
	// connectionKey is the field of status.atProvider that the connection Secret has.
	connectionKey string
	// absent is a well-formed external name that AWS does not know.
	absent string
	// seed makes what the example describes in AWS, and returns its external name.
	seed func(sim *awssim.Server, tags map[string]string) (string, error)
	// tags returns the tags of a resource in AWS, and whether it exists.
	tags func(sim *awssim.Server, name string) (map[string]string, bool)
	// destroy deletes a resource behind the provider's back.
	destroy func(sim *awssim.Server, name string) error
	// editTags changes them behind the provider's back.
	editTags func(sim *awssim.Server, name string, edit func(map[string]string)) error
}

var managedKinds = []managedKind{{
	name:    "Certificate",
	example: "certificate/private.yaml",
	create:  "RequestCertificate", tag: "AddTagsToCertificate", untag: "RemoveTagsFromCertificate", remove: "DeleteCertificate",
	creation:      awssim.CertificateIssuance,
	connectionKey: "arn",
	absent:        "arn:aws:acm:eu-central-1:111122223333:certificate/00000000-0000-0000-0000-000000000000",
	seed: func(sim *awssim.Server, tags map[string]string) (string, error) {
		c, err := sim.Region(fixtures.CertificateRegion).AddCertificate(awssim.Certificate{
			DomainName:              "poc.example.org",
			CertificateAuthorityARN: "arn:aws:acm-pca:eu-central-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555",
			Tags:                    tags,
		})
		return c.ARN, err
	},
	tags: func(sim *awssim.Server, name string) (map[string]string, bool) {
		c, exists := sim.Region(fixtures.CertificateRegion).Certificate(name)
		return c.Tags, exists
	},
	destroy: func(sim *awssim.Server, name string) error {
		return sim.Region(fixtures.CertificateRegion).DeleteCertificate(name)
	},
	editTags: func(sim *awssim.Server, name string, edit func(map[string]string)) error {
		return sim.Region(fixtures.CertificateRegion).EditCertificate(name, func(c *awssim.Certificate) { edit(c.Tags) })
	},
}, {
	name:    "Addon",
	example: "addon/vpc-cni.yaml",
	create:  "CreateAddon", tag: "TagResource", untag: "UntagResource", remove: "DeleteAddon",
	creation:      awssim.AddonCreation,
	connectionKey: "arn",
	absent:        "arn:aws:eks:us-east-1:111122223333:addon/dev/vpc-cni/00000000-0000-0000-0000-000000000000",
	seed: func(sim *awssim.Server, tags map[string]string) (string, error) {
		_, err := sim.Region(fixtures.ClusterRegion).AddAddon(awssim.Addon{
			Cluster:       fixtures.Cluster,
			Name:          "vpc-cni",
			Version:       "v1.19.0-eksbuild.1",
			Configuration: `{"env":{"ENABLE_POD_ENI":"true","POD_SECURITY_GROUP_ENFORCING_MODE":"standard"}}`,
			Tags:          tags,
		})
		return "dev:vpc-cni", err
	},
	tags: func(sim *awssim.Server, name string) (map[string]string, bool) {
		cluster, addon, _ := strings.Cut(name, ":")
		a, exists := sim.Region(fixtures.ClusterRegion).Addon(cluster, addon)
		return a.Tags, exists
	},
	destroy: func(sim *awssim.Server, _ string) error {
		return sim.Region(fixtures.ClusterRegion).DeleteAddon(fixtures.Cluster, "vpc-cni")
	},
	editTags: func(sim *awssim.Server, name string, edit func(map[string]string)) error {
		cluster, addon, _ := strings.Cut(name, ":")
		return sim.Region(fixtures.ClusterRegion).EditAddon(cluster, addon, func(a *awssim.Addon) { edit(a.Tags) })
	},
}, {
	name:    "TransitGatewayVPCAttachment",
	example: "attachment/ids.yaml",
	create:  "CreateTransitGatewayVpcAttachment", tag: "CreateTags", untag: "DeleteTags", remove: "DeleteTransitGatewayVpcAttachment",
	creation:      awssim.AttachmentCreation,
	connectionKey: "id",
	absent:        "tgw-attach-00000000000000000",
	seed: func(sim *awssim.Server, tags map[string]string) (string, error) {
		a, err := sim.Region(fixtures.NetworkRegion).AddAttachment(awssim.Attachment{
			GatewayID: fixtures.Gateway,
			SubnetIDs: []string{fixtures.InspectionSubnet1, fixtures.InspectionSubnet2},
			Options:   awssim.AttachmentOptions{ApplianceMode: "enable"},
			Tags:      tags,
		})
		return a.ID, err
	},
	tags: func(sim *awssim.Server, name string) (map[string]string, bool) {
		a, exists := sim.Region(fixtures.NetworkRegion).Attachment(name)
		return a.Tags, exists && a.State != "deleted"
	},
	destroy: func(sim *awssim.Server, name string) error {
		return sim.Region(fixtures.NetworkRegion).DeleteAttachment(name)
	},
	editTags: func(sim *awssim.Server, name string, edit func(map[string]string)) error {
		return sim.Region(fixtures.NetworkRegion).EditAttachment(name, func(a *awssim.Attachment) { edit(a.Tags) })
	},
}}

func TestSharedTestsCoverEveryKind(t *testing.T) {
	for _, kind := range controller.Kinds {
		if !slices.ContainsFunc(managedKinds, func(k managedKind) bool { return k.name == kind.Kind }) {
			t.Errorf("managedKinds lacks %s", kind.Kind)
		}
	}
}

// A kindWorld is a world in which one kind is under test.
type kindWorld struct {
	*harness.World
	managedKind

	t *testing.T
}

// forEachKind runs a story for each kind, each in a world of its own.
func forEachKind(t *testing.T, story func(t *testing.T, w kindWorld), options ...harness.Option) {
	t.Parallel()
	for _, kind := range managedKinds {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			story(t, kindWorld{World: exampleWorld(t, options...), managedKind: kind, t: t})
		})
	}
}

// apply applies the kind's example, with the one tag team: a, and then the patches.
func (w kindWorld) apply(patches ...string) *harness.Object[v1alpha1.Managed] {
	w.t.Helper()
	manifest := w.Merged(example(w.t, w.example), "spec: {forProvider: {tags: null}}", "spec: {forProvider: {tags: {team: a}}}")
	return harness.ApplyYAML[v1alpha1.Managed](w.World, w.Merged(manifest, patches...))
}

// created is apply, up to a settled resource in AWS.
func (w kindWorld) created(patches ...string) *harness.Object[v1alpha1.Managed] {
	w.t.Helper()
	mg := w.apply(patches...)
	mg.Settle()
	w.ExpectAWSWrites(w.create)
	return mg
}

// existing seeds what apply describes, with a tag of someone else's too, and
// returns its external name.
func (w kindWorld) existing() string {
	w.t.Helper()
	name, err := w.seed(w.AWS, map[string]string{"team": "a", "foreign": "theirs"})
	if err != nil {
		w.t.Fatal(err)
	}
	return name
}

// setTag sets a tag in AWS, as someone else would.
func (w kindWorld) setTag(name, key, value string) {
	w.t.Helper()
	if err := w.editTags(w.AWS, name, func(tags map[string]string) { tags[key] = value }); err != nil {
		w.t.Fatal(err)
	}
}

// expectTags checks that AWS has these tags and the one that names the object.
func (w kindWorld) expectTags(mg *harness.Object[v1alpha1.Managed], want map[string]string) {
	w.t.Helper()
	want = maps.Clone(want)
	want[v1alpha1.TagKeyUID] = string(mg.Get().GetUID())
	got, _ := w.tags(w.AWS, mg.ExternalName())
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("tags in AWS: -want, +got:\n%s", diff)
	}
}

func (w kindWorld) expectInAWS(name string, want bool) {
	w.t.Helper()
	if _, got := w.tags(w.AWS, name); got != want {
		w.t.Errorf("%s exists in AWS: want %t, got %t", name, want, got)
	}
}

// externalNamePatch is the patch that imports a resource.
func externalNamePatch(name string) string {
	return `metadata: {annotations: {crossplane.io/external-name: "` + name + `"}}`
}
