# The VPC, its subnets and its route are provider-upjet-aws's. The attachment selects the
# subnets of its own composite, and follows when attachTier changes. The composite is Ready
# once the attachment is in the gateway's route tables and the VPC has its route.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: spoke-network
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: SpokeNetwork
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: region
            patches:
              - {fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
        resources:
          - name: attachment
            base:
              apiVersion: ec2.steady.crossplane.io/v1alpha1
              kind: TransitGatewayVPCAttachment
              spec:
                forProvider:
                  vpcIdSelector: {matchControllerRef: true}
                  subnetIdSelector: {matchControllerRef: true}
                  # Waits for both subnets, which are created one by one.
                  subnetCount: 2
            patches:
              - {type: PatchSet, patchSetName: region}
              - {fromFieldPath: spec.transitGatewayId, toFieldPath: spec.forProvider.transitGatewayId}
              - {fromFieldPath: spec.attachTier, toFieldPath: spec.forProvider.subnetIdSelector.matchLabels.tier}
              - {fromFieldPath: spec.gatewayOwnerConfig, toFieldPath: spec.forProvider.gatewayOwner.providerConfigRef.name}
              - {fromFieldPath: spec.routeTableId, toFieldPath: spec.forProvider.associationRouteTableId}
              - {fromFieldPath: spec.reachableFrom, toFieldPath: spec.forProvider.propagationRouteTableIds}
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.id
                toFieldPath: status.attachmentId
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.transitGatewayId
                toFieldPath: status.attachedGatewayId
          # All four subnets use the VPC's main route table. AWS refuses a route to a gateway
          # that the VPC is not attached to, so the required patch waits for the attachment.
          - name: route
            base:
              apiVersion: ec2.aws.m.upbound.io/v1beta1
              kind: Route
            patches:
              - {type: PatchSet, patchSetName: region}
              - {fromFieldPath: spec.destination, toFieldPath: spec.forProvider.destinationCidrBlock}
              - {fromFieldPath: status.vpcRouteTableId, toFieldPath: spec.forProvider.routeTableId, policy: {fromFieldPath: Required}}
              - {fromFieldPath: status.attachedGatewayId, toFieldPath: spec.forProvider.transitGatewayId, policy: {fromFieldPath: Required}}
          # Deletes the route before the attachment, so that the VPC never has a route that drops traffic.
          - name: route-uses-attachment
            base:
              apiVersion: protection.crossplane.io/v1beta1
              kind: Usage
              spec:
                replayDeletion: true
                of:
                  apiVersion: ec2.steady.crossplane.io/v1alpha1
                  kind: TransitGatewayVPCAttachment
                  resourceSelector: {matchControllerRef: true}
                by:
                  apiVersion: ec2.aws.m.upbound.io/v1beta1
                  kind: Route
                  resourceSelector: {matchControllerRef: true}
          - name: vpc
            base:
              apiVersion: ec2.aws.m.upbound.io/v1beta1
              kind: VPC
            patches:
              - {type: PatchSet, patchSetName: region}
              - fromFieldPath: spec.prefix
                toFieldPath: spec.forProvider.cidrBlock
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s.0.0/16"}}
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.mainRouteTableId
                toFieldPath: status.vpcRouteTableId
          - name: private-0
            base:
              apiVersion: ec2.aws.m.upbound.io/v1beta1
              kind: Subnet
              metadata:
                labels: {tier: private}
              spec:
                forProvider:
                  vpcIdSelector: {matchControllerRef: true}
            patches:
              - {type: PatchSet, patchSetName: region}
              - {fromFieldPath: "spec.zones[0]", toFieldPath: spec.forProvider.availabilityZone}
              - fromFieldPath: spec.prefix
                toFieldPath: spec.forProvider.cidrBlock
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s.0.0/20"}}
          - name: private-1
            base:
              apiVersion: ec2.aws.m.upbound.io/v1beta1
              kind: Subnet
              metadata:
                labels: {tier: private}
              spec:
                forProvider:
                  vpcIdSelector: {matchControllerRef: true}
            patches:
              - {type: PatchSet, patchSetName: region}
              - {fromFieldPath: "spec.zones[1]", toFieldPath: spec.forProvider.availabilityZone}
              - fromFieldPath: spec.prefix
                toFieldPath: spec.forProvider.cidrBlock
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s.16.0/20"}}
          - name: transit-0
            base:
              apiVersion: ec2.aws.m.upbound.io/v1beta1
              kind: Subnet
              metadata:
                labels: {tier: transit}
              spec:
                forProvider:
                  vpcIdSelector: {matchControllerRef: true}
            patches:
              - {type: PatchSet, patchSetName: region}
              - {fromFieldPath: "spec.zones[0]", toFieldPath: spec.forProvider.availabilityZone}
              - fromFieldPath: spec.prefix
                toFieldPath: spec.forProvider.cidrBlock
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s.255.0/28"}}
          - name: transit-1
            base:
              apiVersion: ec2.aws.m.upbound.io/v1beta1
              kind: Subnet
              metadata:
                labels: {tier: transit}
              spec:
                forProvider:
                  vpcIdSelector: {matchControllerRef: true}
            patches:
              - {type: PatchSet, patchSetName: region}
              - {fromFieldPath: "spec.zones[1]", toFieldPath: spec.forProvider.availabilityZone}
              - fromFieldPath: spec.prefix
                toFieldPath: spec.forProvider.cidrBlock
                transforms:
                  - {type: string, string: {type: Format, fmt: "%s.255.16/28"}}
