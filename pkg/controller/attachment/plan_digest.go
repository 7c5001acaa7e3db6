package attachment

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/digest"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// These digests are stored in objects, so their inputs must never change. They do not digest the SDK's
// structs, since any release of the SDK may add a field.

// digestedCreate, digestedModify and digestedOptions fix the JSON that is digested:
// its names, their order, and the nulls of fields that are never set. Add a field
// only with omitzero.
type (
	digestedCreate struct {
		SubnetIDs         []string         `json:"SubnetIds"`
		Gateway           *string          `json:"TransitGatewayId"`
		VPC               *string          `json:"VpcId"`
		DryRun            *struct{}        `json:"DryRun"`
		Options           *digestedOptions `json:"Options"`
		TagSpecifications *struct{}        `json:"TagSpecifications"`
	}
	digestedModify struct {
		ID      string           `json:"TransitGatewayAttachmentId"`
		Add     []string         `json:"AddSubnetIds"`
		DryRun  *struct{}        `json:"DryRun"`
		Options *digestedOptions `json:"Options"`
		Remove  []string         `json:"RemoveSubnetIds"`
	}
	digestedOptions struct {
		ApplianceMode            string `json:"ApplianceModeSupport"`
		DNS                      string `json:"DnsSupport"`
		IPv6                     string `json:"Ipv6Support"`
		SecurityGroupReferencing string `json:"SecurityGroupReferencingSupport"`
	}
)

func createDigest(in *ec2.CreateTransitGatewayVpcAttachmentInput) string {
	return digest.Of(digestedCreate{SubnetIDs: in.SubnetIds, Gateway: in.TransitGatewayId, VPC: in.VpcId, Options: toDigestedOptions(in.Options)})
}

func modifyDigest(id string, m *modification) string {
	return digest.Of(digestedModify{ID: id, Add: m.add, Remove: m.remove, Options: toDigestedOptions(toOptions(m.options))})
}

func toDigestedOptions(o *types.CreateTransitGatewayVpcAttachmentRequestOptions) *digestedOptions {
	if o == nil {
		return nil
	}
	return &digestedOptions{
		ApplianceMode:            string(o.ApplianceModeSupport),
		DNS:                      string(o.DnsSupport),
		IPv6:                     string(o.Ipv6Support),
		SecurityGroupReferencing: string(o.SecurityGroupReferencingSupport),
	}
}

func routeDigest(id, table string) string { return digest.Of(id, table) }

func moveDigest(m associationMemory, retryToken string) string {
	return digest.Of(m.Target, retryToken)
}

func deleteDigest(id string) string { return digest.Of(id) }

func specDigest(want *desired) string { return digest.Of(want.parameters, want.retryToken) }

// selectorDigest leaves out the selector's policy, so that changing the policy does not count as an
// edit of the selector.
func selectorDigest(terms v1alpha1.Selector) string {
	terms.Policy = nil
	return digest.Of(terms)
}

// sourceDigest covers only the field that takes precedence among IDs, refs and selector, so that
// changing one of the others does not count as an edit.
func sourceDigest(selected reference.Result, refs []v1alpha1.Reference, selector *v1alpha1.Selector) string {
	switch selected.Source {
	case reference.FromSelector:
		return selectorDigest(*selector)
	case reference.FromRefs:
		var names []string
		for _, ref := range refs {
			names = append(names, ref.Namespace, ref.Name)
		}
		return digest.Of(names)
	default:
		return digest.Of(selected.Values)
	}
}
