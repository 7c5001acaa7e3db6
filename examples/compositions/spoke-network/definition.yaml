apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: spokenetworks.platform.example.org
spec:
  scope: Namespaced
  group: platform.example.org
  names:
    kind: SpokeNetwork
    plural: spokenetworks
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          description: A VPC in two zones, attached to a transit gateway.
          type: object
          properties:
            spec:
              type: object
              required: [region, zones, prefix, transitGatewayId]
              properties:
                region: {type: string}
                zones: {type: array, items: {type: string}, minItems: 2, maxItems: 2}
                prefix: {type: string, description: The first two octets of the VPC's /16.}
                transitGatewayId: {type: string}
                destination: {type: string, default: 10.0.0.0/8, description: The addresses that the VPC reaches through the gateway.}
                attachTier: {type: string, enum: [private, transit], default: transit}
                gatewayOwnerConfig: {type: string, description: The ClusterProviderConfig of the account that owns a shared gateway.}
                routeTableId: {type: string, description: The gateway's route table that routes the VPC's traffic.}
                reachableFrom: {type: array, items: {type: string}, description: The route tables that learn the VPC's routes.}
            status:
              type: object
              properties:
                attachmentId: {type: string}
                attachedGatewayId: {type: string}
                vpcRouteTableId: {type: string}
