package e2e

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

// runMigrate runs `provider migrate` on standard input.
func runMigrate(t *testing.T, input string, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	var out, errs strings.Builder
	cmd := exec.CommandContext(t.Context(), harness.BinaryPath(t), append([]string{"migrate"}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

func TestMigrationChangesNothingButOurTag(t *testing.T) {
	t.Parallel()
	for _, peer := range []string{"upjet", "upjet-namespaced", "community"} {
		t.Run(peer, func(t *testing.T) {
			manifests, err := os.ReadFile("../../pkg/cli/migrate/testdata/" + peer + ".yaml")
			must(t, err)
			forEachKind(t, func(t *testing.T, w kindWorld) {
				documents := strings.Split(string(manifests), "---\n")
				theirs := documents[slices.IndexFunc(documents, func(d string) bool { return strings.Contains(d, "\nkind: "+w.name+"\n") })]
				theirs = strings.NewReplacer(
					w.absent, w.existing(),
					"namespace: shop", "namespace: "+w.Namespace,
					"kind: ProviderConfig, ", "kind: ClusterProviderConfig, ",
					"name: production", "name: "+w.Config.Name(),
				).Replace(theirs)
				migrated := func(args ...string) *harness.Object[v1alpha1.Managed] {
					t.Helper()
					ours, _, err := runMigrate(t, theirs, append(args, "--namespace", w.Namespace)...)
					must(t, err)
					return harness.ApplyYAML[v1alpha1.Managed](w.World, ours)
				}

				expectEqual(t, "warnings", nil, migrated().Settle().GetManagedStatus().Warnings)
				w.ExpectAWSWrites()

				id := migrated("--manage").Settle().GetObservedID()
				w.ExpectAWSWrites(w.tag)
				tags, _ := w.tags(w.AWS, id)
				expectEqual(t, "the tags' keys", []string{"foreign", v1alpha1.TagKeyUID, "team"}, slices.Sorted(maps.Keys(tags)))
			})
		})
	}
}

func TestMigrateCommand(t *testing.T) {
	t.Parallel()
	const file = "../../pkg/cli/migrate/testdata/upjet.yaml"
	stdout, stderr, err := runMigrate(t, "", file)
	must(t, err)
	expectEqual(t, "documents", 3, strings.Count(stdout, "---\n"))
	expectMentions(t, stderr, "upjet.yaml, document 2 (Addon vpc-cni)", "spec.initProvider.addonVersion")

	for cause, args := range map[string][]string{
		"standard input, document 1": {file, "-"},
		"missing.yaml":               {file, "missing.yaml"},
		"--namespace":                {file, "--namespace=No_Good"},
	} {
		stdout, stderr, err := runMigrate(t, "a: b: c", args...)
		if err == nil || stdout != "" || !strings.Contains(stderr, cause) {
			t.Errorf("want a failure that names %s and no output, got %v, %q and %q", cause, err, stdout, stderr)
		}
	}
}

func TestPortedManifestIsOrphaned(t *testing.T) {
	forEachKind(t, func(t *testing.T, w kindWorld) {
		mg := w.created("spec: {deletionPolicy: Orphan, providerConfigRef: {name: " + w.Config.Name() + "}}")
		expectEqual(t, "the config's kind", "ClusterProviderConfig", mg.Get().GetProviderConfigReference().Kind)
		id := mg.Get().GetObservedID()
		mg.Merge("spec: {forProvider: {tags: {team: b}}}")
		w.ExpectAWSWrites(w.tag)
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites(w.untag)

		mg = w.apply(externalNamePatch(id), "spec: {deletionPolicy: Delete}")
		mg.Settle()
		mg.Delete()
		mg.WaitGone()
		w.ExpectAWSWrites(w.tag, w.remove)
	})
}

func TestOrphanKeepsAPredecessor(t *testing.T) {
	c := issuedCertificate(t, noFlag, replaceable, "spec: {deletionPolicy: Orphan, managementPolicies: [Observe, Create, Update, Delete]}")
	c.edit("domainName: a.example.org")
	expectEqual(t, "predecessors", 1, len(c.settle(requestCertificate).Status.Predecessors))
}

func TestMigratedImportTakesImportFrom(t *testing.T) {
	c := newCertificateStory(t)
	secret, err := fixtures.TLSSecret("tls", fixtures.Leaf{Name: "server", NotBefore: c.Clock.Now().Add(-day), NotAfter: c.Clock.Now().Add(90 * day)})
	must(t, err)
	harness.Apply(c.World, secret)
	c.apply(forProvider("domainName: null, certificateAuthorityArn: null, renewCertificate: null, importFrom: {secretName: tls}"), "spec: {deletionPolicy: Orphan}")
	arn := c.settle("ImportCertificate").Status.AtProvider.ARN
	c.mg.Delete()
	c.mg.WaitGone()
	c.ExpectAWSWrites("RemoveTagsFromCertificate")

	ours, notes, err := runMigrate(t, `{apiVersion: acm.aws.upbound.io/v1beta2, kind: Certificate, metadata: {name: server, annotations: {crossplane.io/external-name: "`+arn+`"}},
  spec: {forProvider: {region: eu-central-1, domainName: server, subjectAlternativeNames: [server], keyAlgorithm: EC_prime256v1, validationMethod: NONE,
    options: {certificateTransparencyLoggingPreference: DISABLED}, certificateBody: text}}}`, "--manage")
	must(t, err)
	expectMentions(t, notes, "use importFrom")
	c.mg = harness.ApplyYAML[*acmv1alpha1.Certificate](c.World, ours)
	c.settle("AddTagsToCertificate")
	c.edit("importFrom: {secretName: tls}")
	c.settle()
}
