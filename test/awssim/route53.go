package awssim

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	zoneListing   = listing{"maxitems", "marker", 1, 100, codeInvalidInput, codeInvalidInput}
	recordListing = listing{sizeParam: "maxitems", minSize: 1, maxSize: 300, badSize: codeInvalidInput}

	changeParameter = regexp.MustCompile(`^ChangeBatch\.(Comment|Changes(\.\d+\.(Action|ResourceRecordSet\.(Name|Type|TTL|ResourceRecords(\.\d+\.Value)?)))?)$`)
)

func inZone(run func(*request, *zone) (any, *apiError)) func(*request) (any, *apiError) {
	return func(q *request) (any, *apiError) {
		z, ok := q.s.dns.byID[q.call.Resource]
		switch {
		case !ok:
			return nil, refusal(http.StatusNotFound, "NoSuchHostedZone", "No hosted zone found with ID: %s", q.call.Resource)
		case z.account != q.account:
			return nil, denied("AccessDenied", "User: arn:%s:iam::%s:user/test is not authorized to access this resource", partition(q.region), q.account)
		}
		return run(q, z)
	}
}

// capPageSize lowers a page size that is too large, which other services refuse.
func (q *request) capPageSize(l listing) {
	if asked, _ := strconv.Atoi(q.params[l.sizeParam]); asked > l.maxSize {
		q.params = maps.Clone(q.params) // The log keeps what was asked.
		q.params[l.sizeParam] = strconv.Itoa(l.maxSize)
	}
}

func (z *zone) describe() object {
	o := object{
		"Id": "/hostedzone/" + z.ID, "Name": wireName(z.Name), "CallerReference": "simulated-" + z.rank,
		"Config": object{"PrivateZone": z.Private}, "ResourceRecordSetCount": len(z.records),
	}
	if z.LinkedService != "" {
		o["LinkedService"] = object{"ServicePrincipal": z.LinkedService, "Description": "Managed by " + z.LinkedService}
	}
	return o
}

func (q *request) listHostedZones() (any, *apiError) {
	for name := range q.params {
		if name != zoneListing.sizeParam && name != zoneListing.tokenParam {
			return nil, unmodelled("the filter " + name)
		}
	}
	q.capPageSize(zoneListing)
	size, _ := zoneListing.size(q) // paginate reports the error.
	page, next, err := paginate(q, zoneListing, q.s.dns.byAccount[q.account], false, func(z *zone) string { return z.rank }, (*zone).describe)
	return object{
		"HostedZones": object{"HostedZone": repeated[object](page)},
		"Marker":      q.params["marker"], "NextMarker": next, "IsTruncated": next != "", "MaxItems": size,
	}, err
}

func (q *request) getHostedZone(z *zone) (any, *apiError) {
	o := object{"HostedZone": z.describe()}
	if z.Private {
		o["VPCs"] = object{"VPC": object{"VPCRegion": q.region, "VPCId": "vpc-" + digest([]byte(z.ID))[:17]}}
	} else {
		o["DelegationSet"] = object{"NameServers": object{"NameServer": repeated[string](listOf(z.nameServers(), plainName))}}
	}
	return o, nil
}

func (q *request) listRecordSets(z *zone) (any, *apiError) {
	p := q.params
	switch {
	case p.has("identifier"):
		return nil, unmodelled("StartRecordIdentifier")
	case p.has("type") && (!p.has("name") || !slices.Contains(recordTypes, p["type"])):
		return nil, badRequest(codeInvalidInput, "The input is not valid.")
	}
	q.capPageSize(recordListing)
	size, err := recordListing.size(q)
	if err != nil {
		return nil, err
	}
	rest := z.records
	if p.has("name") {
		at, _ := rest.search(plainName(p["name"]), p["type"])
		rest = rest[at:]
	}
	o := object{"IsTruncated": len(rest) > size, "MaxItems": size}
	if len(rest) > size {
		o["NextRecordName"], o["NextRecordType"] = wireName(rest[size].Name), rest[size].Type
		rest = rest[:size]
	}
	o["ResourceRecordSets"] = object{"ResourceRecordSet": repeated[object](listOf(rest, recordSet.describe))}
	return o, nil
}

func (r recordSet) describe() object {
	if r.Alias != "" {
		alias := object{"DNSName": r.Alias, "HostedZoneId": "ZSIMULATEDALIAS", "EvaluateTargetHealth": false}
		return object{"Name": wireName(r.Name), "Type": r.Type, "AliasTarget": alias}
	}
	values := listOf(r.Values, func(value string) object { return object{"Value": value} })
	return object{"Name": wireName(r.Name), "Type": r.Type, "TTL": r.TTL, "ResourceRecords": object{"ResourceRecord": repeated[object](values)}}
}

func (q *request) changeRecordSets(z *zone) (any, *apiError) {
	for name := range q.params {
		if !changeParameter.MatchString(name) {
			return nil, unmodelled(name)
		}
	}
	if z.LinkedService != "" {
		return nil, denied("AccessDenied", "The resource hostedzone/%s can only be managed through %s", z.ID, z.LinkedService)
	}
	if err := q.s.changeRecords(z, listOf(q.params.members("ChangeBatch.Changes", "Action"), q.params.change)); err != nil {
		return nil, err
	}
	return object{"ChangeInfo": object{
		"Id": "/change/C" + strings.ToUpper(randomHex(20)), "Status": "PENDING", "SubmittedAt": q.now, "Comment": q.params["ChangeBatch.Comment"],
	}}, nil
}

// getChange finds every change complete, because the simulator applies a change before it answers.
func (q *request) getChange() (any, *apiError) {
	return object{"ChangeInfo": object{"Id": "/change/" + q.params["Id"], "Status": "INSYNC", "SubmittedAt": q.now}}, nil
}

func (p Params) change(prefix string) change {
	set := prefix + "ResourceRecordSet."
	ttl, err := strconv.ParseInt(p[set+"TTL"], 10, 64)
	return change{p[prefix+"Action"], Record{
		Name: plainName(p[set+"Name"]), Type: p[set+"Type"], TTL: choose(err == nil, ttl, -1),
		Values: listOf(p.members(set+"ResourceRecords", "Value"), func(record string) string { return p[record+"Value"] }),
	}}
}
