//go:build xpkg

package xpkg

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

const compositions = "test/xpkg/testdata/compositions.yaml"

// A side is what one provider's objects must be like. Its zero value means that there are none.
type side struct{ exists, observes bool }

var (
	manages  = side{exists: true}
	observes = side{exists: true, observes: true}
)

// expectSides waits until each of the certificates has such an object of each provider, and
// AWS has no others but some predecessors.
func (c *cluster) expectSides(arns []string, old, ours side, predecessors ...string) {
	c.t.Helper()
	want := func(s side) (all []string) {
		for _, arn := range arns {
			if s.exists {
				all = append(all, fmt.Sprint(arn, s.observes))
			}
		}
		return all
	}
	differs := func(what string, want, got []string) error {
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
			return fmt.Errorf("%s: -want, +got:\n%s", what, diff)
		}
		return nil
	}
	c.eventually(func() error {
		var oldObjects, ourObjects []string
		for _, o := range (oldProvider{c}).certificates() {
			oldObjects = append(oldObjects, fmt.Sprint(meta.GetExternalName(&o), onlyObserves(&o)))
		}
		list := &acmv1alpha1.CertificateList{}
		errs := []error{c.Client.List(c.t.Context(), list)}
		for _, mg := range list.Items {
			ourObjects, errs = append(ourObjects, fmt.Sprint(meta.GetExternalName(&mg), fmt.Sprint(mg.Spec.ManagementPolicies) == "[Observe]")), append(errs, harness.Settled(&mg))
		}
		return errors.Join(append(errs, differs("in AWS", slices.Concat(arns, predecessors), c.certificatesInAWS()), differs("the old objects", want(old), oldObjects), differs("ours", want(ours), ourObjects))...)
	})
}

func (c *cluster) certificatesInAWS() []string {
	var arns []string
	for _, certificate := range c.AWS.Region(fixtures.CertificateRegion).Snapshot().Certificates {
		arns = append(arns, certificate.ARN)
	}
	return arns
}

// arnOf waits for a composite or a claim to show its certificate.
func (c *cluster) arnOf(object string) string {
	c.t.Helper()
	c.await(object, ".status.arn", "arn:")
	return c.kubectl("get", object, "-o", "jsonpath={.status.arn}")
}

// fromRunbook runs the command of docs/guides/from-another-provider.md that matches a pattern.
func (c *cluster) fromRunbook(pattern string) string {
	c.t.Helper()
	runbook := c.file("docs/guides/from-another-provider.md")
	out, err := c.Plane.Shell(c.t.Context(), regexp.MustCompile(`kinds=.*\n`).FindString(runbook)+regexp.MustCompile("(?s)"+pattern).FindString(runbook))
	c.must(err)
	return out
}

