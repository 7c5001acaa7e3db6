//go:build xpkg

package xpkg

import (
	"debug/buildinfo"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

const (
	provider    = "providers.pkg.crossplane.io/provider-aws-steady"
	certificate = "validatedcertificate/shop"
	addons      = "clusteraddons/dev"
	network     = "spokenetwork/payments"
)

// TestPackage is one story, since each step needs the last.
func TestPackage(t *testing.T) {
	c := newCluster(t)
	pods := &kubelet{cluster: c, pods: map[string]*binary.Provider{}}
	peer{c}.install()
	c.startCrossplane()
	registry := c.startRegistry()
	c.startFunction(registry)
	c.chores = []func() error{pods.sync, peer{c}.sync}

	// The file ends with the role for references and its binding.
	install := strings.Split(c.file("cluster/install.yaml"), "\n---\n")
	installVersion := func(version string) {
		t.Helper()
		repository := registry + "/provider-aws-steady"
		c.run(root, "make", "xpkg-push", "REPOSITORY="+repository, "VERSION="+version, "XPKG_DIR="+t.TempDir())
		c.expectImage(repository + ":" + version)
		c.apply(withPackage(install[0], repository+":"+version), install[1])
	}
	expectRunning := func(version string) {
		t.Helper()
		c.eventually(func() error {
			if len(pods.pods) != 1 || strings.TrimSpace(c.run("", pods.program, "--version")) != version {
				return fmt.Errorf("%s is not the one version that runs", version)
			}
			return nil
		})
		c.awaitTrue(provider, "Healthy")
	}
	activate := func(kinds string) {
		t.Helper()
		c.apply(`{apiVersion: apiextensions.crossplane.io/v1alpha1, kind: ManagedResourceActivationPolicy, metadata: {name: steady}, spec: {activate: ["` + kinds + `"]}}`)
	}
	compose := func(example string) {
		t.Helper()
		dir := "examples/compositions/" + example
		c.apply(c.file(dir+"/definition.yaml"), c.file(dir+"/composition.yaml"))
		c.apply(c.file(dir + "/composite.yaml"))
	}

	t.Log("The provider starts with one kind active.")
	installVersion("v0.0.1")
	activate("addons.eks.steady.crossplane.io")
	expectRunning("v0.0.1")
	c.configure()
	compose("cluster-addons")
	c.awaitTrue(addons, "Ready")
	c.expectWrites(map[string]int{"CreateAddon": 3})

	t.Log("It picks up the others.")
	activate("*.steady.crossplane.io")
	compose("certificate")
	c.awaitTrue(certificate, "Ready")
	c.await("secret/shop-tls", ".type", "kubernetes.io/tls")
	c.expectWrites(map[string]int{"RequestCertificate": 1, "ExportCertificate": 1})

	t.Log("References are forbidden until their role is applied.")
	compose("spoke-network")
	c.await("tgwattach", `.items[*].status.conditions[?(@.reason=="ReferenceForbidden")].message`, "ec2.aws.m.upbound.io")
	c.apply(install[2:]...)
	c.awaitTrue(network, "Ready")
	c.expectWrites(map[string]int{"CreateTransitGatewayVpcAttachment": 1})
	c.awaitAttached("10.20.0.0/20", "10.20.16.0/20")
	c.await("routes.ec2.aws.m.upbound.io", ".items[*].spec.forProvider.destinationCidrBlock", "10.0.0.0/8")
	c.await("tgwattach", `.items[*].metadata.labels.crossplane\.io/in-use`, "true")

	t.Log("The composite's flag renews once, while Crossplane keeps applying it.")
	c.kubectl("patch", certificate, "--type=merge", "-p", "spec: {renewCertificate: true}")
	c.await("acmcert", `.items[*].status.conditions[?(@.type=="Renewed")].status`, "True")
	c.expectWrites(map[string]int{"RenewCertificate": 1, "ExportCertificate": 1})
	c.await("acmcert", `.items[*].status.conditions[?(@.type=="Renewed")].status`, "True")

	t.Log("An edit of the composite's selector moves the attachment.")
	c.kubectl("patch", network, "--type=merge", "-p", "spec: {attachTier: transit}")
	c.awaitAttached("10.20.255.0/28", "10.20.255.16/28")
	c.expectWrites(map[string]int{"ModifyTransitGatewayVpcAttachment": 1})

	t.Log("The composite chooses the attachment's route tables.")
	const table = "tgw-rtb-0ddddddddddddddd1"
	if err := c.AWS.Region(fixtures.NetworkRegion).EditGateway(fixtures.Gateway, func(g *awssim.Gateway) { g.RouteTables = []string{table} }); err != nil {
		t.Fatal(err)
	}
	c.kubectl("patch", network, "--type=merge", "-p", "spec: {gatewayOwnerConfig: default, routeTableId: "+table+", reachableFrom: ["+table+"]}")
	c.await("tgwattach", `.items[*].status.atProvider.association.routeTableId`, table)
	c.await("tgwattach", `.items[*].status.conditions[?(@.type=="Ready")].status`, "True")
	c.expectWrites(map[string]int{
		"EnableTransitGatewayRouteTablePropagation": 1, "DisassociateTransitGatewayRouteTable": 1, "AssociateTransitGatewayRouteTable": 1,
	})

	t.Log("An upgrade writes nothing.")
	installVersion("v0.0.2")
	expectRunning("v0.0.2")
	c.expectWrites(nil)

	t.Log("Usage tracking does not block the deletion of a namespace.")
	c.kubectl("create", "namespace", "team")
	c.kubectl("apply", "--namespace=team", "-f", "examples/certificate/private.yaml")
	c.kubectl("wait", "--namespace=team", "acmcert/poc", "--for=condition=Ready", "--timeout="+patience.String())
	c.kubectl("delete", "namespace", "team", "--timeout="+patience.String())

	t.Log("Deleting the composites leaves nothing, and frees the config.")
	c.kubectl("delete", certificate, addons, network, "steadycpc/default", "--timeout="+patience.String())
	for _, region := range c.AWS.Snapshot() {
		live := slices.DeleteFunc(region.Attachments, func(a awssim.Attachment) bool { return a.State == "deleted" })
		ours := slices.DeleteFunc(region.Addons, func(a awssim.Addon) bool { return a.Name == "aws-ebs-csi-driver" })
		if len(region.Certificates)+len(ours)+len(live) > 0 {
			t.Errorf("left in %s: %v %v %v", region.Region, region.Certificates, ours, live)
		}
	}
}

// awaitAttached waits for the attachment to have the subnets with these addresses.
func (c *cluster) awaitAttached(want ...string) {
	c.t.Helper()
	c.eventually(func() error {
		region := c.AWS.Region(fixtures.NetworkRegion).Snapshot()
		var got []string
		for _, subnet := range region.Subnets {
			if slices.Contains(region.Attachments[0].SubnetIDs, subnet.ID) {
				got = append(got, subnet.Tags["cidr"])
			}
		}
		if slices.Sort(got); !slices.Equal(want, got) {
			return fmt.Errorf("want the subnets %v, got %v", want, got)
		}
		return nil
	})
}

// expectImage checks the binary of each architecture.
func (c *cluster) expectImage(image string) {
	c.t.Helper()
	for arch, machine := range map[string]elf.Machine{"amd64": elf.EM_X86_64, "arm64": elf.EM_AARCH64} {
		program, user := c.pull(image, arch)
		file, err := elf.Open(program)
		c.must(err)
		info, err := buildinfo.ReadFile(program)
		c.must(errors.Join(err, file.Close()))
		for claim, holds := range map[string]bool{
			"for " + arch:   file.Machine == machine,
			"static":        file.Section(".interp") == nil,
			"stripped":      file.Section(".symtab") == nil && file.Section(".debug_info") == nil,
			"non-root":      user == "2000:2000",
			"with CA roots": strings.Contains(info.String(), "x509roots/fallback"),
		} {
			if !holds {
				c.t.Errorf("the %s binary is not %s", arch, claim)
			}
		}
	}
}

func TestStandalone(t *testing.T) {
	c := newCluster(t)
	t.Setenv("GOBIN", t.TempDir())
	c.run(root, "go", "install", "./cmd/provider")
	program := filepath.Join(os.Getenv("GOBIN"), "provider")
	manage := func(example, object string) {
		t.Helper()
		c.apply(c.file("examples/" + example))
		c.awaitTrue(object, "Ready")
	}

	t.Log("The bare binary, with the CRDs that it prints.")
	c.apply(c.run(t.TempDir(), program, "crds"))
	c.configure()
	bare := c.start("provider", program, []string{"AWS_ENDPOINT_URL=" + c.AWS.URL()})
	manage("addon/vpc-cni.yaml", "eksaddon/vpc-cni")
	c.must(bare.Terminate(t.Context()))

	t.Log("The Deployment, with its own role.")
	if out := c.kubectl("apply", "-k", "cluster/standalone"); strings.Contains(out, "Warning") {
		t.Errorf("want no warning, as of Pod Security, got:\n%s", out)
	}
	deployment := &appsv1.Deployment{}
	c.must(c.Client.Get(t.Context(), client.ObjectKey{Namespace: "provider-aws-steady", Name: "provider-aws-steady"}, deployment))
	c.must(c.Plane.InstallCRDs(targets.CRDs()...))
	c.must(c.AddExampleTargets(t.Context()))
	deployment.Spec.Template.Spec.Containers[0].Args = append(deployment.Spec.Template.Spec.Containers[0].Args, "--watch-label-selector=example.org/shard notin (gold)")
	c.startPod(deployment, program)
	manage("certificate/renewal.yaml", "acmcert/internal")
	manage("attachment/selector.yaml", "tgwattach/testing")
	c.expectWrites(map[string]int{"CreateAddon": 1, "RequestCertificate": 1, "ExportCertificate": 1, "CreateTransitGatewayVpcAttachment": 1})

	t.Log("A shard beside it.")
	if out := c.kubectl("apply", "-n", "provider-aws-steady", "-f", "cluster/shard.yaml"); strings.Contains(out, "Warning") {
		t.Errorf("want no warning, got:\n%s", out)
	}
	shard := &appsv1.Deployment{}
	c.must(c.Client.Get(t.Context(), client.ObjectKey{Namespace: "provider-aws-steady", Name: "provider-aws-steady-gold"}, shard))
	c.startPod(shard, program)
	c.kubectl("patch", "acmcert/internal", "--type=merge", "-p", "metadata: {labels: {example.org/shard: gold}}\nspec: {forProvider: {tags: {tier: gold}}}")
	c.await("acmcert/internal", ".status.atProvider.tags.tier", "gold")
	c.expectWrites(map[string]int{"AddTagsToCertificate": 1})
}
