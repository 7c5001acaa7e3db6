package awssim

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	filterAttachmentID = "transit-gateway-attachment-id"
	filterGatewayID    = "transit-gateway-id"
	filterVPCID        = "vpc-id"
	filterState        = "state"
	filterTag          = "tag:"
	maxFilterValues    = 200
)

var ec2Listing = listing{"MaxResults", "NextToken", 5, 1000, codeInvalidValue, "InvalidPaginationToken"}

type ec2Filter struct {
	name     string
	exact    map[string]bool
	patterns []*regexp.Regexp
}

type ec2Filters []ec2Filter

func (q *request) filters(supported []string) (ec2Filters, *apiError) {
	var filters ec2Filters
	total := 0
	for _, prefix := range q.params.members("Filter", "Name") {
		f := ec2Filter{name: q.params[prefix+"Name"], exact: map[string]bool{}}
		if !slices.Contains(supported, choose(strings.HasPrefix(f.name, filterTag), filterTag, f.name)) {
			return nil, unmodelled("the filter " + f.name)
		}
		values := q.params.List(prefix + "Value")
		if len(values) == 0 {
			return nil, badRequest(codeInvalidValue, "The filter '%s' has no values.", f.name)
		}
		if total += len(values); total > maxFilterValues {
			return nil, badRequest("FilterLimitExceeded", "The maximum number of filter values specified on a single call is %d", maxFilterValues)
		}
		for _, value := range values {
			if strings.ContainsAny(value, `*?\`) {
				f.patterns = append(f.patterns, wildcard(value, q.s.behavior.EC2.LiteralQuestionMark))
			} else {
				f.exact[value] = true
			}
		}
		filters = append(filters, f)
	}
	return filters, nil
}

// wildcard compiles a filter value, in which a backslash escapes the next character.
func wildcard(value string, literalQuestionMark bool) *regexp.Regexp {
	var pattern strings.Builder
	escaped := false
	for _, r := range value {
		switch {
		case !escaped && r == '\\':
			escaped = true
			continue
		case !escaped && r == '*':
			pattern.WriteString(".*")
		case !escaped && r == '?' && !literalQuestionMark:
			pattern.WriteString(".?")
		default:
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		}
		escaped = false
	}
	return regexp.MustCompile("(?s)^" + pattern.String() + "$")
}

// match skips the filters on fields that it is not given, and on tags if they are nil.
func (fs ec2Filters) match(fields, tags map[string]string) bool {
	for _, f := range fs {
		value, ok := fields[f.name]
		if key, isTag := strings.CutPrefix(f.name, filterTag); isTag && tags != nil {
			if value, ok = tags[key]; !ok {
				return false
			}
		}
		if ok && !f.exact[value] && !slices.ContainsFunc(f.patterns, func(p *regexp.Regexp) bool { return p.MatchString(value) }) {
			return false
		}
	}
	return true
}

// only returns the values to which a filter limits a field, so that an index can be used.
func (fs ec2Filters) only(names ...string) []string {
	for _, f := range fs {
		if slices.Contains(names, f.name) && f.patterns == nil {
			return sortedKeys(f.exact)
		}
	}
	return nil
}

// A description is what the Describe calls have in common.
type description struct {
	member  string // The list in the answer.
	idParam string
	kind    idKind
	filters []string
	// exists tells an ID that the filters leave out from one that is unknown.
	exists func(id string) bool
}

func (d description) run(q *request, candidates func(ec2Filters) []string, show func(id string, f ec2Filters) object) (any, *apiError) {
	filters, err := q.filters(d.filters)
	if err != nil {
		return nil, err
	}
	ids := q.params.List(d.idParam)
	if ids == nil {
		ids = candidates(filters)
		slices.Sort(ids)
		page, next, err := paginate(q, ec2Listing, ids, false, func(id string) string { return id }, func(id string) object { return show(id, filters) })
		return object{d.member: page, "nextToken": next}, err
	}
	if q.params.has("MaxResults") {
		return nil, badRequest("InvalidParameterCombination", "The parameter %s cannot be used with the parameter MaxResults", d.idParam)
	}
	all := []object{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if shown := show(id, filters); shown != nil {
			all = append(all, shown)
		} else if !d.exists(id) && err == nil {
			err = d.kind.unknown(id)
		}
	}
	return object{d.member: all}, err
}

func tagSet(tags map[string]string) []object {
	return listOf(sortedKeys(tags), func(key string) object { return object{"key": key, "value": verbatim(tags[key])} })
}

func (q *request) describeSubnets() (any, *apiError) {
	d := description{
		member: "subnetSet", idParam: "SubnetId", kind: subnetID,
		filters: []string{"subnet-id", filterVPCID, "availability-zone", "availability-zone-id", filterState, filterTag},
		exists:  func(id string) bool { return q.ec2.subnets[id] != nil },
	}
	return d.run(q, q.subnetCandidates, func(id string, f ec2Filters) object {
		s := q.ec2.subnets[id]
		if s == nil || !f.match(map[string]string{
			"subnet-id": id, filterVPCID: s.VPCID, "availability-zone": s.Zone, "availability-zone-id": s.ZoneID, filterState: stateAvailable,
		}, s.Tags) {
			return nil
		}
		return object{
			"subnetId": id, "subnetArn": q.ARN(EC2, "subnet/"+id), "vpcId": s.VPCID, "ownerId": q.account, "state": stateAvailable,
			"availabilityZone": s.Zone, "availabilityZoneId": s.ZoneID, "availableIpAddressCount": choose(s.Full, 0, 251), "tagSet": tagSet(s.Tags),
		}
	})
}

func (q *request) subnetCandidates(f ec2Filters) []string {
	if ids := f.only("subnet-id"); ids != nil {
		return ids
	}
	vpcs := f.only(filterVPCID)
	if vpcs == nil {
		return slices.Collect(maps.Keys(q.ec2.subnets))
	}
	var ids []string
	for _, id := range vpcs {
		if v, ok := q.ec2.vpcs[id]; ok {
			ids = slices.AppendSeq(ids, maps.Keys(v.subnets))
		}
	}
	return ids
}

func (q *request) describeGateways() (any, *apiError) {
	visible := q.visibleGateways()
	d := description{
		member: "transitGatewaySet", idParam: "TransitGatewayIds", kind: gatewayID,
		filters: []string{filterGatewayID, "owner-id", filterState, filterTag},
		exists:  func(id string) bool { return visible[id] != nil },
	}
	return d.run(q, func(ec2Filters) []string { return sortedKeys(visible) }, func(id string, f ec2Filters) object {
		g := visible[id]
		if g == nil {
			return nil
		}
		tags := choose(g.Owner == q.account, g.Tags, map[string]string{}) // Tags are per account.
		if !f.match(map[string]string{filterGatewayID: id, "owner-id": g.Owner, filterState: g.State}, tags) {
			return nil
		}
		owner := Region{scope: scope{g.Owner, q.region}}
		return object{
			"transitGatewayId": id, "transitGatewayArn": owner.ARN(EC2, "transit-gateway/"+id),
			"ownerId": g.Owner, "state": g.State, "tagSet": tagSet(tags),
			"options": object{
				"autoAcceptSharedAttachments":    choose(g.AutoAccept, enable, disable),
				"defaultRouteTableAssociation":   choose(g.NoDefaultAssociation, disable, enable),
				"defaultRouteTablePropagation":   choose(g.NoDefaultPropagation, disable, enable),
				"associationDefaultRouteTableId": choose(g.NoDefaultAssociation && g.HideDefaultRouteTable, "", g.DefaultRouteTable),
				"propagationDefaultRouteTableId": choose(g.NoDefaultPropagation && g.HideDefaultRouteTable, "", g.DefaultRouteTable),
			},
		}
	})
}

func (q *request) describeVPCAttachments() (any, *apiError) {
	for _, prefix := range q.params.members("Filter", "Name") {
		if name := q.params[prefix+"Name"]; strings.HasPrefix(name, filterTag) && q.s.behavior.EC2.RefuseTagFilters {
			return nil, badRequest(codeInvalidValue, "The filter '%s' is invalid", name)
		}
	}
	return q.listAttachments("transitGatewayVpcAttachments", []string{filterVPCID}, q.vpcAttachment)
}

func (q *request) describeAttachments() (any, *apiError) {
	return q.listAttachments("transitGatewayAttachments", []string{"resource-id", "resource-type"}, func(seen *Attachment) object {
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
	})
}

func (q *request) listAttachments(member string, filters []string, describe func(*Attachment) object) (any, *apiError) {
	filteredOut := map[string]bool{}
	d := description{
		member: member, idParam: "TransitGatewayAttachmentIds", kind: attachmentID,
		filters: append(filters, filterAttachmentID, filterGatewayID, filterState, filterTag),
		exists:  func(id string) bool { return filteredOut[id] },
	}
	return d.run(q, q.attachmentCandidates, func(id string, f ec2Filters) object {
		a := q.ec2.attachments[id]
		if a == nil {
			return nil
		}
		// Only a call that could return the attachment counts as a read of it.
		if !f.match(map[string]string{
			filterAttachmentID: id, filterGatewayID: a.GatewayID, filterVPCID: a.VPCID, "resource-id": a.VPCID, "resource-type": "vpc",
		}, a.Tags) {
			filteredOut[id] = !a.gone
			return nil
		}
		seen := q.readAttachment(a)
		if seen == nil || !f.match(map[string]string{filterState: seen.State}, seen.Tags) {
			filteredOut[id] = seen != nil
			return nil
		}
		return describe(seen)
	})
}

func (q *request) attachmentCandidates(f ec2Filters) []string {
	if ids := f.only(filterAttachmentID); ids != nil {
		return ids
	}
	vpcs := f.only(filterVPCID, "resource-id")
	if vpcs == nil {
		return slices.Collect(maps.Keys(q.ec2.attachments))
	}
	var ids []string
	for _, id := range vpcs {
		if v, ok := q.ec2.vpcs[id]; ok {
			ids = append(ids, listOf(v.attachments, func(a *attachment) string { return a.ID })...)
		}
	}
	return ids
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
