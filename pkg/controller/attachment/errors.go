package attachment

import (
	"regexp"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

const (
	codeIncorrectState  = "IncorrectState"
	codeGatewayNotFound = "InvalidTransitGatewayID.NotFound"
	codeSubnetNotFound  = "InvalidSubnetID.NotFound"
)

// namesZone matches AWS's words for a subnet in a zone that transit gateways do not serve. That is final,
// but has the same code as "busy".
var namesZone = regexp.MustCompile(`(?i)availability.?zone|\b[a-z]{2,4}(-[a-z]+)+-\d{1,2}[a-z]\b|-az\d`)

// notNow reports whether an error is one that the next read of AWS will explain.
func notNow(err error) bool {
	switch awsclient.Code(err) {
	case codeIncorrectState:
		return !namesZone.MatchString(err.Error())
	case "DuplicateTransitGatewayAttachment", "Resource.AlreadyAssociated", "InvalidAssociation.NotFound",
		"TransitGatewayRouteTablePropagation.Duplicate", "TransitGatewayRouteTablePropagation.NotFound":
		return true
	default:
		return false
	}
}

func explainWrite(err error) error {
	if notNow(err) {
		return lifecycle.Defer(err)
	}
	return err
}

func explainCreate(err error, in *ec2.CreateTransitGatewayVpcAttachmentInput) error {
	switch awsclient.Code(err) {
	case codeGatewayNotFound:
		return lifecycle.WaitFor("the gateway "+*in.TransitGatewayId+", or for its share with this account", err)
	case codeIncorrectState:
		if !notNow(err) {
			return err
		}
		return lifecycle.WaitFor("the gateway "+*in.TransitGatewayId+" to become available", err)
	case "InvalidVpcID.NotFound":
		return lifecycle.WaitFor("the VPC "+*in.VpcId, err)
	case codeSubnetNotFound:
		return lifecycle.WaitFor("the subnets "+explain.List(in.SubnetIds), err)
	default:
		return explainWrite(err)
	}
}

func explainModify(err error, m *modification) error {
	switch code := awsclient.Code(err); {
	case code == "DuplicateSubnetsInSameZone":
		steps := "without the old subnet, and then with the new one"
		if m.zones == 1 {
			steps = "as the old subnet and one in another zone, since AWS does not remove the last one; then as that other one alone; and then with the new subnet too"
		}
		return outcome.Holdf(v1alpha1.ReasonAWSRefused, "%v. AWS will not swap subnets within a zone in one call (%s). The provider does not remove and then add, "+
			"as that cuts the zone off; to do so yourself, take out any refs and selector of subnets, and apply subnetIds %s", awsclient.Clean(err), m, steps)
	case code == codeSubnetNotFound && len(m.add) > 0:
		return lifecycle.WaitFor("the subnets "+explain.List(m.add), err)
	default:
		return explainWrite(err)
	}
}
