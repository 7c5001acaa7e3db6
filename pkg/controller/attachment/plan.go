package attachment

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	ec2v1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/ec2/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/reference"
)

// plan decides what to do about an attachment. Each check adds to the decision,
// and may build on those before it.
func plan(want *desired, have *observed, m memory, now time.Time) decision {
	d := decision{memory: m}
	d.findRejection(want, have)
	if have.ID == "" {
		d.planCreation(d.withoutUnattachable(withoutTerminating(want), have), have)
		return d
	}

	d.findReadiness(want.parameters, have)
	want = d.withoutUnattachable(withoutTerminating(want), have)
	sameVPC := d.findImmutableDrift(want, have)
	change := &modification{}
	if sameVPC {
		d.findSubnetDrift(want, have, change, now)
	}
	d.findOptionDrift(want.AttachmentOptions, have.AttachmentOptions, change)
	d.findRouteDrift(want, have, now)
	d.findModifyDue(have, change)
	d.findLaterLosses(want, have, change)
	return d
}

// planDeletion returns a Busy verdict if there is nothing to send.
func planDeletion(have *observation) outcome.Verdict {
	return outcome.Verdict{Busy: busy(have.State)}
}

const (
	whyRejected = "the gateway's owner rejected the attachment"
	whyFailed   = "AWS failed to create the attachment and gives no reason; the usual ones are a gateway that is not available, and no permission for iam:CreateServiceLinkedRole"
)

// A decision says what to send to AWS, and what to tell the user.
type decision struct {
	outcome.Verdict

	memory memory

	create  *ec2.CreateTransitGatewayVpcAttachmentInput
	modify  *modification
	routing []routeChange
}

// A modification is all that one Modify call changes.
type modification struct {
	add, remove []string
	options     ec2v1alpha1.AttachmentOptions
	// lost are the zones that are left without a subnet.
	lost []string
	// zones is the number of zones that the attachment has before the change.
	zones int

	// fields are the fields of the spec that ask for the change.
	fields []string
	// intent is the guard to save before the call.
	intent guard
}

func (d *decision) findRejection(want *desired, have *observed) {
	id := cmp.Or(have.ID, have.previous.id)
	if (have.State == stateRejecting || have.previous.state == stateRejected) && d.memory.Rejection.ID != id {
		d.memory.Rejection = rejection{ID: id, Spec: specDigest(want)}
	}
}

func (d *decision) planCreation(want *desired, have *observed) {
	d.memory = memory{Guard: newGuard(want), Rejection: d.memory.Rejection}
	d.memory.Guard.Agreed = true
	d.memory.Isolated = !ptr.Deref(want.TransitGatewayDefaultRouteTablePropagation, true)
	if rejected := d.memory.Rejection; rejected.Spec == specDigest(want) {
		d.Set(outcome.False(xpv2.TypeReady, ec2v1alpha1.ReasonRejected, whyRejected))
		d.Hold(ec2v1alpha1.ReasonRejected, "%s %s; to ask again, edit the spec or %s", whyRejected, rejected.ID, explain.RequestReconcile)
		return
	}
	if have.previous.state == stateFailed {
		d.Set(outcome.False(xpv2.TypeReady, ec2v1alpha1.ReasonAttachmentFailed, whyFailed))
		d.Hold(ec2v1alpha1.ReasonAttachmentFailed, "%s. The provider requests another attachment, at intervals that double up to an hour", whyFailed)
	}

	if want.gateway.Source == reference.Unset || want.vpc.Source == reference.Unset || want.subnets.Source == reference.Unset {
		d.Hold(v1alpha1.ReasonInvalidSpec, "to create an attachment, give transitGatewayId, vpcId and subnetIds in spec.forProvider, each by ID, ref or selector; "+
			"to import one, set the %s annotation to its ID", meta.AnnotationKeyExternalName)
		return
	}
	gateway, vpc := want.gateway.Value(), want.vpc.Value()
	if gateway == "" || vpc == "" || d.inTheWay(gateway, vpc, have.others) || want.subnets.Problem != nil {
		return
	}
	if subnets, ok := d.pickSubnets(want, have); ok {
		d.create = &ec2.CreateTransitGatewayVpcAttachmentInput{
			TransitGatewayId: &gateway, VpcId: &vpc, SubnetIds: subnets, Options: toOptions(want.AttachmentOptions),
		}
		if want.GatewayOwner != nil || managesTables(want.parameters) {
			d.Then("any acceptance and the route tables follow once AWS shows the attachment")
		}
	}
}

func (d *decision) inTheWay(gateway, vpc string, others []observation) bool {
	i := slices.IndexFunc(others, func(o observation) bool { return o.TransitGatewayID == gateway && o.VPCID == vpc })
	switch {
	case i < 0:
		return false
	case ending(others[i].State):
		d.Busy = true
	default:
		d.Hold(ec2v1alpha1.ReasonAlreadyAttached, "%s is attached to %s already, as %s; to import that, set the %s annotation to its ID",
			vpc, gateway, others[i].ID, meta.AnnotationKeyExternalName)
	}
	return true
}

