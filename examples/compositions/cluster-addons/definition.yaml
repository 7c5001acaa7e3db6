apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: clusteraddons.platform.example.org
spec:
  scope: Namespaced
  group: platform.example.org
  names:
    kind: ClusterAddons
    plural: clusteraddons
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          description: An EKS cluster's standard add-ons.
          type: object
          properties:
            spec:
              type: object
              required: [region, clusterName]
              properties:
                region: {type: string}
                clusterName: {type: string}
                dnsReplicas: {type: integer, default: 2}
