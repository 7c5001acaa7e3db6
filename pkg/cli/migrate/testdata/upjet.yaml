apiVersion: acm.aws.upbound.io/v1beta1
kind: Certificate
metadata:
  name: poc
  uid: 6f1c1f0e-0000-4000-8000-000000000000
  resourceVersion: "42"
  finalizers: [finalizer.managedresource.crossplane.io]
  labels: {app: shop}
  annotations:
    crossplane.io/external-name: arn:aws:acm:eu-central-1:111122223333:certificate/00000000-0000-0000-0000-000000000000
    crossplane.io/external-create-succeeded: "2026-01-01T00:00:00Z"
spec:
  deletionPolicy: Delete
  providerConfigRef: {name: production}
  forProvider:
    region: eu-central-1
    domainName: poc.example.org
    subjectAlternativeNames: [poc.example.org]
    certificateAuthorityArn: arn:aws:acm-pca:eu-central-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
    keyAlgorithm: RSA_2048
    validationMethod: NONE
    earlyRenewalDuration: P60D
    options: [{certificateTransparencyLoggingPreference: ENABLED}]
    tags: {team: a}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: eks.aws.upbound.io/v1beta1
kind: Addon
metadata:
  name: vpc-cni
  uid: 6f1c1f0e-0000-4000-8000-000000000000
  resourceVersion: "42"
  finalizers: [finalizer.managedresource.crossplane.io]
  labels: {app: shop}
  annotations:
    crossplane.io/external-name: dev:vpc-cni
    crossplane.io/external-create-succeeded: "2026-01-01T00:00:00Z"
spec:
  deletionPolicy: Delete
  providerConfigRef: {name: production}
  initProvider:
    addonName: vpc-cni
    addonVersion: v1.18.6-eksbuild.1
  forProvider:
    region: us-east-1
    clusterName: dev
    resolveConflictsOnUpdate: PRESERVE
    serviceAccountRoleArn: ""
    configurationValues: |
      env:
        ENABLE_POD_ENI: "true"
        POD_SECURITY_GROUP_ENFORCING_MODE: standard
    tags: {team: a}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: ec2.aws.upbound.io/v1beta1
kind: TransitGatewayVPCAttachment
metadata:
  name: inspection
  uid: 6f1c1f0e-0000-4000-8000-000000000000
  resourceVersion: "42"
  finalizers: [finalizer.managedresource.crossplane.io]
  labels: {app: shop}
  annotations:
    crossplane.io/external-name: tgw-attach-00000000000000000
    crossplane.io/external-create-succeeded: "2026-01-01T00:00:00Z"
spec:
  deletionPolicy: Delete
  providerConfigRef: {name: production}
  forProvider:
    region: us-west-1
    transitGatewayId: tgw-0123456789abcdef0
    vpcId: vpc-0aaaaaaaaaaaaaaa2
    subnetIds: [subnet-0bbbbbbbbbbbbbbb1, subnet-0bbbbbbbbbbbbbbb2]
    vpcIdSelector: {matchControllerRef: true}
    applianceModeSupport: enable
    dnsSupport: enable
    transitGatewayDefaultRouteTableAssociation: true
    transitGatewayDefaultRouteTablePropagation: true
    tags: {team: a}
status:
  conditions: [{type: Ready, status: "True"}]
