package awssim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A VPC is a virtual network. As a seed it needs nothing.
type VPC struct {
	ID string
}

// A Subnet is a VPC's subnet. As a seed it needs VPCID and Zone.
type Subnet struct {
	ID, VPCID string
	// Zone is a name such as us-east-1a. ZoneID defaults to one such as use1-az1.
	Zone, ZoneID string
	Tags         map[string]string
	// IPv6 says that it has an IPv6 block, which an attachment's Ipv6Support needs.
	IPv6 bool
	// Full says that it has no free address, so that it cannot be attached.
	Full bool
	// IPv6Only says that it has no IPv4 block, and Unserved that transit gateways do not serve its
	// zone. Neither can be attached, and nor can a subnet in a Local Zone such as us-west-2-lax-1a.
	IPv6Only, Unserved bool
}

// A Gateway is a transit gateway. As a seed it needs nothing.
type Gateway struct {
	ID string
	// Owner is the account of the Region to which it was added.
	Owner string
	// State defaults to available.
	State string
	// SharedWith lists other accounts that can see it and attach to it. Their
	// attachments wait to be accepted unless AutoAccept is set. They are held by
	// the Region of the VPC's account.
	SharedWith []string
	AutoAccept bool
	// DefaultRouteTable is the ID of the default route table, made up if empty.
	// New attachments are associated with it and propagate to it, unless
	// NoDefaultAssociation or NoDefaultPropagation is set.
	DefaultRouteTable                          string
	NoDefaultAssociation, NoDefaultPropagation bool
	// DefaultPropagationRouteTable, if set, takes DefaultRouteTable's place for propagation.
	DefaultPropagationRouteTable string
	// HideDefaultRouteTable leaves its ID out of the description where the default
	// is off, as for a gateway that never had one.
	HideDefaultRouteTable bool
	// RouteTables are the IDs of its other route tables.
	RouteTables []string
	// RouteTableStates has the tables that are pending, deleting or deleted. The
	// others are available.
	RouteTableStates map[string]string
	Tags             map[string]string
	CreatedAt        time.Time
}

func (s Subnet) clone() Subnet {
	s.Tags = copyTags(s.Tags)
	return s
}

func (g Gateway) clone() Gateway {
	g.SharedWith, g.RouteTables, g.Tags = slices.Clone(g.SharedWith), slices.Clone(g.RouteTables), copyTags(g.Tags)
	g.RouteTableStates = maps.Clone(g.RouteTableStates)
	return g
}

func (g *Gateway) propagationDefault() string {
	return cmp.Or(g.DefaultPropagationRouteTable, g.DefaultRouteTable)
}

// shownDefaults returns the default tables as the descriptions name them.
func (g *Gateway) shownDefaults() (association, propagation string) {
	return choose(g.NoDefaultAssociation && g.HideDefaultRouteTable, "", g.DefaultRouteTable),
		choose(g.NoDefaultPropagation && g.HideDefaultRouteTable, "", g.propagationDefault())
}

// tables may name a table twice.
func (g *Gateway) tables() []string {
	return append([]string{g.DefaultRouteTable, g.propagationDefault()}, g.RouteTables...)
}

func (g *Gateway) tableState(table string) string {
	return cmp.Or(g.RouteTableStates[table], stateAvailable)
}

func (g *Gateway) hasTable(table string) bool {
	return slices.Contains(g.tables(), table) && g.tableState(table) != stateDeleted
}

type vpc struct {
	subnets     map[string]*Subnet
	attachments []*attachment
}

type ec2State struct {
	vpcs        map[string]*vpc
	subnets     map[string]*Subnet
	gateways    map[string]*Gateway
	attachments map[string]*attachment
	failCreates map[string]int // By VPC.
	// reachable has the account's own attachments and those of others to its
	// gateways. byGateway and byVPC list their IDs.
	reachable        map[string]*attachment
	byGateway, byVPC map[string][]string
}

func newEC2State() ec2State {
	return ec2State{
		vpcs: map[string]*vpc{}, subnets: map[string]*Subnet{}, gateways: map[string]*Gateway{},
		attachments: map[string]*attachment{}, failCreates: map[string]int{},
		reachable: map[string]*attachment{}, byGateway: map[string][]string{}, byVPC: map[string][]string{},
	}
}

func newEC2ID(prefix string) string { return prefix + "-0" + randomHex(16) }

// AddVPC seeds a VPC and returns it complete.
func (r *Region) AddVPC(seed VPC) VPC {
	defer r.s.lock()()
	seed.ID = cmp.Or(seed.ID, newEC2ID("vpc"))
	r.ensureVPC(seed.ID)
	return seed
}