// TestMigration follows docs/guides/from-another-provider.md, for a namespaced composite and for a claim at once.
func TestMigration(t *testing.T) {
	c := newCluster(t)
	c.AWS.Configure(func(b *awssim.Behavior) { b.ACM.AutoValidate = true })
	program, err := binary.Build(t.Context(), t.TempDir())
	c.must(err)
	c.apply(c.run(root, program, "crds"))
	oldProvider{c}.install()
	c.startCrossplane()
	c.startFunction(c.startRegistry())
	c.chores = []func() error{oldProvider{c}.sync}
	c.configure()
	_, err = c.StartProvider(t.Context(), binary.Options{Path: program, Args: []string{"--poll=1s"}, Log: c.log("provider")})
	c.must(err)
	// expectWrites counts polls by add-ons.
	c.apply(c.file("examples/addon/vpc-cni.yaml"), c.file("examples/addon/observe.yaml"))
	c.expectWrites(map[string]int{"CreateAddon": 1})

	stage := func(flags ...string) {
		t.Helper()
		// The notes come first.
		_, converted, _ := strings.Cut(c.run(root, program, append([]string{"migrate", compositions}, flags...)...), "---\n")
		c.apply(converted)
	}
	site := func(kind, name string) string {
		t.Helper()
		c.apply("{apiVersion: example.org/v1, kind: " + kind + ", metadata: {name: " + name + "}, spec: {domain: " + name + ".example.org}}")
		return c.arnOf(kind + "/" + name)
	}
	// A reference finds the twin by its name or its labels.
	twins := func() (all []string) {
		for _, o := range (oldProvider{c}).certificates() {
			all = append(all, fmt.Sprint(o.GetName(), o.GetUID(), o.GetLabels()))
		}
		return all
	}

	t.Log("The old provider has a certificate for each.")
	c.apply(c.file("test/xpkg/testdata/definitions.yaml"), c.file(compositions))
	arns := []string{site("Site", "shop"), site("LegacySite", "blog")}
	c.expectSides(arns, manages, side{})
	before := twins()

	t.Log("Ours observe them.")
	stage()
	c.expectSides(arns, manages, observes)
	c.expectWrites(nil)
	const ours = ` Synced=True Ready=True; certificate-steady ["Observe"] Synced=True Ready=True;`
	if got := c.fromRunbook(`kubectl get \$kinds[^\n]*jsonpath.*?uniq -c`); strings.Count(got, ours) != 2 {
		t.Errorf("want the check to show two kinds of composite with%s got:\n%s", ours, got)
	}

	t.Log("Ours take control, and the old objects stay as twins.")
	stage("--manage")
	c.expectSides(arns, observes, manages)
	c.expectWrites(map[string]int{"AddTagsToCertificate": 2})
	if after := twins(); !slices.Equal(before, after) {
		t.Errorf("want the twins %v, got %v", before, after)
	}

	t.Log("A new composite gets one certificate, and a twin.")
	arns = append(arns, site("Site", "news"), site("LegacySite", "wiki"))
	c.expectSides(arns, observes, manages)
	c.expectWrites(map[string]int{"RequestCertificate": 2})

	t.Log("The way back.")
	stage()
	c.expectSides(arns, manages, observes)
	c.fromRunbook(`kubectl get \$kinds[^\n]*go-template.*?-f -`)
	c.apply(c.file(compositions))
	c.expectSides(arns, manages, side{})
	c.expectWrites(nil)
	c.expectSides(arns, manages, side{})

	t.Log("To skip the first stage is safe. The tags of the first attempt have to be taken over.")
	stage("--manage")
	takeOver := regexp.MustCompile("(?s)```sh\nnamespace=platform\n(.*?)```").FindStringSubmatch(c.file("docs/guides/rename-and-recover.md"))[1]
	c.eventually(func() error {
		_, err := c.Plane.Shell(t.Context(), "namespace=default\n"+takeOver)
		if tagged := c.AWS.Count(awssim.Filter{Operation: "AddTagsToCertificate"}); err == nil && tagged < len(arns) {
			return fmt.Errorf("only %d certificates have been taken over", tagged)
		}
		return err
	})
	c.expectSides(arns, observes, manages)
	c.expectWrites(map[string]int{"AddTagsToCertificate": 4})

	t.Log("A revert from the second stage to the original deletes nothing.")
	c.fromRunbook(`kubectl get \$kinds[^\n]*go-template.*?-f -`)
	c.apply(c.file(compositions))
	c.expectSides(arns, manages, side{})
	c.expectWrites(map[string]int{"RemoveTagsFromCertificate": 4})

	t.Log("Nor does a skip from the first stage to the third, as by a composite that was paused.")
	stage()
	c.expectSides(arns, manages, observes)
	stage("--manage", "--drop-twins")
	c.expectSides(arns, side{}, manages)
	c.expectWrites(map[string]int{"AddTagsToCertificate": 4})
	stage("--manage")
	c.expectSides(arns, observes, manages)

	t.Log("A twin follows a replacement.")
	c.kubectl("patch", strings.TrimSpace(c.kubectl("get", "acmcert", "--selector=site=shop", "-o", "name")), "--type=merge", "-p", "spec: {forProvider: {replacementPolicy: CreateBeforeDelete, replacementGracePeriod: 0s}}")
	c.kubectl("patch", "site/shop", "--type=merge", "-p", "spec: {domain: store.example.org}")
	c.eventually(func() error {
		if arn := c.arnOf("site/shop"); arn == arns[0] {
			return errors.New("the twin still has " + arn)
		}
		return nil
	})
	predecessor := arns[0]
	arns[0] = c.arnOf("site/shop")
	c.expectSides(arns, observes, manages, predecessor)
	c.expectWrites(map[string]int{"RequestCertificate": 1})

	t.Log("The twins go. Ours may delete from now on, so the predecessor goes too.")
	stage("--manage", "--drop-twins")
	c.expectSides(arns, side{}, manages)
	c.expectWrites(map[string]int{"DeleteCertificate": 1})
	c.expectSides(arns, side{}, manages)
	if got := []string{c.arnOf("site/shop"), c.arnOf("legacysite/blog")}; !slices.Equal(arns[:2], got) {
		t.Errorf("want the composites to show %v, got %v", arns[:2], got)
	}

	t.Log("The way back is still open.")
	stage()
	c.expectSides(arns, manages, observes)
	c.expectWrites(nil)
}
