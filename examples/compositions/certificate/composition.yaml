# The record is provider-upjet-aws's. It is composed once AWS has named it.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: validated-certificate
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: ValidatedCertificate
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: certificate
            base:
              apiVersion: acm.steady.crossplane.io/v1alpha1
              kind: Certificate
            patches:
              - {fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
              - {fromFieldPath: spec.domainName, toFieldPath: spec.forProvider.domainName}
              - {fromFieldPath: spec.renewCertificate, toFieldPath: spec.forProvider.renewCertificate}
              - {fromFieldPath: spec.secretName, toFieldPath: spec.forProvider.exportTo.secretName}
              - fromFieldPath: spec.secretName
                toFieldPath: spec.forProvider.options.export
                transforms:
                  - type: match
                    match:
                      patterns:
                        - {type: regexp, regexp: ".+", result: ENABLED}
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.arn
                toFieldPath: status.arn
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.domainValidationOptions[0].resourceRecordName
                toFieldPath: status.recordName
              - type: ToCompositeFieldPath
                fromFieldPath: status.atProvider.domainValidationOptions[0].resourceRecordValue
                toFieldPath: status.recordValue
          - name: record
            base:
              apiVersion: route53.aws.m.upbound.io/v1beta1
              kind: Record
              spec:
                forProvider:
                  type: CNAME
                  ttl: 300
                  # Every certificate for this name in the account needs the same record.
                  allowOverwrite: true
                managementPolicies: [Observe, Create, Update, LateInitialize]
            patches:
              - {fromFieldPath: spec.zoneId, toFieldPath: spec.forProvider.zoneId}
              - fromFieldPath: status.recordName
                toFieldPath: spec.forProvider.name
                policy: {fromFieldPath: Required}
              - fromFieldPath: status.recordValue
                toFieldPath: spec.forProvider.records[0]
                policy: {fromFieldPath: Required}
