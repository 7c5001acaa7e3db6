package awssim

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	codeInvalidValue   = "InvalidParameterValue"
	codeIncorrectState = "IncorrectState"
	codeMissing        = "MissingParameter"
	codeNotPermitted   = "OperationNotPermitted"
	maxAttachments     = 5 // Per VPC.
)

var (
	ec2Read  = quota{100, 20}
	ec2Write = quota{50, 5}
	ec2Tag   = quota{100, 10}
	ec2Tags  = tagRules{maxKey: 127, invalid: codeInvalidValue, tooMany: "TagLimitExceeded"}
)

var ec2Service = &service{
	name: EC2,
	operations: map[string]operation{
		"CreateTransitGatewayVpcAttachment":          {run: (*request).createAttachment, mutates: true, quota: ec2Write},
		"ModifyTransitGatewayVpcAttachment":          {run: writesAttachment((*request).modifyAttachment), mutates: true, quota: ec2Write},
		"DeleteTransitGatewayVpcAttachment":          {run: writesAttachment((*request).deleteAttachment), mutates: true, quota: ec2Write},
		"AcceptTransitGatewayVpcAttachment":          {run: writesAttachment((*request).acceptAttachment), mutates: true, quota: ec2Write},
		"AssociateTransitGatewayRouteTable":          {run: routes((*request).associate), mutates: true, quota: ec2Write},
		"DisassociateTransitGatewayRouteTable":       {run: routes((*request).disassociate), mutates: true, quota: ec2Write},
		"EnableTransitGatewayRouteTablePropagation":  {run: routes((*request).enablePropagation), mutates: true, quota: ec2Write},
		"DisableTransitGatewayRouteTablePropagation": {run: routes((*request).disablePropagation), mutates: true, quota: ec2Write},
		"CreateTags":                              {run: retagsAttachments((*request).createTags), mutates: true, quota: ec2Tag},
		"DeleteTags":                              {run: retagsAttachments((*request).deleteTags), mutates: true, quota: ec2Tag},
		"DescribeTransitGatewayVpcAttachments":    {run: (*request).describeVPCAttachments, quota: ec2Read},
		"DescribeTransitGatewayAttachments":       {run: (*request).describeAttachments, quota: ec2Read},
		"DescribeTransitGateways":                 {run: (*request).describeGateways, quota: ec2Read},
		"DescribeSubnets":                         {run: (*request).describeSubnets, quota: ec2Read},
		"GetTransitGatewayAttachmentPropagations": {run: (*request).getPropagations, quota: ec2Read},
		"GetTransitGatewayRouteTableAssociations": {run: (*request).getTableAssociations, quota: ec2Read},
		"GetTransitGatewayRouteTablePropagations": {run: (*request).getTablePropagations, quota: ec2Read},
		"DescribeTransitGatewayRouteTables":       {run: (*request).describeRouteTables, quota: ec2Read},
	},
	parse: parseEC2,
	needs: (*request).ec2Needs,
	answer: func(w http.ResponseWriter, c *Call, result any) {
		body := object{"requestId": c.RequestID}
		if members, ok := result.(object); ok {
			maps.Copy(body, members)
		}
		writeXML(w, http.StatusOK, c.Operation+"Response", body)
	},
	refuse: func(w http.ResponseWriter, c *Call, err *apiError) {
		writeXML(w, err.status, "Response", object{
			"Errors":    object{"Error": object{"Code": err.code, "Message": err.message}},
			"RequestID": c.RequestID,
		})
	},
	throttled:    refusal(http.StatusServiceUnavailable, "RequestLimitExceeded", "Request limit exceeded."),
	denial:       apiError{status: http.StatusForbidden, code: "UnauthorizedOperation"},
	internalCode: "InternalError",
	authErrors: map[authFailure]*apiError{
		unknownKey:  ec2AuthFailure,
		wrongSecret: ec2AuthFailure,
		expiredKey:  badRequest("RequestExpired", "Request has expired."),
	},
}

