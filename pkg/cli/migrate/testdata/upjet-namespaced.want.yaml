---
apiVersion: acm.steady.crossplane.io/v1alpha1
kind: Certificate
metadata:
  annotations:
    crossplane.io/external-name: arn:aws:acm:eu-central-1:111122223333:certificate/00000000-0000-0000-0000-000000000000
  labels:
    app: shop
  name: poc
  namespace: shop
spec:
  forProvider:
    certificateAuthorityArn: arn:aws:acm-pca:eu-central-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
    domainName: poc.example.org
    keyAlgorithm: RSA_2048
    options:
      certificateTransparencyLoggingPreference: ENABLED
    region: eu-central-1
    renewal:
      renewBefore: 1440h0m0s
    subjectAlternativeNames:
    - poc.example.org
    tags:
      team: a
  managementPolicies:
  - Observe
  providerConfigRef:
    kind: ProviderConfig
    name: production
---
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  annotations:
    crossplane.io/external-name: dev:vpc-cni
  labels:
    app: shop
  name: vpc-cni
  namespace: shop
spec:
  forProvider:
    addonName: vpc-cni
    clusterName: dev
    configurationValues: |
      env:
        ENABLE_POD_ENI: "true"
        POD_SECURITY_GROUP_ENFORCING_MODE: standard
    region: us-east-1
    resolveConflictsOnUpdate: PRESERVE
    tags:
      team: a
  managementPolicies:
  - Observe
  providerConfigRef:
    kind: ProviderConfig
    name: production
---
apiVersion: ec2.steady.crossplane.io/v1alpha1
kind: TransitGatewayVPCAttachment
metadata:
  annotations:
    crossplane.io/external-name: tgw-attach-00000000000000000
  labels:
    app: shop
  name: inspection
  namespace: shop
spec:
  forProvider:
    applianceModeSupport: enable
    dnsSupport: enable
    region: us-west-1
    subnetIds:
    - subnet-0bbbbbbbbbbbbbbb1
    - subnet-0bbbbbbbbbbbbbbb2
    tags:
      team: a
    transitGatewayId: tgw-0123456789abcdef0
    vpcId: vpc-0aaaaaaaaaaaaaaa2
  managementPolicies:
  - Observe
  providerConfigRef:
    kind: ProviderConfig
    name: production
# in.yaml, document 2 (Addon vpc-cni): spec.initProvider.addonVersion is dropped: a field that is unset is not managed
# in.yaml, document 3 (TransitGatewayVPCAttachment inspection): spec.forProvider.transitGatewayDefaultRouteTableAssociation: true is dropped, as the old provider may have filled it in; AWS stays as it is, so put it back only if you mean it
# in.yaml, document 3 (TransitGatewayVPCAttachment inspection): spec.forProvider.transitGatewayDefaultRouteTablePropagation: true is dropped, as the old provider may have filled it in; AWS stays as it is, so put it back only if you mean it
# in.yaml, document 3 (TransitGatewayVPCAttachment inspection): spec.forProvider.vpcIdSelector is dropped, and what it resolved to is kept: matchControllerRef matches nothing outside a Composition