func (r *Region) ensureVPC(id string) *vpc {
	if r.ec2.vpcs[id] == nil {
		r.ec2.vpcs[id] = &vpc{subnets: map[string]*Subnet{}}
	}
	return r.ec2.vpcs[id]
}

// AddSubnet seeds a subnet, and its VPC if that is new, and returns it complete.
func (r *Region) AddSubnet(seed Subnet) Subnet {
	defer r.s.lock()()
	s := seed.clone()
	s.ID, s.VPCID = cmp.Or(s.ID, newEC2ID("subnet")), cmp.Or(s.VPCID, newEC2ID("vpc"))
	s.Zone = cmp.Or(s.Zone, r.region+"a")
	s.ZoneID = cmp.Or(s.ZoneID, zoneID(s.Zone))
	if old, ok := r.ec2.subnets[s.ID]; ok {
		delete(r.ec2.vpcs[old.VPCID].subnets, s.ID)
	}
	r.ec2.subnets[s.ID], r.ensureVPC(s.VPCID).subnets[s.ID] = &s, &s
	return s.clone()
}

// zoneID turns us-east-1b into use1-az2.
func zoneID(zone string) string {
	region, letter := zone[:len(zone)-1], zone[len(zone)-1]
	parts := strings.Split(region, "-")
	for i := 1; i < len(parts)-1; i++ {
		parts[i] = parts[i][:min(1, len(parts[i]))]
	}
	return fmt.Sprintf("%s-az%d", strings.Join(parts, ""), letter-'a'+1)
}

// EditSubnet changes a subnet in place. ID and VPCID must stay.
func (r *Region) EditSubnet(id string, edit func(*Subnet)) error {
	defer r.s.lock()()
	s, ok := r.ec2.subnets[id]
	if !ok {
		return fmt.Errorf("subnet %s: %w", id, ErrNotFound)
	}
	edit(s)
	*s = s.clone()
	return nil
}

// AddGateway seeds a transit gateway that this account owns, and returns it complete.
func (r *Region) AddGateway(seed Gateway) Gateway {
	defer r.s.lock()()
	g := seed.clone()
	g.ID, g.Owner, g.State = cmp.Or(g.ID, newEC2ID("tgw")), r.account, cmp.Or(g.State, stateAvailable)
	g.DefaultRouteTable, g.CreatedAt = cmp.Or(g.DefaultRouteTable, newEC2ID("tgw-rtb")), cmp.Or(g.CreatedAt, r.s.now())
	r.ec2.gateways[g.ID] = &g
	return g.clone()
}

// EditGateway changes a gateway that this account owns, to unshare it, say. Its
// attachments stay as they are, except that a table dropped from RouteTables takes
// its associations and propagations with it. ID and Owner must stay.
func (r *Region) EditGateway(id string, edit func(*Gateway)) error {
	defer r.s.lock()()
	g, ok := r.ec2.gateways[id]
	if !ok {
		return fmt.Errorf("transit gateway %s: %w", id, ErrNotFound)
	}
	before := g.clone()
	edit(g)
	*g = g.clone()
	for _, table := range before.RouteTables {
		if !g.hasTable(table) {
			r.emptyRouteTable(g, table)
		}
	}
	return nil
}

// visibleGateways returns the account's own gateways and those shared with it.
func (r *Region) visibleGateways() map[string]*Gateway {
	visible := map[string]*Gateway{}
	for at, other := range r.s.regions {
		for id, g := range other.ec2.gateways {
			if at.region == r.region && (g.Owner == r.account || slices.Contains(g.SharedWith, r.account)) {
				visible[id] = g
			}
		}
	}
	return visible
}

func (r *Region) visibleGateway(id string) *Gateway {
	if g, ok := r.ec2.gateways[id]; ok {
		return g
	}
	return r.visibleGateways()[id]
}

func (r *Region) snapshotEC2(out *Snapshot) {
	out.VPCs = listOf(sortedKeys(r.ec2.vpcs), func(id string) VPC { return VPC{ID: id} })
	out.Subnets = listOf(sortedKeys(r.ec2.subnets), func(id string) Subnet { return r.ec2.subnets[id].clone() })
	out.Gateways = listOf(sortedKeys(r.ec2.gateways), func(id string) Gateway { return r.ec2.gateways[id].clone() })
	for _, id := range sortedKeys(r.ec2.attachments) {
		if a := r.ec2.attachments[id]; r.settleAttachment(a) {
			out.Attachments = append(out.Attachments, a.clone())
		}
	}
}
