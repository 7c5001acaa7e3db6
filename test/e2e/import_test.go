package e2e

import (
	"crypto/elliptic"
	"encoding/pem"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/cli/importer"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/controller"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
)

var (
	importSeed     = flag.Uint64("import.seed", 1, "the seed of the first account of TestImportWritesOnlyOurTag")
	importAccounts = flag.Uint64("import.accounts", 3, "how many accounts TestImportWritesOnlyOurTag generates")
)

// An accountGenerator fills a region with resources that other tools have made.
type accountGenerator struct {
	*testing.T
	*rand.Rand
	sim    *awssim.Server
	region string
}

func (g accountGenerator) in() *awssim.Region { return g.sim.Region(g.region) }

func (g accountGenerator) tags() map[string]string {
	return maps.Clone(pickOne(g.Rand, nil, map[string]string{"Name": "Shop / EU (old)", "on": "010", "empty": ""},
		map[string]string{"Name": "…", "aws:cloudformation:stack-name": "shop"}, map[string]string{"crossplane-kind": "addon", "team": "a: b"}))
}

func (g accountGenerator) addCertificate() {
	domain := pickOne(g.Rand, "example.org", "*.example.org", "Shop.Example.org")
	c := awssim.Certificate{
		DomainName: domain, Names: append([]string{domain}, pickOne(g.Rand, nil, []string{"www.example.org", "*.example.net"})...),
		KeyAlgorithm: pickOne(g.Rand, "RSA_2048", "EC_prime256v1", "EC_secp384r1"), Tags: g.tags(),
	}
	switch g.IntN(6) {
	case 0:
		c.CertificateAuthorityARN = g.in().ARN("acm-pca", "certificate-authority/1")
		c.Names = append(c.Names, pickOne(g.Rand, "a.internal", "no_domain"))
	case 1:
		c.RootHierarchyType, c.CertificateUsage, c.Exportable = "N2_AMAZON_MANAGED", "CLIENT_AUTH_ONLY", g.IntN(2) == 0
	case 2:
		c.ValidationMethod, c.Old = "EMAIL", true
	case 3:
		secret, err := fixtures.TLSSecret("", fixtures.Leaf{Name: "server", NotAfter: time.Now().AddDate(10, 0, 0), Curve: elliptic.P521()})
		must(g.T, err)
		leaf, _ := pem.Decode(secret.Data[corev1.TLSCertKey])
		c = awssim.Certificate{CertificatePEM: string(pem.EncodeToMemory(leaf))}
	default:
		c.Exportable, c.Status = g.IntN(2) == 0, pickOne(g.Rand, "ISSUED", "PENDING_VALIDATION", "REVOKED")
	}
	_, err := g.in().AddCertificate(c)
	must(g.T, err)
}

var configurations = []string{
	"", "{}", `{"env": {"A": "true", "B": "010"}}`, "replicaCount: 2\nratio: 0.5\n", "a: null", "a: [null, {b: null}]", "enabled: yes", "mode: 0755", "big: 12345678901234567890",
	"base: &b {x: 1}\nother: {<<: *b}", `{"<<": {"a": 1}}`, "corefile: |\n  .:53 {\n    errors\n  }\n", "'on': 1.0", "{", "[]", `{"a": "<b> \u2028 é"}`, "a: {}\nb: []",
}

func (g accountGenerator) addAddon(n int) {
	cluster := g.in().AddCluster(awssim.Cluster{Name: pickOne(g.Rand, "Prod_", "prod-") + fmt.Sprint(n)}).Name
	a := awssim.Addon{
		Cluster: cluster, Name: pickOne(g.Rand, "vpc-cni", "coredns"), Configuration: configurations[n%len(configurations)], Tags: g.tags(),
		Status: pickOne(g.Rand, "ACTIVE", "DEGRADED"), Namespace: pickOne(g.Rand, "", "networking"), RoleARN: pickOne(g.Rand, "", cniRole),
	}
	if g.IntN(2) == 0 {
		a.PodIdentities = []awssim.PodIdentity{{ServiceAccount: "b", RoleARN: cniRole}, {ServiceAccount: "a", RoleARN: cniRole}}
	}
	_, err := g.in().AddAddon(a)
	must(g.T, err)
}

