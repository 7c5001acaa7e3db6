package awssim

import (
	"slices"
	"time"
)

// routes wraps an operation on an attachment and a route table of its gateway.
// Only the gateway's owner can see the route tables.
func routes(run func(q *request, a *attachment, table string) (any, *apiError)) func(*request) (any, *apiError) {
	return writesAttachment(func(q *request, a *attachment) (any, *apiError) {
		g, table := a.gateway, q.params["TransitGatewayRouteTableId"]
		if table != g.DefaultRouteTable && !slices.Contains(g.RouteTables, table) {
			return nil, routeTableID.unknown(table)
		}
		if g.Owner != q.account {
			return nil, routeTableID.notFound(table)
		}
		if a.State != stateAvailable {
			return nil, incorrectState(a.ID)
		}
		return run(q, a, table)
	})
}

func (a *attachment) routeAnswer(member, table, state string) object {
	return object{member: object{
		"transitGatewayAttachmentId": a.ID, "transitGatewayRouteTableId": table,
		"resourceId": a.VPCID, "resourceType": "vpc", "state": state,
	}}
}

func (q *request) associate(a *attachment, table string) (any, *apiError) {
	if a.RouteTable != "" {
		return nil, badRequest("Resource.AlreadyAssociated", "Transit Gateway Attachment %s is already associated to a route table.", a.ID)
	}
	a.RouteTable, a.AssociationState = table, "associating"
	a.routing.begin(RouteTableAssociation, q.now, func(time.Time) { a.AssociationState = stateAssociated })
	return a.routeAnswer("association", table, a.AssociationState), nil
}

func (q *request) disassociate(a *attachment, table string) (any, *apiError) {
	if a.RouteTable != table {
		return nil, badRequest("InvalidAssociation.NotFound", "Transit Gateway Attachment %s is not associated with %s.", a.ID, table)
	}
	if a.AssociationState != stateAssociated {
		return nil, incorrectState(a.ID)
	}
	a.AssociationState = "disassociating"
	a.routing.begin(RouteTableAssociation, q.now, func(time.Time) { a.RouteTable, a.AssociationState = "", "" })
	return a.routeAnswer("association", table, a.AssociationState), nil
}

func (*request) enablePropagation(a *attachment, table string) (any, *apiError) {
	if slices.Contains(a.Propagations, table) {
		return nil, badRequest("TransitGatewayRouteTablePropagation.Duplicate", "Propagation of %s to %s already exists.", a.ID, table)
	}
	a.Propagations = append(a.Propagations, table)
	return a.routeAnswer("propagation", table, "enabled"), nil
}

func (*request) disablePropagation(a *attachment, table string) (any, *apiError) {
	if !slices.Contains(a.Propagations, table) {
		return nil, badRequest("TransitGatewayRouteTablePropagation.NotFound", "Propagation of %s to %s does not exist.", a.ID, table)
	}
	a.Propagations = without(a.Propagations, table)
	return a.routeAnswer("propagation", table, "disabled"), nil
}

func (q *request) getPropagations() (any, *apiError) {
	a, err := q.liveAttachment(q.params["TransitGatewayAttachmentId"])
	if err != nil {
		return nil, err
	}
	tables := a.Propagations
	if old, stale := a.lag.read(q.now); stale && old != nil {
		tables = old.Propagations
	}
	if a.gateway.Owner != q.account {
		tables = nil
	}
	return description{
		member: "transitGatewayAttachmentPropagations", all: slices.Values(tables),
		show: func(table string) object { return object{"transitGatewayRouteTableId": table, "state": "enabled"} },
	}.run(q)
}
