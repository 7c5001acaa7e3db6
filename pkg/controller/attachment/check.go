package attachment

import (
	"context"
	"slices"

	"github.com/provider-aws-steady/provider-aws-steady/apis/v1alpha1"
	"github.com/provider-aws-steady/provider-aws-steady/pkg/lifecycle/outcome"
)

// checkCreate returns the hold that a new attachment would run into, on its gateway or its route tables.
func (e *external) checkCreate(ctx context.Context, want *desired) error {
	id := want.gateway.Value()
	g, err := describeGateway(ctx, e.AWS.EC2, id)
	switch {
	case err != nil:
		return err
	case g == gateway{}:
		return outcome.Holdf(v1alpha1.ReasonWaitingForDependency, "it would wait for %s, which this account does not see in %s; correct %s, or have the gateway shared", id, e.AWS.Region, want.gateway.Field)
	case e.SecondHold != nil:
		return e.SecondHold
	case want.GatewayOwner == nil && !namesTables(want.parameters):
		return nil
	}

	have := &observed{observation: &observation{TransitGatewayID: id, TransitGateway: &g}, routes: &routes{caller: e.SecondAWS.Account.ID(ctx)}}
	tables, err := e.describeRouteTables(ctx, slices.Concat(want.association.Values, want.propagation.Values))
	if holds := checkTables(want, have, tables); err == nil && len(holds) > 0 {
		return &holds[0]
	}
	return err
}