// readiness returns the Ready condition for a reconcile that has read the attachment, and has then
// failed. Such a reconcile has not read the route tables, so if Ready was waiting for them, it goes on
// waiting.
func readiness(spec *parameters, have *observation, last xpv2.Condition) xpv2.Condition {
	var d decision
	d.findReadiness(spec, &observed{observation: have})
	switch {
	case d.Conditions[0].Status != corev1.ConditionTrue || last.Status == corev1.ConditionTrue || !namesTables(spec):
		return d.Conditions[0]
	case last.Reason == ec2v1alpha1.ReasonRoutesPending:
		return last
	default:
		return outcome.False(xpv2.TypeReady, ec2v1alpha1.ReasonRoutesPending, "the attachment is available, and its route tables have not been read yet")
	}
}

func (d *decision) findReadiness(spec *parameters, have *observed) {
	d.Busy = busy(have.State)
	switch have.State {
	case stateAvailable, stateModifying:
		d.Set(xpv2.Available())
	case stateRollingBack:
		d.Set(xpv2.Available())
		d.Warn(ec2v1alpha1.ReasonRollingBack, "AWS is undoing the last change and gives no reason; a subnet with no free address is one")
	case statePendingAcceptance:
		message := "the owner of " + have.TransitGatewayID + " has yet to accept " + have.ID
		if spec.GatewayOwner == nil {
			message += "; ask them to, or set " + explain.Field("gatewayOwner") + " to a config of their account, so that the provider accepts it"
		}
		d.Set(outcome.False(xpv2.TypeReady, ec2v1alpha1.ReasonPendingAcceptance, message))
	case stateRejecting:
		d.Set(outcome.False(xpv2.TypeReady, ec2v1alpha1.ReasonRejected, whyRejected))
	case stateFailing:
		d.Set(outcome.False(xpv2.TypeReady, ec2v1alpha1.ReasonAttachmentFailed, whyFailed))
	case stateDeleting:
		d.Set(outcome.False(xpv2.TypeReady, xpv2.ReasonUnavailable, "someone else is deleting the attachment"))
	default:
		d.Set(xpv2.Creating())
	}
}

// findImmutableDrift holds if the spec names another gateway or VPC than the attachment has. It
// reports whether the VPC is the same.
func (d *decision) findImmutableDrift(want *desired, have *observed) bool {
	if gateway := want.gateway.Value(); gateway != "" && gateway != have.TransitGatewayID {
		d.Immutable(want.gateway.Field, gateway, have.TransitGatewayID)
	}
	if vpc := want.vpc.Value(); vpc != "" && vpc != have.VPCID {
		d.Immutable(want.vpc.Field, vpc, have.VPCID)
		return false
	}
	return true
}

// findOptionDrift sends only what differs: AWS keeps the options that are left out.
func (d *decision) findOptionDrift(want, have ec2v1alpha1.AttachmentOptions, change *modification) {
	differing := func(field string, want, have ec2v1alpha1.Switch) ec2v1alpha1.Switch {
		if want == "" || want == have {
			return ""
		}
		d.Differs(field)
		change.fields = append(change.fields, field)
		return want
	}
	change.options = ec2v1alpha1.AttachmentOptions{
		ApplianceModeSupport:            differing("applianceModeSupport", want.ApplianceModeSupport, have.ApplianceModeSupport),
		DNSSupport:                      differing("dnsSupport", want.DNSSupport, have.DNSSupport),
		IPv6Support:                     differing("ipv6Support", want.IPv6Support, have.IPv6Support),
		SecurityGroupReferencingSupport: differing("securityGroupReferencingSupport", want.SecurityGroupReferencingSupport, have.SecurityGroupReferencingSupport),
	}
}

// findModifyDue plans a Modify only in the state available. In other states AWS refuses it, and may
// list subnets that are still being added or removed.
func (d *decision) findModifyDue(have *observed, change *modification) {
	// A move between route tables that has begun is finished first. A Modify takes minutes, during
	// which the VPC would stay in no table.
	if have.State != stateAvailable || len(change.fields) == 0 || d.memory.Move.open() || d.memory.Association.moving(have) {
		return
	}
	d.modify, change.intent, change.zones = change, d.memory.Guard, len(have.SubnetIDs)
	if len(change.add)+len(change.remove) > 0 {
		change.intent.Permit = false
	}
	// AWS refuses route table calls while it is modifying. The calls that Ready waits for are sent
	// before the Modify, and the others in a later reconcile.
	planned := len(d.routing)
	d.routing = slices.DeleteFunc(d.routing, func(c routeChange) bool { return !c.named || c.operation == disassociate })
	if len(d.routing) == planned {
		return
	}
	d.Then("the route tables follow once AWS has modified the attachment")
	if ready := &d.Conditions[0]; ready.Reason == ec2v1alpha1.ReasonRoutesPending {
		ready.Message += ", which comes after the change of " + explain.List(change.fields)
	}
}
