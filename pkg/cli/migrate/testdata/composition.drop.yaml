---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: site
spec:
  compositeTypeRef:
    apiVersion: example.org/v1
    kind: XSite
  mode: Pipeline
  pipeline:
  - functionRef:
      name: function-patch-and-transform
    input:
      apiVersion: pt.fn.crossplane.io/v1beta1
      kind: Resources
      patchSets:
      - name: common
        patches:
        - fromFieldPath: spec.region
          toFieldPath: spec.forProvider.region
        - fromFieldPath: spec.deletionPolicy
      resources:
      - base:
          apiVersion: acm.steady.crossplane.io/v1alpha1
          kind: Certificate
          metadata:
            namespace: platform
          spec:
            forProvider:
              tags:
                example.org/team: ""
            providerConfigRef:
              kind: ClusterProviderConfig
              name: production
            writeConnectionSecretToRef:
              name: site
        name: certificate-steady
        patches:
        - fromFieldPath: metadata.annotations[crossplane.io/external-name]
          toFieldPath: steadyMigration[certificate].new
          type: ToEnvironmentFieldPath
        - fromFieldPath: steadyMigration[certificate].new
          toFieldPath: metadata.annotations[crossplane.io/external-name]
          type: FromEnvironmentFieldPath
        - fromFieldPath: spec.region
          toFieldPath: spec.forProvider.region
        - fromFieldPath: spec.deletionPolicy
        - fromFieldPath: spec.domain
          toFieldPath: spec.forProvider.domainName
        - fromFieldPath: spec.team
          toFieldPath: spec.forProvider.tags[example.org/team]
        - fromFieldPath: status.atProvider.arn
          toFieldPath: status.arn
          type: ToCompositeFieldPath
        readinessChecks:
        - fieldPath: status.atProvider.arn
          type: NonEmpty
      - base:
          apiVersion: elbv2.aws.upbound.io/v1beta1
          kind: LBListener
          spec:
            forProvider:
              certificateArnSelector:
                matchControllerRef: true
        name: listener
        patches:
        - patchSetName: common
          type: PatchSet
    step: compose
  - functionRef:
      name: function-auto-ready
    step: ready
# in.yaml, document 1 (Composition site): step compose, resource certificate: spec.writeConnectionSecretToRef.namespace is dropped: the Secret goes to the resource's own namespace
# in.yaml, document 1 (Composition site): step compose, resource listener: spec.forProvider.certificateArnSelector refers to a Certificate of the old provider, and cannot refer to this provider's; it breaks unless the old object stays, as a twin that only observes
# in.yaml, document 1 (Composition site): a composite that still runs the original would have its resources deleted in AWS; first check that every twin has a new resource beside it that is Ready
