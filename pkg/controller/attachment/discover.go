package attachment

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"k8s.io/utils/clock"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

// Discover is the kind's lifecycle.Discoverer.
func Discover(ctx context.Context, session *awsclient.Session) (listed []lifecycle.Listed, _ error) {
	all, err := describeAttachments(ctx, session.EC2, &ec2.DescribeTransitGatewayVpcAttachmentsInput{MaxResults: new(int32(pageSize))})
	gateways := expiring.New(clock.RealClock{})
	for _, shown := range all {
		listed = append(listed, lifecycle.Listed{Read: func(ctx context.Context) ([]lifecycle.Discovered, error) {
			e := &external{reconcileInput: reconcileInput{AWS: session, SecondAWS: session, Object: &object{}}, gatewayReads: gateways}
			e.Object.Status.AtProvider = shown
			d, err := e.discover(ctx)
			return []lifecycle.Discovered{d}, err
		}})
	}
	return listed, err
}

func (e *external) discover(ctx context.Context) (lifecycle.Discovered, error) {
	have := &observed{observation: &e.Object.Status.AtProvider, routes: &routes{caller: e.AWS.Account.ID(ctx)}}
	if have.State == stateAvailable && have.VPCOwnerID == have.routes.caller {
		g, err := expiring.Get(e.gatewayReads, have.TransitGatewayID, time.Hour, func() (gateway, error) { return e.describeGateway(ctx) })
		if have.TransitGateway = &g; err == nil && have.ownsGateway() {
			if _, err = e.readAssociation(ctx); err == nil {
				err = e.readPropagations(ctx)
			}
		}
		if err != nil {
			return lifecycle.Discovered{}, err
		}
	}
	return toDiscovered(have, e.AWS.Region), nil
}

func toDiscovered(have *observed, region string) lifecycle.Discovered {
	a := &object{}
	d := lifecycle.Discovered{ExternalName: have.ID, Title: have.VPCID, Tags: have.Tags, Object: a}
	if name := have.Tags["Name"]; name != "" {
		d.Title = name
	}
	switch {
	case have.VPCOwnerID != have.routes.caller:
		return d.LeftOut("its VPC is in account " + have.VPCOwnerID + "; import it from there")
	case dead(have.State) || ending(have.State):
		return d.LeftOut("it is " + have.State)
	case busy(have.State) || tablesChanging(have.observation):
		return d.LeftOut("AWS is changing it; import it once that has ended")
	}
	p := &a.Spec.ForProvider
	*p = parameters{
		Region: v1alpha1.Region(region), TransitGatewayID: have.TransitGatewayID, VPCID: have.VPCID, SubnetIDs: have.SubnetIDs,
		AttachmentOptions: ec2v1alpha1.AttachmentOptions{
			ApplianceModeSupport:            lifecycle.UnlessDefault(have.ApplianceModeSupport, disable),
			DNSSupport:                      lifecycle.UnlessDefault(have.DNSSupport, enable),
			IPv6Support:                     lifecycle.UnlessDefault(have.IPv6Support, disable),
			SecurityGroupReferencingSupport: lifecycle.UnlessDefault(have.SecurityGroupReferencingSupport, enable),
		},
	}
	if !have.ownsGateway() {
		d.Notes = []string{"its route tables are left unmanaged, as this account cannot read them; to manage them, set gatewayOwner and name them"}
		return d
	}
	p.AssociationRouteTableID, p.PropagationRouteTableIDs = associationOf(have.observation).RouteTableID, propagatedTables(have.observation)
	if have.TransitGateway.DefaultRouteTablePropagation == enable && !defaultPropagation(have).on {
		p.TransitGatewayDefaultRouteTablePropagation = new(false)
	}
	return d
}

func tablesChanging(o *observation) bool {
	changing := o.Association != nil && o.Association.State != stateAssociated
	for _, p := range o.Propagations {
		changing = changing || p.State != stateEnabled
	}
	return changing
}
