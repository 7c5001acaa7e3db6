package certificate

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	acmv1alpha1 "github.com/provider-aws-steady/provider-aws-steady/apis/acm/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/awsclient"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/expiring"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/explain"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle"
)

const (
	// zonesTTL is how late a new zone may be noticed.
	zonesTTL = 30 * time.Second

	recordTTLSeconds = 300
)

// hostedZones makes one reconcile's calls to Route 53.
type hostedZones struct {
	session *awsclient.Session
	// shared has the zones, for all objects and regions with the same credentials.
	shared *expiring.Cache
	// ids are the zones to choose from, or none for all.
	ids []string

	// delegates has the answers so far to whether a zone delegates a name.
	delegates map[[2]string]bool
}

// list returns the zones to choose from. If bypassCache, it takes no answer from before the call.
func (h *hostedZones) list(ctx context.Context, bypassCache bool) ([]zone, error) {
	get := func(id string, read func() ([]zone, error)) ([]zone, error) {
		key := h.session.GlobalID + id
		if bypassCache {
			h.shared.Forget(key)
		}
		return expiring.Get(h.shared, key, zonesTTL, read)
	}
	if len(h.ids) == 0 {
		return get("", func() ([]zone, error) { return h.listAll(ctx) })
	}
	var zones []zone
	for _, id := range h.ids {
		one, err := get(id, func() ([]zone, error) { return h.describe(ctx, id) })
		if err != nil {
			return nil, err
		}
		zones = append(zones, one...)
	}
	return zones, nil
}

// unusable returns the IDs for which list has found no zone to write to.
func (h *hostedZones) unusable(listed []zone) []string {
	return slices.DeleteFunc(slices.Clone(h.ids), func(id string) bool {
		return slices.ContainsFunc(listed, func(z zone) bool { return z.id == id })
	})
}

func (h *hostedZones) listAll(ctx context.Context) ([]zone, error) {
	var zones []zone
	pages := route53.NewListHostedZonesPaginator(h.session.Route53, &route53.ListHostedZonesInput{})
	for page, err := range awsclient.Pages(ctx, pages, func(p *route53.ListHostedZonesOutput) *string { return p.NextMarker }) {
		if err != nil {
			return nil, err
		}
		zones = append(zones, writableZones(page.HostedZones...)...)
	}
	return zones, nil
}

func (h *hostedZones) describe(ctx context.Context, id string) ([]zone, error) {
	out, err := h.session.Route53.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: new(id)})
	switch {
	case awsclient.Code(err) == "NoSuchHostedZone":
		// The names in other zones still get their records.
		return nil, nil
	case err != nil:
		return nil, err
	case out.HostedZone == nil:
		return nil, lifecycle.Incomplete("GetHostedZone")
	}
	return writableZones(*out.HostedZone), nil
}

// writableZones leaves out private zones, which ACM cannot see, and those of other services.
func writableZones(all ...types.HostedZone) []zone {
	var zones []zone
	for _, z := range all {
		if z.LinkedService == nil && (z.Config == nil || !z.Config.PrivateZone) {
			zones = append(zones, zone{id: path.Base(aws.ToString(z.Id)), name: plainName(aws.ToString(z.Name))})
		}
	}
	return zones
}

// inspect fills in the state of a record that has its zone.
func (h *hostedZones) inspect(ctx context.Context, r acmv1alpha1.ValidationRecord, placed acmv1alpha1.DNSRecord) (acmv1alpha1.DNSRecord, error) {
	z, name := zoneOf(placed), plainName(r.ResourceRecordName)
	switch at, err := h.delegation(ctx, z, name); {
	case err != nil:
		return placed, err
	case at != "":
		placed.State = acmv1alpha1.DNSRecordDelegated
		placed.Message = fmt.Sprintf("the zone %s delegates %s to other name servers, so a record for %s would not be seen there; "+
			"give dnsValidation.route53 the zone that it is delegated to, or create the record there yourself", z, at, r.DomainName)
		return placed, nil
	}

	set, err := h.firstSet(ctx, z, name, "")
	switch {
	case err != nil:
	case set == nil:
		placed.State = acmv1alpha1.DNSRecordMissing
	case set.Type == types.RRTypeCname && slices.ContainsFunc(set.ResourceRecords, func(v types.ResourceRecord) bool { return sameTarget(aws.ToString(v.Value), r.ResourceRecordValue) }):
		placed.State = acmv1alpha1.DNSRecordPresent
	default:
		placed.State = acmv1alpha1.DNSRecordConflict
		placed.Message = fmt.Sprintf("the zone %s has a %s record %s that is not the one which validates %s, and the provider overwrites none; correct or remove it, then %s",
			z, set.Type, name, r.DomainName, explain.RequestReconcile)
	}
	return placed, err
}

// sameTarget allows for the underscore that ACM lets users drop.
func sameTarget(a, b string) bool {
	return strings.TrimPrefix(plainName(a), "_") == strings.TrimPrefix(plainName(b), "_")
}

// delegation returns the name between a zone and a record that has an NS set, or "".
func (h *hostedZones) delegation(ctx context.Context, z zone, name string) (string, error) {
	for {
		if _, name, _ = strings.Cut(name, "."); len(name) <= len(z.name) {
			return "", nil
		}
		key := [2]string{z.id, name}
		if _, known := h.delegates[key]; !known {
			set, err := h.firstSet(ctx, z, name, types.RRTypeNs)
			if err != nil {
				return "", err
			}
			h.delegates[key] = set != nil && set.Type == types.RRTypeNs
		}
		if h.delegates[key] {
			return name, nil
		}
	}
}

// firstSet returns the first record set of a name, from a type on, or nil. Route 53 has
// no filter: it answers with whatever follows.
func (h *hostedZones) firstSet(ctx context.Context, z zone, name string, from types.RRType) (*types.ResourceRecordSet, error) {
	out, err := h.session.Route53.ListResourceRecordSets(ctx, &route53.ListResourceRecordSetsInput{
		HostedZoneId: new(z.id), StartRecordName: &name, StartRecordType: from, MaxItems: new(int32(1)),
	})
	if err != nil || len(out.ResourceRecordSets) == 0 || plainName(aws.ToString(out.ResourceRecordSets[0].Name)) != name {
		return nil, err
	}
	return &out.ResourceRecordSets[0], nil
}

// create never overwrites: Route 53 refuses the whole batch if it has one of the names.
func (h *hostedZones) create(ctx context.Context, b recordBatch) error {
	changes := make([]types.Change, len(b.records))
	for i, r := range b.records {
		changes[i] = types.Change{Action: types.ChangeActionCreate, ResourceRecordSet: &types.ResourceRecordSet{
			Name: &r.ResourceRecordName, Type: types.RRTypeCname, TTL: new(int64(recordTTLSeconds)),
			ResourceRecords: []types.ResourceRecord{{Value: &r.ResourceRecordValue}},
		}}
	}
	_, err := h.session.Route53.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: new(b.zone.id), ChangeBatch: &types.ChangeBatch{Changes: changes},
	})
	return err
}
