// Package scenery sets up what the files in examples/ take for granted, for the
// demo and the tests.
package scenery

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
	"github.com/provider-aws-steady/provider-aws-steady/test/awssim"
	"github.com/provider-aws-steady/provider-aws-steady/test/targets"
)

// The regions that the examples use.
const (
	CertificateRegion = "eu-central-1"
	ClusterRegion     = "us-east-1"
	NetworkRegion     = "us-west-1"
)

// What Seed makes. Subnets 1 and 3 of the testing VPC are in one zone, 2 and 4 in
// another. The inspection VPC has a subnet in each.
const (
	Cluster = "dev"
	Gateway = "tgw-0123456789abcdef0"

	TestingVPC = "vpc-0aaaaaaaaaaaaaaa1"
	Subnet1    = "subnet-0aaaaaaaaaaaaaaa1"
	Subnet2    = "subnet-0aaaaaaaaaaaaaaa2"
	Subnet3    = "subnet-0aaaaaaaaaaaaaaa3"
	Subnet4    = "subnet-0aaaaaaaaaaaaaaa4"

	InspectionVPC     = "vpc-0aaaaaaaaaaaaaaa2"
	InspectionSubnet1 = "subnet-0bbbbbbbbbbbbbbb1"
	InspectionSubnet2 = "subnet-0bbbbbbbbbbbbbbb2"
)

// Seed gives a simulator an EKS cluster that has the EBS driver, and a transit
// gateway with two VPCs that are not attached yet.
func Seed(sim *awssim.Server) error {
	network := sim.Region(NetworkRegion)
	network.AddGateway(awssim.Gateway{ID: Gateway})
	for _, subnet := range []awssim.Subnet{
		{ID: Subnet1, VPCID: TestingVPC, Zone: "us-west-1a"},
		{ID: Subnet2, VPCID: TestingVPC, Zone: "us-west-1c"},
		{ID: Subnet3, VPCID: TestingVPC, Zone: "us-west-1a"},
		{ID: Subnet4, VPCID: TestingVPC, Zone: "us-west-1c"},
		{ID: InspectionSubnet1, VPCID: InspectionVPC, Zone: "us-west-1a"},
		{ID: InspectionSubnet2, VPCID: InspectionVPC, Zone: "us-west-1c"},
	} {
		network.AddSubnet(subnet)
	}

	eks := sim.Region(ClusterRegion)
	eks.AddCluster(awssim.Cluster{Name: Cluster})
	if _, err := eks.AddAddon(awssim.Addon{Cluster: Cluster, Name: "aws-ebs-csi-driver"}); err != nil {
		return fmt.Errorf("cannot seed an add-on: %w", err)
	}
	return nil
}

// Targets returns another provider's objects for the gateway, the testing VPC and
// its subnets. They are cluster-scoped, and their names are fixed.
func Targets() []*unstructured.Unstructured {
	return []*unstructured.Unstructured{
		targets.Object(reference.TransitGateway, "test", nil, Gateway),
		targets.Object(reference.VPC, "testing-vpc", nil, TestingVPC),
		targets.Object(reference.Subnet, "subnet-1", map[string]string{"tgwa": "test1"}, Subnet1),
		targets.Object(reference.Subnet, "subnet-2", map[string]string{"tgwa": "test1"}, Subnet2),
		targets.Object(reference.Subnet, "subnet-3", map[string]string{"tgwa": "test2"}, Subnet3),
		targets.Object(reference.Subnet, "subnet-4", map[string]string{"tgwa": "test2"}, Subnet4),
	}
}