var ec2AuthFailure = refusal(http.StatusUnauthorized, "AuthFailure", "AWS was not able to validate the provided access credentials")

func parseEC2(_ *http.Request, body []byte, c *Call) *apiError {
	err := parseForm(body, c)
	p := c.Params
	ids := slices.Concat(p.List("ResourceId"), p.List("TransitGatewayAttachmentIds"))
	for _, filter := range p.members("Filter", "Name") {
		if p[filter+"Name"] == filterAttachmentID {
			ids = append(ids, p.List(filter+"Value")...)
		}
	}
	if c.Resource = p["TransitGatewayAttachmentId"]; len(ids) == 1 {
		c.Resource = ids[0]
	}
	if c.DryRun = p["DryRun"] == "true"; c.DryRun && c.Operation != "AssociateTransitGatewayRouteTable" {
		return unmodelled("DryRun")
	}
	return err
}

// An idKind is a kind of EC2 ID, with the stem of its error codes.
type idKind struct{ prefix, code, noun string }

var (
	attachmentID = idKind{"tgw-attach-", "InvalidTransitGatewayAttachmentID", "Transit Gateway Attachment"}
	gatewayID    = idKind{"tgw-", "InvalidTransitGatewayID", "Transit Gateway"}
	routeTableID = idKind{"tgw-rtb-", "InvalidRouteTableID", "Transit Gateway Route Table"}
	subnetID     = idKind{"subnet-", "InvalidSubnetID", "Subnet"}
	vpcID        = idKind{"vpc-", "InvalidVpcID", "VPC"}

	idDigits = regexp.MustCompile(`^([0-9a-f]{8}|[0-9a-f]{17})$`)
)

// unknown is the error for an ID that names nothing.
func (k idKind) unknown(id string) *apiError {
	if digits, ok := strings.CutPrefix(id, k.prefix); !ok || !idDigits.MatchString(digits) {
		return badRequest(k.code+".Malformed", "Invalid %s id %s.", k.noun, id)
	}
	return k.notFound(id)
}

func (k idKind) notFound(id string) *apiError {
	return badRequest(k.code+".NotFound", "%s %s was deleted or does not exist.", k.noun, id)
}

func incorrectState(id string) *apiError {
	return badRequest(codeIncorrectState, "%s is in invalid state", id)
}

func (q *request) liveAttachment(id string) (*attachment, *apiError) {
	a, ok := q.ec2.reachable[id]
	if !ok {
		return nil, attachmentID.unknown(id)
	}
	// The spoke has the ID from its own Create, but the hub has yet to learn of it.
	if !q.settleAttachment(a) || a.State == stateDeleted || q.Region != a.home && a.hub.hidden() {
		return nil, attachmentID.notFound(id)
	}
	return a, nil
}

func writesAttachment(run func(*request, *attachment) (any, *apiError)) func(*request) (any, *apiError) {
	return func(q *request) (any, *apiError) {
		a, err := q.liveAttachment(q.params["TransitGatewayAttachmentId"])
		if err != nil {
			return nil, err
		}
		before := a.clone()
		answer, err := run(q, a)
		if err == nil {
			late := q.s.behavior.EC2.LateState && a.State != before.State
			a.keepStale(before, max(q.effect.staleReads, choose(late, 1, 0)), q.now)
		}
		return answer, err
	}
}

