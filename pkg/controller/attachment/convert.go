package attachment

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/tags"
)

// AWS's states, as status has them.
const (
	statePendingAcceptance = string(types.TransitGatewayAttachmentStatePendingAcceptance)
	stateAvailable         = string(types.TransitGatewayAttachmentStateAvailable)
	stateModifying         = string(types.TransitGatewayAttachmentStateModifying)
	stateRollingBack       = string(types.TransitGatewayAttachmentStateRollingBack)
	stateFailing           = string(types.TransitGatewayAttachmentStateFailing)
	stateFailed            = string(types.TransitGatewayAttachmentStateFailed)
	stateRejecting         = string(types.TransitGatewayAttachmentStateRejecting)
	stateRejected          = string(types.TransitGatewayAttachmentStateRejected)
	stateDeleting          = string(types.TransitGatewayAttachmentStateDeleting)
	stateDeleted           = string(types.TransitGatewayAttachmentStateDeleted)

	stateAssociated     = string(types.TransitGatewayAssociationStateAssociated)
	stateDisassociating = string(types.TransitGatewayAssociationStateDisassociating)
	stateDisabling      = string(types.TransitGatewayPropagationStateDisabling)
	stateEnabled        = string(types.TransitGatewayPropagationStateEnabled)

	enable  ec2v1alpha1.Switch = "enable"
	disable ec2v1alpha1.Switch = "disable"
)

func toObservation(a *types.TransitGatewayVpcAttachment) observation {
	o := observation{
		ID:               aws.ToString(a.TransitGatewayAttachmentId),
		State:            string(a.State),
		TransitGatewayID: aws.ToString(a.TransitGatewayId),
		VPCID:            aws.ToString(a.VpcId),
		VPCOwnerID:       aws.ToString(a.VpcOwnerId),
		SubnetIDs:        slices.Sorted(slices.Values(a.SubnetIds)),
		CreationTime:     lifecycle.Time(a.CreationTime),
		Tags:             fromTags(a.Tags),
	}
	if a.Options != nil {
		o.AttachmentOptions = ec2v1alpha1.AttachmentOptions{
			// EC2's older answers lack two options. This one is off unless it was set. Security
			// group referencing is on by default, so without an answer that stays unknown.
			ApplianceModeSupport:            toSwitch(cmp.Or(a.Options.ApplianceModeSupport, types.ApplianceModeSupportValueDisable)),
			DNSSupport:                      toSwitch(a.Options.DnsSupport),
			IPv6Support:                     toSwitch(a.Options.Ipv6Support),
			SecurityGroupReferencingSupport: toSwitch(a.Options.SecurityGroupReferencingSupport),
		}
	}
	return o
}

func toGateway(g *types.TransitGateway) gateway {
	return gateway{
		OwnerID:                        aws.ToString(g.OwnerId),
		DefaultRouteTableAssociation:   toSwitch(g.Options.DefaultRouteTableAssociation),
		AssociationDefaultRouteTableID: aws.ToString(g.Options.AssociationDefaultRouteTableId),
		DefaultRouteTablePropagation:   toSwitch(g.Options.DefaultRouteTablePropagation),
		PropagationDefaultRouteTableID: aws.ToString(g.Options.PropagationDefaultRouteTableId),
	}
}

// toAssociation returns the zero value for none.
func toAssociation(a *types.TransitGatewayAttachmentAssociation) association {
	if a == nil || a.State == types.TransitGatewayAssociationStateDisassociated {
		return association{}
	}
	return association{RouteTableID: aws.ToString(a.TransitGatewayRouteTableId), PolicyTableID: aws.ToString(a.TransitGatewayPolicyTableId), State: string(a.State)}
}

// toPropagationState returns "" for none.
func toPropagationState(state types.TransitGatewayPropagationState) string {
	if state == types.TransitGatewayPropagationStateDisabled {
		return ""
	}
	return string(state)
}

// toSwitch leaves out a value for which the API server would refuse the whole status.
func toSwitch[T ~string](value T) ec2v1alpha1.Switch {
	if value != "enable" && value != "disable" {
		return ""
	}
	return ec2v1alpha1.Switch(value)
}

// stateDigest is a digest of all that Describe can show to have changed.
func stateDigest(o *observation) string {
	return digest.Of(o.State, o.SubnetIDs, o.AttachmentOptions, o.Tags)
}

// toOptions returns nil if no option is set. Modify's options have the same fields.
func toOptions(o ec2v1alpha1.AttachmentOptions) *types.CreateTransitGatewayVpcAttachmentRequestOptions {
	if o == (ec2v1alpha1.AttachmentOptions{}) {
		return nil
	}
	return &types.CreateTransitGatewayVpcAttachmentRequestOptions{
		ApplianceModeSupport:            types.ApplianceModeSupportValue(o.ApplianceModeSupport),
		DnsSupport:                      types.DnsSupportValue(o.DNSSupport),
		Ipv6Support:                     types.Ipv6SupportValue(o.IPv6Support),
		SecurityGroupReferencingSupport: types.SecurityGroupReferencingSupportValue(o.SecurityGroupReferencingSupport),
	}
}

// A subnet is a subnet as AWS describes it.
type subnet struct {
	ec2v1alpha1.Subnet

	vpc  string
	tags map[string]string
	// unattachable says why no transit gateway can use the subnet, or is "".
	unattachable string
}

// edgeZone matches the name of a Local Zone or a Wavelength Zone, which goes on after the region's
// number, as us-west-2-lax-1a does.
var edgeZone = regexp.MustCompile(`\d-`)

func toSubnet(s *types.Subnet) subnet {
	var unattachable string
	if aws.ToBool(s.Ipv6Native) {
		unattachable = "is IPv6-only"
	} else if zone := aws.ToString(s.AvailabilityZone); edgeZone.MatchString(zone) {
		unattachable = "is in " + zone + ", which is no Availability Zone"
	}
	return subnet{
		unattachable: unattachable,
		Subnet: ec2v1alpha1.Subnet{
			ID:                 aws.ToString(s.SubnetId),
			AvailabilityZone:   aws.ToString(s.AvailabilityZone),
			AvailabilityZoneID: aws.ToString(s.AvailabilityZoneId),
		},
		vpc:  aws.ToString(s.VpcId),
		tags: fromTags(s.Tags),
	}
}

// fromTags returns nil for no tags, as status does once it has been stored.
func fromTags(list []types.Tag) map[string]string {
	if len(list) == 0 {
		return nil
	}
	set := make(map[string]string, len(list))
	for _, tag := range list {
		set[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return set
}

func toTags(set map[string]string) []types.Tag {
	return tags.List(set, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

func filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}
