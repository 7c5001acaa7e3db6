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
	filterGatewayID    = "transit-gateway-id"
	filterRouteTableID = "transit-gateway-route-table-id"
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
	// filters return the IDs that match a value.
	filters map[string]func(value string) []string
	// show returns nil for an ID that the caller cannot see.
	show func(id string) object
	// omit, if set, picks the unseen IDs that can be named without an error.
	omit func(id string) bool
}

func (d description) run(q *request) (any, *apiError) {
	if ids := q.params.List(d.idParam); ids != nil {
		return d.byID(q, ids)
	}
	matches, err := d.matching(q)
	if err != nil {
		return nil, err
	}
	ids := choose(matches == nil, d.all, maps.Keys(matches))
	page, next, err := paginate(q, ec2Listing, slices.Compact(slices.Sorted(ids)), false, func(id string) string { return id }, d.show)
	return object{d.member: page, "nextToken": next}, err
}

// byID fails as a whole for one unknown ID, where a filter passes over it.
func (d description) byID(q *request, ids []string) (any, *apiError) {
	if q.params.has("MaxResults") {
		return nil, badRequest("InvalidParameterCombination", "The parameter %s cannot be used with the parameter MaxResults", d.idParam)
	}
	matches, err := d.matching(q)
	if err != nil {
		return nil, err
	}
	all := []object{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		switch shown := d.show(id); {
		case shown == nil && (d.omit == nil || !d.omit(id)):
			return nil, d.kind.unknown(id)
		case shown != nil && (matches == nil || matches[id]):
			all = append(all, shown)
		}
	}
	return object{d.member: all}, nil
}

// matching returns the IDs that pass every filter, or nil if the call has none.
func (d description) matching(q *request) (map[string]bool, *apiError) {
	var matches map[string]bool
	total := 0
	for _, filter := range q.params.members("Filter", "Name") {
		name, values := q.params[filter+"Name"], q.params.List(filter+"Value")
		switch total += len(values); {
		case d.filters[name] == nil:
			return nil, unmodelled("the filter " + name)
		case strings.ContainsAny(strings.Join(values, ""), `*?\`):
			return nil, unmodelled("wildcards in a filter")
		case len(values) == 0:
			return nil, badRequest(codeInvalidValue, "The filter '%s' has no values.", name)
		case total > maxFilterValues:
			return nil, badRequest("FilterLimitExceeded", "The maximum number of filter values specified on a single call is %d", maxFilterValues)
		}
		left := map[string]bool{}
		for _, id := range slices.Concat(listOf(values, d.filters[name])...) {
			if matches == nil || matches[id] {
				left[id] = true
			}
		}
		matches = left
	}
	return matches, nil
}

func itself(id string) []string { return []string{id} }

// listedIn makes a filter from an index.
func listedIn(index map[string][]string) func(string) []string {
	return func(value string) []string { return index[value] }
}

// inVPC makes a filter by VPC.
func (q *request) inVPC(members func(*vpc) []string) func(string) []string {
	return func(id string) []string { return members(cmp.Or(q.ec2.vpcs[id], &vpc{})) }
}

func tagSet(tags map[string]string) []object {
	return orEmpty(listOf(sortedKeys(tags), func(key string) object { return object{"key": key, "value": verbatim(tags[key])} }))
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
				"ipv6Native": s.IPv6Only,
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
			association, propagation := g.shownDefaults()
			owner := Region{scope: scope{g.Owner, q.region}}
			return object{
				"transitGatewayId": id, "transitGatewayArn": owner.ARN(EC2, "transit-gateway/"+id), "ownerId": g.Owner, "state": g.State,
				"tagSet":       tagSet(choose(g.Owner == q.account, g.Tags, nil)), // Tags are per account.
				"creationTime": g.CreatedAt,
				"options": object{
					"amazonSideAsn": 64512, "dnsSupport": enable, "vpnEcmpSupport": enable,

					"autoAcceptSharedAttachments":    choose(g.AutoAccept, enable, disable),
					"defaultRouteTableAssociation":   choose(g.NoDefaultAssociation, disable, enable),
					"defaultRouteTablePropagation":   choose(g.NoDefaultPropagation, disable, enable),
					"associationDefaultRouteTableId": association,
					"propagationDefaultRouteTableId": propagation,
				},
			}
		},
	}.run(q)
}

func (q *request) describeVPCAttachments() (any, *apiError) {
	d := q.attachmentsAs("transitGatewayVpcAttachments", q.vpcAttachment)
	d.filters[filterVPCID] = listedIn(q.ec2.byVPC)
	return d.run(q)
}

func (q *request) describeAttachments() (any, *apiError) {
	return q.attachmentsAs("transitGatewayAttachments", func(seen *Attachment) object {
		a := q.ec2.reachable[seen.ID]
		a.routing.reads++
		a.joining.reads++
		return object{
			"transitGatewayAttachmentId": seen.ID, "transitGatewayId": seen.GatewayID, "transitGatewayOwnerId": a.gateway.Owner,
			"resourceId": seen.VPCID, "resourceType": "vpc", "resourceOwnerId": a.home.account, "association": seen.association(),
			"state": seen.State, "creationTime": seen.CreatedAt, "tagSet": tagSet(seen.Tags),
		}
	}).run(q)
}

func (q *request) attachmentsAs(member string, describe func(*Attachment) object) description {
	return description{
		member: member, idParam: "TransitGatewayAttachmentIds", kind: attachmentID, all: maps.Keys(q.ec2.reachable),
		filters: map[string]func(string) []string{filterAttachmentID: itself, filterGatewayID: listedIn(q.ec2.byGateway)},
		show: func(id string) object {
			if a := q.ec2.reachable[id]; a != nil {
				if seen := q.readAttachment(a); seen != nil {
					return describe(seen)
				}
			}
			return nil
		},
	}
}

func (q *request) vpcAttachment(a *Attachment) object {
	stored, subnets := q.ec2.reachable[a.ID], slices.Clone(a.SubnetIDs)
	if stored.reads%2 == 1 {
		slices.Reverse(subnets) // EC2 promises no order.
	}
	return object{
		"transitGatewayAttachmentId": a.ID, "transitGatewayId": a.GatewayID, "vpcId": a.VPCID, "vpcOwnerId": stored.home.account,
		"state": a.State, "subnetIds": subnets, "creationTime": a.CreatedAt, "tagSet": tagSet(a.Tags),
		"options": object{
			"dnsSupport": a.Options.DNS, "ipv6Support": a.Options.IPv6, "applianceModeSupport": a.Options.ApplianceMode,
			"securityGroupReferencingSupport": a.Options.SecurityGroupReferencing,
		},
	}
}