func (g accountGenerator) addAttachment() {
	tables := []string{fmt.Sprintf("tgw-rtb-%017x", g.Uint64()), fmt.Sprintf("tgw-rtb-%017x", g.Uint64())}
	gateway := g.sim.In(pickOne(g.Rand, awssim.Account, awssim.Account, gatewayOwner), g.region).AddGateway(awssim.Gateway{
		SharedWith: []string{awssim.Account}, AutoAccept: true, RouteTables: tables, NoDefaultPropagation: g.IntN(2) == 0,
	})
	a, vpc := awssim.Attachment{GatewayID: gateway.ID, Tags: g.tags(), Old: g.IntN(3) == 0}, g.in().AddVPC(awssim.VPC{}).ID
	for _, zone := range []string{"a", "b", "c"}[g.IntN(3):] {
		a.SubnetIDs = append(a.SubnetIDs, g.in().AddSubnet(awssim.Subnet{VPCID: vpc, Zone: g.region + zone}).ID)
	}
	a.Options = awssim.AttachmentOptions{DNS: pickOne(g.Rand, "enable", "disable"), ApplianceMode: pickOne(g.Rand, "", "enable")}
	added, err := g.in().AddAttachment(a)
	must(g.T, err)
	must(g.T, g.in().EditAttachment(added.ID, func(a *awssim.Attachment) {
		a.Propagations = pickOne(g.Rand, a.Propagations, nil, tables, tables[:1])
		if a.RouteTable = pickOne(g.Rand, a.RouteTable, tables[0], ""); a.RouteTable == "" {
			a.AssociationState = ""
		}
	}))
}

func TestImportWritesOnlyOurTag(t *testing.T) {
	t.Parallel()
	for n := range *importAccounts {
		t.Run(fmt.Sprint("Seed", *importSeed+n), func(t *testing.T) {
			t.Parallel()
			const each = 3
			w, regions, random := harness.New(t, harness.WithPoll(time.Minute)), []string{"us-east-1", "eu-west-1"}, rand.New(rand.NewPCG(*importSeed+n, 0))
			for i := range each * len(regions) {
				g := accountGenerator{t, random, w.AWS, regions[i%len(regions)]}
				g.addCertificate()
				g.addAddon(int(*importSeed+n)*each*len(regions) + i)
				g.addAttachment()
			}
			w.AWS.Configure(func(b *awssim.Behavior) { b.PageSize = 2 })
			w.Restrict(awssim.Account, slices.Concat(w.KindsPolicy(), w.ReadPolicy("cluster/iam/import.json")))
			request := importer.Request{Regions: regions, Kinds: controller.Kinds, Manage: true}
			result, err := importer.Run(t.Context(), accessWith(w.AWS, awssim.DefaultCredentials()), request, func(int, int) {})
			must(t, err)
			t.Log(string(result.YAML), result.Notes)
			slices.Reverse(request.Regions)
			again, err := importer.Run(t.Context(), accessWith(w.AWS, awssim.DefaultCredentials()), request, func(int, int) {})
			must(t, err)
			expectEqual(t, "a second run", result, again)

			for _, text := range strings.Split(string(result.YAML), "---\n")[1:] {
				harness.ApplyYAML[v1alpha1.Managed](w, text)
			}
			w.Run(3 * time.Minute)
			for _, mg := range w.Managed() {
				must(t, harness.HasCondition(mg, xpv2.TypeSynced, corev1.ConditionTrue, ""))
				expectEqual(t, "what differs in "+mg.GetName(), nil, mg.GetManagedStatus().PendingChanges)
			}
			writes := w.AWS.Calls(awssim.Filter{Mutates: true})
			expectEqual(t, "the objects and the writes", []int{3 * each * len(regions), 3 * each * len(regions)}, []int{len(w.Managed()), len(writes)})
			for _, call := range writes {
				if sent := fmt.Sprint(call.Params); !strings.Contains(call.Operation, "Tag") || !strings.Contains(sent, v1alpha1.TagKeyUID) || strings.Contains(sent, "Name") {
					t.Errorf("want only our tag, got %s %s", call.Operation, sent)
				}
			}
		})
	}
}

