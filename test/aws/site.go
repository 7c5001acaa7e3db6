package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
)

// maxDomainName is ACM's limit on a certificate's first name.
const maxDomainName = 64

// A site is what the user's IDs turn out to be.
type site struct {
	zoneName string
	// kubernetes is the cluster's version, and offer what EKS has of plainAddon for it.
	kubernetes string
	offer      offer
	// subnets has those of each zone, the zone with the most first.
	subnets     [][]string
	own, shared gatewayFacts
	// taken says, for each slot that was in use before the run, by what.
	taken map[slot]string
}

type gatewayFacts struct {
	defaultAssociation, autoAccept bool
	// table is a route table of the gateway, if it has one.
	table string
}

// survey only reads.
func (s *suite) survey(ctx context.Context) error {
	if err := errors.Join(s.surveyZone(ctx), s.surveyCluster(ctx), s.surveyNetwork(ctx)); err != nil {
		return err
	}
	s.taken = map[slot]string{}
	for _, place := range s.slots() {
		var err error
		if s.taken[place], err = s.vacate(ctx, place); err != nil {
			return err
		}
	}
	return nil
}

func (s *suite) surveyZone(ctx context.Context) error {
	if s.zone == "" {
		return nil
	}
	out, err := s.route53.GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &s.zone})
	if err != nil {
		return fmt.Errorf("AWS_TEST_ZONE: %w", err)
	}
	if c := out.HostedZone.Config; c != nil && c.PrivateZone {
		return errors.New("AWS_TEST_ZONE is a private zone, in which ACM cannot validate")
	}
	s.zoneName = strings.TrimSuffix(aws.ToString(out.HostedZone.Name), ".")
	if over := len(s.publicName("xx")) - maxDomainName; over > 0 {
		return fmt.Errorf("the name of AWS_TEST_ZONE is %d characters too long to have the run's names below it", over)
	}
	return nil
}

func (s *suite) surveyNetwork(ctx context.Context) (err error) {
	if s.vpc == "" {
		return nil
	}
	out, err := s.ec2.subnets(ctx, &ec2.DescribeSubnetsInput{Filters: filter("vpc-id", s.vpc)})
	if err != nil {
		return fmt.Errorf("AWS_TEST_VPC: %w", err)
	}
	byZone := map[string][]string{}
	for _, subnet := range out.Subnets {
		zone := aws.ToString(subnet.AvailabilityZoneId)
		byZone[zone] = append(byZone[zone], aws.ToString(subnet.SubnetId))
	}
	if len(byZone) == 0 {
		return errors.New("AWS_TEST_VPC names no VPC with a subnet in this region")
	}
	s.subnets = slices.SortedFunc(maps.Values(byZone), func(a, b []string) int { return cmp.Or(len(b)-len(a), slices.Compare(a, b)) })

	if s.gateway != "" {
		if s.own, err = surveyGateway(ctx, s.ec2, s.gateway, func(owner string) bool { return owner == s.account }); err != nil {
			return fmt.Errorf("AWS_TEST_GATEWAY: %w", err)
		}
	}
	if s.sharedGateway != "" && s.ownerRole != "" {
		byRole := func(owner string) bool {
			return owner != s.account && strings.Contains(s.ownerRole, "::"+owner+":role/")
		}
		if s.shared, err = surveyGateway(ctx, s.owner, s.sharedGateway, byRole); err != nil {
			return fmt.Errorf("AWS_TEST_SHARED_GATEWAY, with AWS_TEST_OWNER_ROLE: %w", err)
		}
	}
	return nil
}

func surveyGateway(ctx context.Context, as ec2Calls, id string, rightOwner func(string) bool) (gatewayFacts, error) {
	out, err := as.gateways(ctx, &ec2.DescribeTransitGatewaysInput{TransitGatewayIds: []string{id}})
	if err != nil {
		return gatewayFacts{}, err
	}
	if len(out.TransitGateways) != 1 || !rightOwner(aws.ToString(out.TransitGateways[0].OwnerId)) {
		return gatewayFacts{}, errors.New("the gateway is not of the account that this setting is for")
	}
	options := out.TransitGateways[0].Options
	facts := gatewayFacts{
		defaultAssociation: options.DefaultRouteTableAssociation == ec2types.DefaultRouteTableAssociationValueEnable,
		autoAccept:         options.AutoAcceptSharedAttachments == ec2types.AutoAcceptSharedAttachmentsValueEnable,
	}
	tables, err := as.tables(ctx, &ec2.DescribeTransitGatewayRouteTablesInput{Filters: filter("transit-gateway-id", id)})
	if err != nil {
		return gatewayFacts{}, err
	}
	for _, table := range tables.TransitGatewayRouteTables {
		// One that is not a default gives the provider something to do.
		isDefault := aws.ToBool(table.DefaultAssociationRouteTable) || aws.ToBool(table.DefaultPropagationRouteTable)
		if table.State == ec2types.TransitGatewayRouteTableStateAvailable && !isDefault {
			facts.table = aws.ToString(table.TransitGatewayRouteTableId)
		}
	}
	return facts, nil
}

// A need returns what is missing for a check, or "".
type need func(*suite) string

func needs(what string, met func(*suite) bool) need {
	return func(s *suite) string {
		if met(s) {
			return ""
		}
		return "needs " + what
	}
}

var (
	aZone             = needs("AWS_TEST_ZONE", func(s *suite) bool { return s.zone != "" })
	aCA               = needs("AWS_TEST_CA", func(s *suite) bool { return s.ca != "" })
	aMovedCertificate = needs("AWS_TEST_MOVED_CERTIFICATE", func(s *suite) bool { return s.moved != "" })
	aCluster          = needs("AWS_TEST_CLUSTER", func(s *suite) bool { return s.cluster != "" })
	aRole             = needs("AWS_TEST_ADDON_ROLE", func(s *suite) bool { return s.addonRole != "" })
	aGateway          = needs("AWS_TEST_VPC and AWS_TEST_GATEWAY", func(s *suite) bool { return s.vpc != "" && s.gateway != "" })
	aShare            = needs("AWS_TEST_VPC, AWS_TEST_SHARED_GATEWAY and AWS_TEST_OWNER_ROLE", func(s *suite) bool {
		return s.vpc != "" && s.sharedGateway != "" && s.ownerRole != ""
	})

	anOlderVersion      = needs("a version of "+plainAddon+" just below the default", func(s *suite) bool { return s.offer.older() != "" })
	twoSubnetsInOneZone = needs("two subnets in one zone", func(s *suite) bool { return len(s.subnets[0]) > 1 })
	twoZones            = needs("subnets in two zones", func(s *suite) bool { return len(s.subnets) > 1 })
	aTable              = needs("a route table on the gateway that is not a default", func(s *suite) bool { return s.own.table != "" })
	aSharedTable        = needs("a route table on the shared gateway that is not a default", func(s *suite) bool { return s.shared.table != "" })
	aDefaultAssociation = needs("default association on the gateway", func(s *suite) bool { return s.own.defaultAssociation })
	noAutoAccept        = needs("a shared gateway that does not accept by itself", func(s *suite) bool { return !s.shared.autoAccept })
)
