package awssim

import (
	"maps"
	"slices"
)

func (q *request) describeRouteTables() (any, *apiError) {
	gateways, byGateway := map[string]*Gateway{}, map[string][]string{}
	for id, g := range q.ec2.gateways {
		byGateway[id] = g.tables()
		for _, table := range byGateway[id] {
			gateways[table] = g
		}
	}
	return description{
		member: "transitGatewayRouteTables", idParam: "TransitGatewayRouteTableIds", kind: routeTableID, all: maps.Keys(gateways),
		filters: map[string]func(string) []string{filterRouteTableID: itself, filterGatewayID: listedIn(byGateway)},
		omit: func(table string) bool {
			return !q.s.behavior.EC2.RefuseSpokeRouteTables && gatewayWith(q.visibleGateways(), table) != nil
		},
		show: func(table string) object {
			g := gateways[table]
			if g == nil {
				return nil
			}
			association, propagation := g.shownDefaults()
			return object{
				"transitGatewayRouteTableId": table, "transitGatewayId": g.ID, "state": g.tableState(table), "tagSet": []object{}, "creationTime": g.CreatedAt,
				"defaultAssociationRouteTable": table == association, "defaultPropagationRouteTable": table == propagation,
			}
		},
	}.run(q)
}

func gatewayWith(gateways map[string]*Gateway, table string) *Gateway {
	for _, g := range gateways {
		if g.hasTable(table) {
			return g
		}
	}
	return nil
}

func (q *request) getPropagations() (any, *apiError) {
	a, err := q.liveAttachment(q.params["TransitGatewayAttachmentId"])
	if err != nil {
		return nil, err
	}
	seen := &a.Attachment
	if old, stale := a.viewOf(q.Region).lag.read(q.now); stale && old != nil {
		seen = old
	}
	switch {
	case a.gateway.Owner == q.account:
		a.joining.reads++
	case q.s.behavior.EC2.RefuseSpokePropagations:
		return nil, attachmentID.notFound(a.ID)
	default:
		seen = &Attachment{}
	}
	return description{
		member: "transitGatewayAttachmentPropagations", all: slices.Values(seen.Propagations),
		filters: map[string]func(string) []string{filterRouteTableID: itself},
		show: func(table string) object {
			state := a.readPropagation(seen, table)
			return choose(state == "", nil, object{"transitGatewayRouteTableId": table, "state": state})
		},
	}.run(q)
}

func (q *request) getTablePropagations() (any, *apiError) {
	return q.describeTableLinks("transitGatewayRouteTablePropagations", q.readTablePropagation)
}

func (q *request) getTableAssociations() (any, *apiError) {
	return q.describeTableLinks("associations", func(a *attachment, table string) string { return choose(a.RouteTable == table, a.AssociationState, "") })
}

// describeTableLinks lists the attachments for which stateIn returns a state in the call's table.
func (q *request) describeTableLinks(member string, stateIn func(a *attachment, table string) string) (any, *apiError) {
	table := q.params["TransitGatewayRouteTableId"]
	g := gatewayWith(q.ec2.gateways, table)
	if g == nil {
		return nil, routeTableID.unknown(table)
	}
	return description{
		member: member, all: slices.Values(q.ec2.byGateway[g.ID]),
		filters: map[string]func(string) []string{filterAttachmentID: itself, "resource-id": listedIn(q.ec2.byVPC)},
		show: func(id string) object {
			a := q.ec2.reachable[id]
			if a == nil || a.GatewayID != g.ID || !q.settleAttachment(a) {
				return nil
			}
			state := stateIn(a, table)
			if state == "" {
				return nil
			}
			return object{"transitGatewayAttachmentId": id, "resourceId": a.VPCID, "resourceType": "vpc", "state": state}
		},
	}.run(q)
}

// readTablePropagation counts as a read of only those attachments that the table
// concerns, or listing one table would hurry all the others along.
func (q *request) readTablePropagation(a *attachment, table string) string {
	if table == a.gateway.propagationDefault() {
		a.joining.reads++
	}
	v, seen := a.viewOf(q.Region), &a.Attachment
	if a.propagationState(table) == "" && (v.lag.old == nil || v.lag.old.propagationState(table) == "") {
		return ""
	}
	if old, stale := v.lag.read(q.now); stale {
		seen = old
	}
	if seen == nil || v.hidden() {
		return ""
	}
	return a.readPropagation(seen, table)
}

// readPropagation returns the state in seen, and counts the read unless that is stale.
func (a *attachment) readPropagation(seen *Attachment, table string) string {
	if t := a.propagating[table]; t != nil && seen == &a.Attachment {
		t.reads++
	}
	return seen.propagationState(table)
}