func (q *request) createAttachment() (any, *apiError) {
	p := q.params
	seed := Attachment{GatewayID: p["TransitGatewayId"], VPCID: p["VpcId"], SubnetIDs: p.List("SubnetIds")}
	g := q.visibleGateway(seed.GatewayID)
	switch {
	case len(seed.SubnetIDs) == 0:
		return nil, badRequest(codeMissing, "The request must contain the parameter SubnetIds")
	case g == nil:
		return nil, gatewayID.unknown(seed.GatewayID)
	case q.ec2.vpcs[seed.VPCID] == nil:
		return nil, vpcID.unknown(seed.VPCID)
	case g.State != stateAvailable:
		return nil, incorrectState(g.ID)
	case p.has("TagSpecifications.1.Tag.1.Key") && p["TagSpecifications.1.ResourceType"] != "transit-gateway-attachment":
		return nil, badRequest(codeInvalidValue, "'%s' is not a valid taggable resource type for this operation.", p["TagSpecifications.1.ResourceType"])
	case p.has("TagSpecifications.1.ResourceType") && !p.has("TagSpecifications.1.Tag.1.Key"):
		return nil, badRequest(codeInvalidValue, "Tag specification must have at least one tag")
	}
	var optionsErr, tagsErr *apiError
	seed.Options, optionsErr = q.requestedOptions()
	seed.Tags, tagsErr = ec2Tags.merge(nil, p.tagList("TagSpecifications.1.Tag"))
	if err := cmp.Or(optionsErr, tagsErr, q.checkSubnets(seed.VPCID, seed.SubnetIDs, seed.SubnetIDs, seed.Options), q.checkRoom(&seed)); err != nil {
		return nil, err
	}
	a := q.storeAttachment(seed, g)
	a.spoke.appear(AttachmentVisibility, q.effect.staleReads, q.now)
	if g.Owner != q.account {
		a.hub.appear(HubVisibility, q.effect.staleReads, q.now)
	}
	if a.State = stateUnaccepted; !q.needsAcceptance(g) {
		q.startAttaching(a)
	}
	q.call.Resource = a.ID
	return q.attachmentAnswer(a), nil
}

func (q *request) attachmentAnswer(a *attachment, omit ...string) object {
	o := q.vpcAttachment(a.seenBy(q.Region))
	for _, member := range omit {
		delete(o, member)
	}
	return object{"transitGatewayVpcAttachment": o}
}

func (q *request) checkRoom(seed *Attachment) *apiError {
	b, live := q.s.behavior.EC2, 0
	for _, a := range q.ec2.vpcs[seed.VPCID].attachments {
		if !q.settleAttachment(a) || a.State == stateDeleted || a.dead() && !b.DeadBlocksCreate || a.State == stateDeleting && b.CreateWhileDeleting {
			continue
		}
		if a.GatewayID == seed.GatewayID {
			return badRequest("DuplicateTransitGatewayAttachment", "%s has non-deleted Transit Gateway Attachments with same VPC ID.", a.GatewayID)
		}
		live++
	}
	if live >= maxAttachments {
		return badRequest("TransitGatewayAttachmentLimitExceeded", "The maximum number of attachments for %s has been reached.", seed.VPCID)
	}
	return nil
}

func (q *request) requestedOptions() (AttachmentOptions, *apiError) {
	var err *apiError
	option := func(name string) string {
		value, ok := q.params["Options."+name]
		if ok && value != enable && value != disable {
			err = badRequest(codeInvalidValue, "Value (%s) for parameter %s is invalid.", value, name)
		}
		return value
	}
	options := AttachmentOptions{option("DnsSupport"), option("Ipv6Support"), option("ApplianceModeSupport"), option("SecurityGroupReferencingSupport")}
	return options, err
}

// checkSubnets checks the subnets that an attachment would have, of which added are new.
func (q *request) checkSubnets(vpc string, all, added []string, options AttachmentOptions) *apiError {
	zones := map[string]bool{}
	for _, id := range all {
		s, ok := q.ec2.subnets[id]
		switch {
		case !ok:
			return subnetID.unknown(id)
		case s.VPCID != vpc:
			return subnetID.notFound(id)
		case s.Unserved:
			return badRequest(codeIncorrectState, "Transit Gateway is not available in availability zone %s", s.Zone)
		case s.IPv6Only || len(s.Zone) > len(q.region)+1 && strings.HasPrefix(s.Zone, q.region+"-"):
			return badRequest(codeInvalidValue, "Subnet %s cannot be used for a transit gateway attachment.", id)
		case zones[s.ZoneID]:
			return badRequest("DuplicateSubnetsInSameZone", "Duplicate Subnets for same AZ")
		case s.Full && slices.Contains(added, id):
			return badRequest("InsufficientFreeAddressesInSubnet", "Subnet %s has no free addresses.", id)
		case options.IPv6 == enable && !s.IPv6:
			return badRequest("InvalidParameterCombination", "Subnet %s has no IPv6 CIDR block.", id)
		}
		zones[s.ZoneID] = true
	}
	return nil
}

