package awssim

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

const (
	filterAttachmentID = "transit-gateway-attachment-id"
	filterSubnetID     = "subnet-id"
	filterVPCID        = "vpc-id"
	maxFilterValues    = 200
)

var ec2Listing = listing{"MaxResults", "NextToken", 5, 1000, codeInvalidValue, "InvalidPaginationToken"}

// A description is what the Describe calls have in common.
type description struct {
	member  string // The list in the answer.
	idParam string
	kind    idKind
	// all is what a call without IDs or a filter lists.
	all iter.Seq[string]
	// filters return the IDs that may match one of their values.
	filters map[string]func(value string) []string
	// show returns nil for an ID that the caller cannot see.
	show func(id string) object
}

func (d description) run(q *request) (any, *apiError) {
	if ids := q.params.List(d.idParam); ids != nil {
		return d.byID(q, ids)
	}
	ids, err := d.filtered(q)
	if err != nil {
		return nil, err
	}
	page, next, err := paginate(q, ec2Listing, slices.Compact(slices.Sorted(slices.Values(ids))), false, func(id string) string { return id }, d.show)
	return object{d.member: page, "nextToken": next}, err
}

// byID fails as a whole for one unknown ID, where a filter passes over it.
func (d description) byID(q *request, ids []string) (any, *apiError) {
	if q.params.has("MaxResults") {
		return nil, badRequest("InvalidParameterCombination", "The parameter %s cannot be used with the parameter MaxResults", d.idParam)
	}
	if q.params.has("Filter.1.Name") {
		return nil, unmodelled("IDs together with a filter")
	}
	all := []object{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		shown := d.show(id)
		if shown == nil {
			return nil, d.kind.unknown(id)
		}
		all = append(all, shown)
	}
	return object{d.member: all}, nil
}

