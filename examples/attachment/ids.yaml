# An attachment by plain IDs, with one subnet in each zone.
apiVersion: ec2.steady.crossplane.io/v1alpha1
kind: TransitGatewayVPCAttachment
metadata:
  name: inspection
spec:
  forProvider:
    region: us-west-1
    transitGatewayId: tgw-0123456789abcdef0
    vpcId: vpc-0aaaaaaaaaaaaaaa2
    subnetIds:
      - subnet-0bbbbbbbbbbbbbbb1
      - subnet-0bbbbbbbbbbbbbbb2
    applianceModeSupport: enable
    tags:
      Name: inspection
