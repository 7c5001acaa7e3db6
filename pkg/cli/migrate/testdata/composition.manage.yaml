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
      resources:
      - base:
          apiVersion: acm.steady.crossplane.io/v1alpha1
          kind: Certificate
        name: certificate-steady
        patches:
        - fromFieldPath: status.atProvider.id
          toFieldPath: steadyMigration[certificate].new
          type: ToEnvironmentFieldPath
        - fromFieldPath: steadyMigration[certificate].new
          policy:
            fromFieldPath: Required
          toFieldPath: metadata.annotations[crossplane.io/external-name]
          type: FromEnvironmentFieldPath
    step: compose-steady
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
          apiVersion: acm.aws.crossplane.io/v1beta1
          kind: Certificate
          spec:
            deletionPolicy: Orphan
            forProvider:
              tags:
              - key: example.org/team
            managementPolicies:
            - Observe
            providerConfigRef:
              name: production
            writeConnectionSecretToRef:
              name: site
              namespace: crossplane-system
        name: certificate
        patches:
        - fromFieldPath: spec.region
          toFieldPath: spec.forProvider.region
        - fromFieldPath: spec.domain
          toFieldPath: spec.forProvider.domainName
        - fromFieldPath: spec.team
          toFieldPath: spec.forProvider.tags[0].value
        - fromFieldPath: status.atProvider.certificateARN
          toFieldPath: status.arn
          type: ToCompositeFieldPath
        - fromFieldPath: metadata.annotations[crossplane.io/external-name]
          toFieldPath: steadyMigration[certificate].old
          type: ToEnvironmentFieldPath
        - fromFieldPath: steadyMigration[certificate].old
          toFieldPath: metadata.annotations[crossplane.io/external-name]
          type: FromEnvironmentFieldPath
        - fromFieldPath: steadyMigration[certificate].new
          policy:
            fromFieldPath: Required
          toFieldPath: metadata.annotations[crossplane.io/external-name]
          type: FromEnvironmentFieldPath
        readinessChecks:
        - fieldPath: status.atProvider.certificateARN
          type: NonEmpty
      - base:
          apiVersion: acm.steady.crossplane.io/v1alpha1
          kind: Certificate
          spec:
            deletionPolicy: Orphan
            forProvider:
              tags:
                example.org/team: ""
            managementPolicies:
            - Observe
            - Create
            - Update
            - LateInitialize
            providerConfigRef:
              kind: ClusterProviderConfig
              name: production
        name: certificate-steady
        patches:
        - fromFieldPath: spec.region
          toFieldPath: spec.forProvider.region
        - fromFieldPath: spec.domain
          toFieldPath: spec.forProvider.domainName
        - fromFieldPath: spec.team
          toFieldPath: spec.forProvider.tags[example.org/team]
        - fromFieldPath: spec.claimRef.namespace
          policy:
            fromFieldPath: Required
          toFieldPath: metadata.namespace
          type: FromCompositeFieldPath
        - fromFieldPath: steadyMigration[certificate].old
          toFieldPath: metadata.annotations[crossplane.io/external-name]
          type: FromEnvironmentFieldPath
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
# in.yaml, document 1 (Composition site): step compose, resource certificate: it goes into the namespace of the claim, and is not composed without one; for one namespace, give --namespace
# in.yaml, document 1 (Composition site): step compose, resource certificate: the twin only observes if provider-aws runs with --enable-management-policies
# in.yaml, document 1 (Composition site): step compose, resource listener: spec.forProvider.certificateArnSelector refers to a Certificate of the old provider, and cannot refer to this provider's; it breaks unless the old object stays, as a twin that only observes
# in.yaml, document 1 (Composition site): until --drop-twins, neither the old nor the new resources may delete, so a composite that is deleted meanwhile leaves its resources in AWS
