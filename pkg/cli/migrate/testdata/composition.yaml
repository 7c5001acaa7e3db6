apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: site
  resourceVersion: "42"
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XSite}
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef: {name: function-patch-and-transform}
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: common
            patches:
              - {fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
              - {fromFieldPath: spec.deletionPolicy}
        resources:
          - name: certificate
            base:
              apiVersion: acm.aws.crossplane.io/v1beta1
              kind: Certificate
              spec:
                providerConfigRef: {name: production}
                writeConnectionSecretToRef: {namespace: crossplane-system, name: site}
                forProvider:
                  tags: [{key: example.org/team}]
            patches:
              - {type: PatchSet, patchSetName: common}
              - {fromFieldPath: spec.domain, toFieldPath: spec.forProvider.domainName}
              - {fromFieldPath: spec.team, toFieldPath: "spec.forProvider.tags[0].value"}
              - {type: ToCompositeFieldPath, fromFieldPath: status.atProvider.certificateARN, toFieldPath: status.arn}
            readinessChecks:
              - {type: NonEmpty, fieldPath: status.atProvider.certificateARN}
          - name: listener
            base:
              apiVersion: elbv2.aws.upbound.io/v1beta1
              kind: LBListener
              spec:
                forProvider:
                  certificateArnSelector: {matchControllerRef: true}
            patches:
              - {type: PatchSet, patchSetName: common}
    - step: ready
      functionRef: {name: function-auto-ready}
