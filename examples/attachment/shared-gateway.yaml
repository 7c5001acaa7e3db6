# A spoke on another account's gateway. The provider accepts it there, and puts it
# into the gateway's route tables, and it is then Ready. For traffic to flow, the VPC's
# own route tables also need routes to the gateway: see compositions/spoke-network.
apiVersion: ec2.steady.crossplane.io/v1alpha1
kind: TransitGatewayVPCAttachment
metadata:
  name: spoke
spec:
  forProvider:
    region: us-west-1
    transitGatewayId: tgw-0ccccccccccccccc1
    vpcId: vpc-0aaaaaaaaaaaaaaa1
    subnetIds: [subnet-0aaaaaaaaaaaaaaa1, subnet-0aaaaaaaaaaaaaaa2]
    gatewayOwner:
      providerConfigRef: {kind: ClusterProviderConfig, name: network}
      tags: {Name: spoke}
    associationRouteTableId: tgw-rtb-0ccccccccccccccc1
    propagationRouteTableIds: [tgw-rtb-0ccccccccccccccc1]
