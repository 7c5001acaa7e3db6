//go:build xpkg

package xpkg

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/binary"
	"github.com/provider-aws-steady/provider-aws-steady/test/harness/fixtures"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// pull returns the entrypoint of an image as a file, and the image's user.
func (c *cluster) pull(reference, arch string) (program, user string) {
	c.t.Helper()
	ref, err := name.ParseReference(reference)
	c.must(err)
	image, err := remote.Image(ref, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch}))
	c.must(err)
	config, err := image.ConfigFile()
	c.must(err)

	layers := mutate.Extract(image)
	defer func() { c.must(layers.Close()) }()
	for files := tar.NewReader(layers); ; {
		header, err := files.Next()
		c.must(err)
		if "/"+header.Name == config.Config.Entrypoint[0] {
			content, err := io.ReadAll(files)
			program = filepath.Join(c.t.TempDir(), header.Name)
			c.must(errors.Join(err, os.WriteFile(program, content, header.FileInfo().Mode())))
			return program, config.Config.User
		}
	}
}

// A kubelet runs a pod for each Deployment of Crossplane's that wants one.
type kubelet struct {
	*cluster
	pods map[string]*binary.Provider
	// program is the binary that was started last.
	program string
}

func (k *kubelet) sync() error {
	ctx, deployments := k.t.Context(), &appsv1.DeploymentList{}
	if err := k.Client.List(ctx, deployments, client.InNamespace(system)); err != nil {
		return err
	}
	wanted := slices.DeleteFunc(deployments.Items, func(d appsv1.Deployment) bool { return *d.Spec.Replicas == 0 })
	for name, pod := range k.pods {
		if !slices.ContainsFunc(wanted, func(d appsv1.Deployment) bool { return d.Name == name }) {
			k.must(pod.Terminate(ctx))
			delete(k.pods, name)
		}
	}
	for _, d := range wanted {
		if k.pods[d.Name] != nil {
			continue
		}
		k.program, _ = k.pull(d.Spec.Template.Spec.Containers[0].Image, goruntime.GOARCH)
		k.pods[d.Name] = k.startPod(&d, k.program)
		k.kubectl("patch", "deployment", d.Name, "--namespace="+system, "--subresource=status", "--type=merge",
			"-p", `status: {conditions: [{type: Available, status: "True"}]}`)
	}
	return nil
}

// A peer does provider-upjet-aws's part in the example Compositions.
type peer struct{ *cluster }

var (
	recordKind = schema.GroupVersionKind{Group: "route53.aws.m.upbound.io", Version: "v1beta1", Kind: "Record"}
	routeKind  = schema.GroupVersionKind{Group: "ec2.aws.m.upbound.io", Version: "v1beta1", Kind: "Route"}
)

// mainRouteTable is what every object of the peer shows as status.atProvider.mainRouteTableId.
const mainRouteTable = "rtb-0ccccccccccccccc1"

func (p peer) install() {
	p.t.Helper()
	crds := targets.UpjetNamespaced.CRDs()
	for plural, kind := range map[string]schema.GroupVersionKind{"records": recordKind, "routes": routeKind} {
		crd := targets.UpjetNamespaced.CRD(reference.VPC)
		crd.Name, crd.Spec.Group = plural+"."+kind.Group, kind.Group
		crd.Spec.Names = apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural}
		crds = append(crds, crd)
	}
	p.must(p.Plane.InstallCRDs(crds...))
}

func (p peer) sync() error {
	const vpc = "vpc-0ccccccccccccccc1"
	network := p.AWS.Region(fixtures.NetworkRegion)
	return errors.Join(
		p.provision(targets.UpjetNamespaced.GVK(reference.VPC), func(map[string]any) (string, error) {
			return network.AddVPC(awssim.VPC{ID: vpc}).ID, nil
		}),
		p.provision(targets.UpjetNamespaced.GVK(reference.Subnet), func(fields map[string]any) (string, error) {
			tags := map[string]string{"cidr": fmt.Sprint(fields["cidrBlock"])}
			return network.AddSubnet(awssim.Subnet{VPCID: vpc, Zone: fmt.Sprint(fields["availabilityZone"]), Tags: tags}).ID, nil
		}),
		p.provision(recordKind, p.validate),
		p.provision(routeKind, func(fields map[string]any) (string, error) {
			attached := func(a awssim.Attachment) bool { return a.VPCID == vpc && a.GatewayID == fields["transitGatewayId"] }
			if fields["routeTableId"] != mainRouteTable || !slices.ContainsFunc(network.Snapshot().Attachments, attached) {
				p.t.Errorf("the route %v comes before its table or its attachment", fields)
			}
			return fmt.Sprint(mainRouteTable, "_", fields["destinationCidrBlock"]), nil
		}),
	)
}

// validate issues the certificate whose record this is.
func (p peer) validate(fields map[string]any) (string, error) {
	certificates := &acmv1alpha1.CertificateList{}
	if err := p.Client.List(p.t.Context(), certificates); err != nil {
		return "", err
	}
	for _, c := range certificates.Items {
		for _, r := range c.Status.AtProvider.DomainValidationOptions {
			if fields["name"] == r.ResourceRecordName && fields["type"] == r.ResourceRecordType && cmp.Equal(fields["records"], []any{r.ResourceRecordValue}) {
				return r.ResourceRecordName, p.AWS.Region(c.GetRegion()).ValidateCertificate(c.Status.AtProvider.ARN)
			}
		}
	}
	return "", fmt.Errorf("the record %v validates no certificate", fields)
}

// provision creates what each new object of a kind describes, and marks it Ready.
func (p peer) provision(kind schema.GroupVersionKind, create func(forProvider map[string]any) (string, error)) error {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind)
	if err := p.Client.List(p.t.Context(), list); err != nil {
		return err
	}
	for _, o := range list.Items {
		if meta.GetExternalName(&o) != "" {
			continue
		}
		fields, _, err := unstructured.NestedMap(o.Object, "spec", "forProvider")
		p.must(err)
		id, err := create(fields)
		if err != nil {
			return err
		}
		p.must(p.Client.Patch(p.t.Context(), &o, client.RawPatch(types.MergePatchType, fmt.Appendf(nil,
			`{"metadata": {"annotations": {%q: %q}}, "status": {"atProvider": {"mainRouteTableId": %q}, "conditions": [{"type": "Ready", "status": "True"}]}}`,
			meta.AnnotationKeyExternalName, id, mainRouteTable))))
	}
	return nil
}
