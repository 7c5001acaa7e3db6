package scenery

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	eksv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/eks/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
)

// A Site is a place for any number of resources: a region with a transit gateway.
type Site struct {
	*awssim.Region
	Name    string
	gateway string
}

// NewSite seeds a region of an account.
func NewSite(sim *awssim.Server, account, region string) Site {
	r := sim.In(account, region)
	return Site{Region: r, Name: region, gateway: r.AddGateway(awssim.Gateway{}).ID}
}

// NewCertificate returns the manifest of a private certificate.
func (s Site) NewCertificate(name string) *acmv1alpha1.Certificate {
	c := &acmv1alpha1.Certificate{ObjectMeta: metav1.ObjectMeta{Name: name}}
	c.Spec.ForProvider = acmv1alpha1.CertificateParameters{
		Region: v1alpha1.Region(s.Name), Tags: v1alpha1.Tags{"name": name}, DomainName: name + ".example.org",
		CertificateAuthorityARN: s.ARN("acm-pca", "certificate-authority/11111111-2222-3333-4444-555555555555"),
	}
	return c
}

// NewAddon seeds a cluster of that name, and returns the manifest of its vpc-cni.
func (s Site) NewAddon(name string) *eksv1alpha1.Addon {
	s.AddCluster(awssim.Cluster{Name: name})
	a := &eksv1alpha1.Addon{ObjectMeta: metav1.ObjectMeta{Name: name}}
	a.Spec.ForProvider = eksv1alpha1.AddonParameters{
		Region: v1alpha1.Region(s.Name), Tags: v1alpha1.Tags{"name": name}, ClusterName: name, AddonName: "vpc-cni",
		AddonVersion: "v1.19.0-eksbuild.1", ConfigurationValues: "env:\n  ENABLE_POD_ENI: \"true\"\n",
	}
	return a
}

// NewAttachment seeds a VPC, and returns the manifest of its attachment. The VPC has
// two subnets with the tag set: blue, which the manifest selects, and two with set: green.
func (s Site) NewAttachment(name string) *ec2v1alpha1.TransitGatewayVPCAttachment {
	vpc := s.AddVPC(awssim.VPC{}).ID
	for _, set := range []string{"blue", "green"} {
		for _, zone := range []string{"a", "b"} {
			s.AddSubnet(awssim.Subnet{VPCID: vpc, Zone: s.Name + zone, Tags: map[string]string{"set": set}})
		}
	}
	a := &ec2v1alpha1.TransitGatewayVPCAttachment{ObjectMeta: metav1.ObjectMeta{Name: name}}
	a.Spec.ForProvider = ec2v1alpha1.TransitGatewayVPCAttachmentParameters{
		Region: v1alpha1.Region(s.Name), Tags: v1alpha1.Tags{"name": name}, TransitGatewayID: s.gateway, VPCID: vpc,
		SubnetTagSelector: &ec2v1alpha1.TagSelector{MatchTags: map[string]string{"set": "blue"}},
	}
	return a
}

// NewResource returns a manifest of each kind in turn, as n counts up.
func (s Site) NewResource(n int, name string) v1alpha1.Managed {
	switch n % 3 {
	case 0:
		return s.NewCertificate(name)
	case 1:
		return s.NewAddon(name)
	default:
		return s.NewAttachment(name)
	}
}
