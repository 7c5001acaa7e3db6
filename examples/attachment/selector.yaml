# An attachment whose VPC, gateway and subnets are another provider's objects. The
# selector is live: edit it, or relabel the subnets, and the attachment follows.
apiVersion: ec2.steady.crossplane.io/v1alpha1
kind: TransitGatewayVPCAttachment
metadata:
  name: testing
spec:
  forProvider:
    region: us-west-1
    subnetIdSelector:
      matchLabels:
        tgwa: test1
    transitGatewayIdRef:
      name: test
    vpcIdRef:
      name: testing-vpc