func (d description) filtered(q *request) ([]string, *apiError) {
	name, values := q.params["Filter.1.Name"], q.params.List("Filter.1.Value")
	switch {
	case name == "":
		return slices.Collect(d.all), nil
	case d.filters[name] == nil:
		return nil, unmodelled("the filter " + name)
	case q.params.has("Filter.2.Name"):
		return nil, unmodelled("a second filter")
	case strings.ContainsAny(strings.Join(values, ""), `*?\`):
		return nil, unmodelled("wildcards in a filter")
	case len(values) == 0:
		return nil, badRequest(codeInvalidValue, "The filter '%s' has no values.", name)
	case len(values) > maxFilterValues:
		return nil, badRequest("FilterLimitExceeded", "The maximum number of filter values specified on a single call is %d", maxFilterValues)
	}
	return slices.Concat(listOf(values, d.filters[name])...), nil
}

func itself(id string) []string { return []string{id} }

// inVPC makes a filter by VPC.
func (q *request) inVPC(members func(*vpc) []string) func(string) []string {
	return func(id string) []string { return members(cmp.Or(q.ec2.vpcs[id], &vpc{})) }
}

func tagSet(tags map[string]string) []object {
	return listOf(sortedKeys(tags), func(key string) object { return object{"key": key, "value": verbatim(tags[key])} })
}

func (q *request) describeSubnets() (any, *apiError) {
	return description{
		member: "subnetSet", idParam: "SubnetId", kind: subnetID, all: maps.Keys(q.ec2.subnets),
		filters: map[string]func(string) []string{
			filterSubnetID: itself,
			filterVPCID:    q.inVPC(func(v *vpc) []string { return sortedKeys(v.subnets) }),
		},
		show: func(id string) object {
			s := q.ec2.subnets[id]
			if s == nil {
				return nil
			}
			return object{
				"subnetId": id, "subnetArn": q.ARN(EC2, "subnet/"+id), "vpcId": s.VPCID, "ownerId": q.account, "state": stateAvailable,
				"availabilityZone": s.Zone, "availabilityZoneId": s.ZoneID, "availableIpAddressCount": choose(s.Full, 0, 251), "tagSet": tagSet(s.Tags),
			}
		},
	}.run(q)
}

func (q *request) describeGateways() (any, *apiError) {
	visible := q.visibleGateways()
	return description{
		member: "transitGatewaySet", idParam: "TransitGatewayIds", kind: gatewayID, all: maps.Keys(visible),
		show: func(id string) object {
			g := visible[id]
			if g == nil {
				return nil
			}
			owner := Region{scope: scope{g.Owner, q.region}}
			return object{
				"transitGatewayId": id, "transitGatewayArn": owner.ARN(EC2, "transit-gateway/"+id), "ownerId": g.Owner, "state": g.State,
				"tagSet": tagSet(choose(g.Owner == q.account, g.Tags, nil)), // Tags are per account.
				"options": object{
					"autoAcceptSharedAttachments":    choose(g.AutoAccept, enable, disable),
					"defaultRouteTableAssociation":   choose(g.NoDefaultAssociation, disable, enable),
					"defaultRouteTablePropagation":   choose(g.NoDefaultPropagation, disable, enable),
					"associationDefaultRouteTableId": choose(g.NoDefaultAssociation && g.HideDefaultRouteTable, "", g.DefaultRouteTable),
					"propagationDefaultRouteTableId": choose(g.NoDefaultPropagation && g.HideDefaultRouteTable, "", g.DefaultRouteTable),
				},
			}
		},
	}.run(q)
}

func (q *request) describeVPCAttachments() (any, *apiError) {
	d := q.attachmentsAs("transitGatewayVpcAttachments", q.vpcAttachment)
	d.filters[filterVPCID] = q.inVPC(func(v *vpc) []string { return listOf(v.attachments, func(a *attachment) string { return a.ID }) })
	return d.run(q)
}

func (q *request) describeAttachments() (any, *apiError) {
	return q.attachmentsAs("transitGatewayAttachments", func(seen *Attachment) object {
		a := q.ec2.attachments[seen.ID]
		a.routing.reads++
		o := object{
			"transitGatewayAttachmentId": seen.ID, "transitGatewayId": seen.GatewayID, "transitGatewayOwnerId": a.gateway.Owner,
			"resourceId": seen.VPCID, "resourceType": "vpc", "resourceOwnerId": q.account,
			"state": seen.State, "creationTime": seen.CreatedAt, "tagSet": tagSet(seen.Tags),
		}
		if seen.RouteTable != "" {
			o["association"] = object{"transitGatewayRouteTableId": seen.RouteTable, "state": seen.AssociationState}
		}
		return o
	}).run(q)
}

func (q *request) attachmentsAs(member string, describe func(*Attachment) object) description {
	return description{
		member: member, idParam: "TransitGatewayAttachmentIds", kind: attachmentID, all: maps.Keys(q.ec2.attachments),
		filters: map[string]func(string) []string{filterAttachmentID: itself},
		show: func(id string) object {
			if a := q.ec2.attachments[id]; a != nil {
				if seen := q.readAttachment(a); seen != nil {
					return describe(seen)
				}
			}
			return nil
		},
	}
}

func (q *request) vpcAttachment(a *Attachment) object {
	subnets := slices.Clone(a.SubnetIDs)
	if q.ec2.attachments[a.ID].reads%2 == 1 {
		slices.Reverse(subnets) // EC2 promises no order.
	}
	return object{
		"transitGatewayAttachmentId": a.ID, "transitGatewayId": a.GatewayID, "vpcId": a.VPCID, "vpcOwnerId": q.account,
		"state": a.State, "subnetIds": subnets, "creationTime": a.CreatedAt, "tagSet": tagSet(a.Tags),
		"options": object{
			"dnsSupport": a.Options.DNS, "ipv6Support": a.Options.IPv6, "applianceModeSupport": a.Options.ApplianceMode,
			"securityGroupReferencingSupport": a.Options.SecurityGroupReferencing,
		},
	}
}