func (q *request) modifyAttachment(a *attachment) (any, *apiError) {
	if q.Region != a.home {
		return nil, badRequest(codeNotPermitted, "Only the owner of %s can modify %s.", a.VPCID, a.ID)
	}
	if a.State != stateAvailable {
		return nil, incorrectState(a.ID)
	}
	options, err := q.requestedOptions()
	if err != nil {
		return nil, err
	}
	options = options.over(a.Options)
	add, final := q.params.List("AddSubnetIds"), slices.Clone(a.SubnetIDs)
	for _, id := range q.params.List("RemoveSubnetIds") {
		if !slices.Contains(final, id) {
			return nil, badRequest("InvalidSubnetID.NotFound", "Subnet %s is not attached to %s.", id, a.ID)
		}
		final = without(final, id)
	}
	if final = append(final, add...); len(final) == 0 {
		return nil, badRequest("InsufficientSubnetsException", "At least one subnet must remain in the attachment.")
	}
	if err := q.checkSubnets(a.VPCID, final, add, options); err != nil {
		return nil, err
	}
	if q.s.behavior.EC2.RefuseSameZoneSwap {
		if err := q.checkSubnets(a.VPCID, slices.Concat(a.SubnetIDs, add), nil, AttachmentOptions{}); err != nil {
			return nil, err
		}
	}
	q.startModifying(a, final, options)
	return q.attachmentAnswer(a, "tagSet"), nil
}

func (q *request) deleteAttachment(a *attachment) (any, *apiError) {
	busy := a.State == statePending || a.State == stateModifying
	if allowed := a.State == stateAvailable || a.State == stateUnaccepted || busy && q.s.behavior.EC2.DeleteWhileBusy; !allowed {
		return nil, incorrectState(a.ID)
	}
	a.startDying(AttachmentDeletion, stateDeleting, stateDeleted, q.now)
	return q.attachmentAnswer(a, "tagSet", "subnetIds", "options"), nil
}

func retagsAttachments(retag func(*request, map[string]string) (map[string]string, *apiError)) func(*request) (any, *apiError) {
	return func(q *request) (any, *apiError) {
		next := map[*attachment]map[string]string{}
		for _, id := range q.params.List("ResourceId") {
			if !strings.HasPrefix(id, attachmentID.prefix) {
				return nil, unmodelled("tags on anything but attachments")
			}
			a, err := q.liveAttachment(id)
			if err != nil {
				return nil, err
			}
			if next[a], err = retag(q, a.seenBy(q.Region).Tags); err != nil {
				return nil, err
			}
		}
		if len(next) == 0 {
			return nil, badRequest(codeMissing, "The request must contain the parameter resourceIdSet")
		}
		for a, tags := range next {
			a.viewOf(q.Region).lag.keep(new(a.seenBy(q.Region).clone()), q.effect.staleReads, q.now)
			*choose(q.Region == a.home, &a.Tags, &a.hubTags) = tags
		}
		return object{"return": true}, nil
	}
}

func (q *request) createTags(have map[string]string) (map[string]string, *apiError) {
	if !q.params.has("Tag.1.Key") {
		return nil, badRequest(codeMissing, "The request must contain the parameter tagSet")
	}
	return ec2Tags.merge(have, q.params.tagList("Tag"))
}

func (q *request) deleteTags(have map[string]string) (map[string]string, *apiError) {
	if q.params.has("Tag.1.Key") {
		return ec2Tags.remove(have, q.params, "Tag")
	}
	left := copyTags(have)
	maps.DeleteFunc(left, func(key, _ string) bool { return !reservedTag(key) })
	return left, nil
}