func TestImportCommand(t *testing.T) {
	t.Parallel()
	const region = "us-east-1"
	w := harness.New(t, harness.WithoutProvider())
	in, policy := w.AWS.Region(region), w.ReadPolicy("cluster/iam/import.json")
	in.AddCluster(awssim.Cluster{Name: "dev"})
	for _, seed := range []awssim.Certificate{
		{DomainName: "*.example.org", Tags: map[string]string{"team": "web", "services.k8s.aws/namespace": "web"}},
		{DomainName: "a.example.org", Status: "FAILED"}, {DomainName: "b.example.org", ManagedBy: "CLOUDFRONT"}, {DomainName: "c.example.org", KeyPairOrigin: "ACME"},
	} {
		_, err := in.AddCertificate(seed)
		must(t, err)
	}
	for _, seed := range []awssim.Addon{
		{Cluster: "dev", Name: "coredns", Version: "v1.11.4-eksbuild.2", Configuration: `{"replicaCount": 3}`, PodIdentities: []awssim.PodIdentity{{ServiceAccount: "coredns", RoleARN: cniRole}}},
		{Cluster: "dev", Name: "vpc-cni", Status: "UPDATE_FAILED"},
	} {
		_, err := in.AddAddon(seed)
		must(t, err)
	}
	gateway := in.AddGateway(awssim.Gateway{SharedWith: []string{gatewayOwner}, AutoAccept: true})
	for _, owner := range []*awssim.Region{in, w.AWS.In(gatewayOwner, region)} {
		_, err := owner.AddAttachment(awssim.Attachment{GatewayID: gateway.ID, SubnetIDs: []string{owner.AddSubnet(awssim.Subnet{VPCID: owner.AddVPC(awssim.VPC{}).ID, Zone: region + "a"}).ID}})
		must(t, err)
	}
	environment := slices.DeleteFunc(newPlanner(t, w, "nobody").environment(), func(setting string) bool { return strings.HasPrefix(setting, "KUBECONFIG=") })
	run := func(args ...string) (stdout, stderr string, code int) {
		cmd := exec.CommandContext(t.Context(), harness.BinaryPath(t), append([]string{"import", "--region", region}, args...)...)
		cmd.Env = environment
		return outputOf(t, cmd)
	}

	w.AWS.SetPolicy(awssim.Account, policy)
	stdout, stderr, code := run()
	expectEqual(t, "the manifests that observe, and the exit code", []int{3, 0}, []int{strings.Count(stdout, "- Observe"), code})
	expectMentions(t, stdout, "name: wildcard-example-org-", "associationRouteTableId: "+gateway.DefaultRouteTable, "team: web")
	expectMentions(t, stderr, "it is FAILED", "CloudFront manages it", "ACME manages it", "it is UPDATE_FAILED", "its VPC is in account "+gatewayOwner, "deletion-policy: retain")
	expectEqual(t, "the actions of the policy", harness.DirectActions(policy), w.Actions(awssim.ACM).Union(w.Actions(awssim.EKS)).Union(w.Actions(awssim.EC2)))

	stdout, _, _ = run("--cluster", "dev", "--namespace", "platform", "--config", "ProviderConfig/team", "--manage")
	expectEqual(t, "the add-on", `---
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  annotations:
    crossplane.io/external-name: `+in.ARN("eks", "addon/dev/coredns/ID")+`
  name: dev-coredns-6ebb67d8
  namespace: platform
spec:
  deletionPolicy: Orphan
  forProvider:
    addonName: coredns
    addonVersion: v1.11.4-eksbuild.2
    clusterName: dev
    configuration:
      replicaCount: 3
    podIdentityAssociation:
    - roleArn: `+cniRole+`
      serviceAccount: coredns
    region: us-east-1
  providerConfigRef:
    kind: ProviderConfig
    name: team
`, regexp.MustCompile(`(addon/dev/coredns/).+`).ReplaceAllString(stdout, "${1}ID"))
	stdout, _, _ = run("--tag", "team=web", "--kind", "certificate,addon")
	expectEqual(t, "the manifests with a tag", 1, strings.Count(stdout, "---"))

	w.AWS.Inject(awssim.Fault{Filter: awssim.Filter{Operation: "ListAddons"}, Effect: awssim.Deny()})
	for cause, args := range map[string][]string{
		"eks:ListAddons": nil, "no cluster prod": {"--cluster=prod"}, "--kind must be": {"--kind=Bucket"}, "--region must be": {"--region=us-east1"}, "--config must be": {"--config=a/b"},
	} {
		if stdout, stderr, code := run(args...); code != 1 || stdout != "" || !strings.Contains(stderr, cause) {
			t.Errorf("want exit code 1, no output and %q, got %d, %q and %q", cause, code, stdout, stderr)
		}
	}
}
