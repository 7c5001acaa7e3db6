AWS:
  Account: "111122223333"
  Addons:
  - ARN: arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/4e52d79d-e43a-4445-8589-5f243421ef37
    Cluster: failed
    Configuration: |-
      env:
        ENABLE_POD_ENI: "true"
    CreatedAt: "2026-12-25T11:34:05Z"
    Issues:
    - Code: ConfigurationConflict
      Message: Conflicts found when trying to apply. Will not continue due to resolve
        conflicts mode.
      ResourceIDs: null
    ModifiedAt: "2026-12-25T11:34:20Z"
    Name: vpc-cni
    Namespace: kube-system
    PodIdentities: null
    RoleARN: ""
    Status: UPDATE_FAILED
    Tags:
      name: failed
      steady.crossplane.io/uid: 048a4ddf-3964-4e07-a980-c255d915e00e
    Updates:
    - CreatedAt: "2026-12-25T11:34:20Z"
      Errors:
      - Code: ConfigurationConflict
        Message: Conflicts found when trying to apply. Will not continue due to resolve
          conflicts mode.
        ResourceIDs: null
      ID: 709575a0-e1c3-47ad-8ccc-4420fbf0dce2
      Params:
        addonName: vpc-cni
        addonVersion: v1.19.0-eksbuild.1
        clientRequestToken: 3de300b5-2f5b-4d61-9bbf-e543a821ef23
        clusterName: failed
        configurationValues: 'env: {}'
        resolveConflicts: NONE
      Status: Failed
    Version: v1.19.0-eksbuild.1
  Attachments:
  - AssociationState: associated
    CreatedAt: "2026-12-25T11:34:05Z"
    GatewayID: tgw-0abe5c57d0cd32424
    ID: tgw-attach-01c7aff6dc355afe1
    Options:
      ApplianceMode: disable
      DNS: enable
      IPv6: disable
      SecurityGroupReferencing: enable
    Propagations:
    - tgw-rtb-081179adf161a323b
    RouteTable: tgw-rtb-081179adf161a323b
    State: available
    SubnetIDs:
    - subnet-0e1ca97150962d757
    - subnet-0fafbf316b4562845
    Tags:
      name: held
      steady.crossplane.io/uid: 8e42e13a-78d0-4409-a920-2482416dd40d
    VPCID: vpc-0b03617af5eb1fcc8
  Certificates:
  - ARN: arn:aws:acm:us-east-1:111122223333:certificate/e4a2c200-e176-45ec-8c65-113233a1a773
    CertificateAuthorityARN: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
    CertificatePEM: ""
    CertificateUsage: ""
    ChainPEM: ""
    CreatedAt: "2026-12-25T11:34:05Z"
    DomainName: renewed.example.org
    Exportable: true
    Exported: true
    ExportedSerial: 0a:9d:7d:e0:80:26:3d:41:99:05:f3:e8:99:f0:c5:9c
    FailureReason: ""
    InUseBy: null
    IssuedAt: "2026-12-25T11:34:20Z"
    KeyAlgorithm: RSA_2048
    KeyPairOrigin: AWS_MANAGED
    ManagedBy: ""
    Migration:
      RequestedAt: "0001-01-01T00:00:00Z"
      Status: ""
      UpdatedAt: "0001-01-01T00:00:00Z"
    Names:
    - renewed.example.org
    NotAfter: "2028-01-24T11:34:20Z"
    NotBefore: "2026-12-25T10:34:20Z"
    RecordsRemoved: false
    RenewCalls: 1
    Renewal:
      Reason: ""
      Status: SUCCESS
      UpdatedAt: "2026-12-25T11:34:20Z"
    Renewals: 1
    RevokedAt: "0001-01-01T00:00:00Z"
    RootHierarchyType: ""
    Serial: 0a:9d:7d:e0:80:26:3d:41:99:05:f3:e8:99:f0:c5:9c
    Status: ISSUED
    Tags:
      name: renewed
      steady.crossplane.io/uid: 4f89946c-b02e-463e-a2aa-d9aa7d8ea586
    Type: PRIVATE
    ValidationDomains: {}
    ValidationMethod: ""
  Clusters:
  - ARN: arn:aws:eks:us-east-1:111122223333:cluster/failed
    Name: failed
    PodIdentities: null
    Status: ACTIVE
    Version: "1.31"
  Gateways:
  - AutoAccept: false
    DefaultRouteTable: tgw-rtb-081179adf161a323b
    HideDefaultRouteTable: false
    ID: tgw-0abe5c57d0cd32424
    NoDefaultAssociation: false
    NoDefaultPropagation: false
    Owner: "111122223333"
    RouteTables: null
    SharedWith: null
    State: available
    Tags: {}
  Region: us-east-1
  Subnets:
  - Full: false
    ID: subnet-063b893ca5641eebc
    IPv6: false
    Tags:
      set: green
    VPCID: vpc-0b03617af5eb1fcc8
    Zone: us-east-1a
    ZoneID: use1-az1
  - Full: false
    ID: subnet-0e1ca97150962d757
    IPv6: false
    Tags: {}
    VPCID: vpc-0b03617af5eb1fcc8
    Zone: us-east-1b
    ZoneID: use1-az2
  - Full: false
    ID: subnet-0ed22dde8b7518778
    IPv6: false
    Tags:
      set: green
    VPCID: vpc-0b03617af5eb1fcc8
    Zone: us-east-1b
    ZoneID: use1-az2
  - Full: false
    ID: subnet-0fafbf316b4562845
    IPv6: false
    Tags:
      set: blue
    VPCID: vpc-0b03617af5eb1fcc8
    Zone: us-east-1a
    ZoneID: use1-az1
  VPCs:
  - ID: vpc-0b03617af5eb1fcc8
Objects:
- apiVersion: acm.steady.crossplane.io/v1alpha1
  kind: Certificate
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-25T11:34:05Z"
      crossplane.io/external-create-succeeded: "2026-12-25T11:34:05Z"
      crossplane.io/external-name: arn:aws:acm:us-east-1:111122223333:certificate/e4a2c200-e176-45ec-8c65-113233a1a773
      steady.crossplane.io/memory: '{"v":1,"uid":"4f89946c-b02e-463e-a2aa-d9aa7d8ea586","name":"arn:aws:acm:us-east-1:111122223333:certificate/e4a2c200-e176-45ec-8c65-113233a1a773","createdAt":"2026-12-25T11:34:05Z","tags":["name"],"kind":{"renewal":{"begun":true,"flag":true,"trigger":3,"last":{"at":"2026-12-25T11:34:20Z","for":{"flag":true,"trigger":3},"serial":"0a:f9:d2:02:84:e0:3a:3c:12:d6:73:4d:2a:7b:f6:de","summary":"501de836b88be0a82b9af264bee8fa76","calls":1,"accepted":true}}}}'
    creationTimestamp: "2026-12-25T11:34:05Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    name: renewed
    namespace: w11
    resourceVersion: "679"
    uid: 4f89946c-b02e-463e-a2aa-d9aa7d8ea586
  spec:
    forProvider:
      certificateAuthorityArn: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
      domainName: renewed.example.org
      region: us-east-1
      renewCertificate: true
      renewal:
        minInterval: 0s
        trigger: 3
      tags:
        name: renewed
    managementPolicies:
    - '*'
    providerConfigRef:
      kind: ClusterProviderConfig
      name: w11
  status:
    atProvider:
      arn: arn:aws:acm:us-east-1:111122223333:certificate/e4a2c200-e176-45ec-8c65-113233a1a773
      certificateAuthorityArn: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
      domainName: renewed.example.org
      id: arn:aws:acm:us-east-1:111122223333:certificate/e4a2c200-e176-45ec-8c65-113233a1a773
      keyAlgorithm: RSA_2048
      notAfter: "2028-01-24T11:34:20Z"
      notBefore: "2026-12-25T10:34:20Z"
      options:
        export: ENABLED
      readyForRenewal: false
      renewalEligibility: ELIGIBLE
      renewalSummary:
      - renewalStatus: SUCCESS
        updatedAt: "2026-12-25T11:34:20Z"
      serial: 0a:9d:7d:e0:80:26:3d:41:99:05:f3:e8:99:f0:c5:9c
      status: ISSUED
      subjectAlternativeNames:
      - renewed.example.org
      tags:
        name: renewed
        steady.crossplane.io/uid: 4f89946c-b02e-463e-a2aa-d9aa7d8ea586
      type: PRIVATE
    conditions:
    - lastTransitionTime: "2026-12-25T11:34:05Z"
      observedGeneration: 2
      reason: Resolved
      status: "True"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-25T11:34:20Z"
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T11:34:20Z"
      message: the serial is no longer 0a:f9:d2:02:84:e0:3a:3c:12:d6:73:4d:2a:7b:f6:de
      observedGeneration: 2
      reason: Renewed
      status: "True"
      type: Renewed
    - lastTransitionTime: "2026-12-25T11:34:20Z"
      observedGeneration: 2
      reason: Eligible
      status: "True"
      type: AutoRenewable
    - lastTransitionTime: "2026-12-25T11:34:05Z"
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    observedGeneration: 2
    renewal:
      handledRenewCertificate: true
      handledTrigger: 3
      lastRequestedAt: "2026-12-25T11:34:20Z"
      lastRequestedSerial: 0a:f9:d2:02:84:e0:3a:3c:12:d6:73:4d:2a:7b:f6:de
    writes:
    - attempts: 1
      circumstances: 04884f16832434c1eaeb80c449c733a2
      operation: RequestCertificate
      request: fbef898021fd9b633f27909c9a78af4d
      result: Applied
      time: "2026-12-25T11:34:05Z"
    - attempts: 1
      circumstances: fc2c8baf002d1ad505b926f9058af6a9
      operation: RenewCertificate
      request: ad31b909bea7718e4f7b93eec9e12ee4
      result: Applied
      time: "2026-12-25T11:34:20Z"
- apiVersion: eks.steady.crossplane.io/v1alpha1
  kind: Addon
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-25T11:34:05Z"
      crossplane.io/external-create-succeeded: "2026-12-25T11:34:05Z"
      crossplane.io/external-name: failed:vpc-cni
      steady.crossplane.io/memory: '{"v":1,"uid":"048a4ddf-3964-4e07-a980-c255d915e00e","name":"failed:vpc-cni","createdAt":"2026-12-25T11:34:05Z","tags":["name"],"kind":{"arn":"arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/4e52d79d-e43a-4445-8589-5f243421ef37","attempt":{"request":"19bd7efc8a124d3ed807e52c41f933f6","version":"v1.19.0-eksbuild.1","count":1,"failedAt":"2026-12-25T11:34:20Z"},"update":{"id":"709575a0-e1c3-47ad-8ccc-4420fbf0dce2","status":"Failed","errors":[{"code":"ConfigurationConflict","message":"Conflicts
        found when trying to apply. Will not continue due to resolve conflicts mode."}]}}}'
    creationTimestamp: "2026-12-25T11:34:05Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    name: failed
    namespace: w11
    resourceVersion: "682"
    uid: 048a4ddf-3964-4e07-a980-c255d915e00e
  spec:
    forProvider:
      addonName: vpc-cni
      addonVersion: v1.19.0-eksbuild.1
      clusterName: failed
      configurationValues: 'env: {}'
      region: us-east-1
      tags:
        name: failed
    managementPolicies:
    - '*'
    providerConfigRef:
      kind: ClusterProviderConfig
      name: w11
  status:
    atProvider:
      addonName: vpc-cni
      addonVersion: v1.19.0-eksbuild.1
      arn: arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/4e52d79d-e43a-4445-8589-5f243421ef37
      clusterName: failed
      configurationValues: |-
        env:
          ENABLE_POD_ENI: "true"
      createdAt: "2026-12-25T11:34:05Z"
      health:
        issues:
        - code: ConfigurationConflict
          message: Conflicts found when trying to apply. Will not continue due to
            resolve conflicts mode.
      id: failed:vpc-cni
      lastUpdate:
        errors:
        - code: ConfigurationConflict
          message: Conflicts found when trying to apply. Will not continue due to
            resolve conflicts mode.
        id: 709575a0-e1c3-47ad-8ccc-4420fbf0dce2
        status: Failed
      modifiedAt: "2026-12-25T11:34:20Z"
      namespaceConfig:
        namespace: kube-system
      status: UPDATE_FAILED
      tags:
        name: failed
        steady.crossplane.io/uid: 048a4ddf-3964-4e07-a980-c255d915e00e
    conditions:
    - lastTransitionTime: "2026-12-25T11:34:05Z"
      observedGeneration: 2
      reason: Resolved
      status: "True"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-25T11:34:20Z"
      message: 'the add-on is UPDATE_FAILED; ConfigurationConflict: Conflicts found
        when trying to apply. Will not continue due to resolve conflicts mode'
      observedGeneration: 2
      reason: UpdateFailed
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-25T11:34:20Z"
      message: 'the update failed and the add-on is UPDATE_FAILED; ConfigurationConflict:
        Conflicts found when trying to apply. Will not continue due to resolve conflicts
        mode. The provider tries again a few times, slowly. Edit the spec (for a conflict,
        set resolveConflictsOnUpdate to OVERWRITE), or set the crossplane.io/reconcile-requested-at
        annotation to a new value'
      observedGeneration: 2
      reason: UpdateFailed
      status: "False"
      type: Synced
    observedGeneration: 2
    pendingChanges:
    - spec.forProvider.configurationValues.env.ENABLE_POD_ENI
    writes:
    - attempts: 1
      circumstances: 04884f16832434c1eaeb80c449c733a2
      operation: CreateAddon
      request: 00184defc946f2d47ca8812bab30b889
      result: Applied
      time: "2026-12-25T11:34:05Z"
    - attempts: 1
      circumstances: fc2c8baf002d1ad505b926f9058af6a9
      operation: UpdateAddon
      request: d5412d01d2e92ccf3109f8e757b226c6
      result: Accepted
      time: "2026-12-25T11:34:20Z"
- apiVersion: ec2.steady.crossplane.io/v1alpha1
  kind: TransitGatewayVPCAttachment
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-25T11:34:05Z"
      crossplane.io/external-create-succeeded: "2026-12-25T11:34:05Z"
      crossplane.io/external-name: tgw-attach-01c7aff6dc355afe1
      steady.crossplane.io/memory: '{"v":1,"uid":"8e42e13a-78d0-4409-a920-2482416dd40d","name":"tgw-attach-01c7aff6dc355afe1","createdAt":"2026-12-25T11:34:05Z","tags":["name"],"kind":{"guard":{"spec":"955bb97bf7a52b5063c550fa9487754d","selector":"0a37e6a35dab3cdabc7342ebee936ad6","agreed":true,"candidate":{"result":"6fc841c36929bb76859a137aac5181a5","since":"2026-12-25T11:34:20Z"}}}}'
    creationTimestamp: "2026-12-25T11:34:05Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 1
    name: held
    namespace: w11
    resourceVersion: "685"
    uid: 8e42e13a-78d0-4409-a920-2482416dd40d
  spec:
    forProvider:
      region: us-east-1
      subnetTagSelector:
        matchTags:
          set: blue
      tags:
        name: held
      transitGatewayId: tgw-0abe5c57d0cd32424
      vpcId: vpc-0b03617af5eb1fcc8
    managementPolicies:
    - '*'
    providerConfigRef:
      kind: ClusterProviderConfig
      name: w11
  status:
    atProvider:
      applianceModeSupport: disable
      arn: arn:aws:ec2:us-east-1:111122223333:transit-gateway-attachment/tgw-attach-01c7aff6dc355afe1
      availabilityZones:
      - us-east-1a
      - us-east-1b
      creationTime: "2026-12-25T11:34:05Z"
      dnsSupport: enable
      id: tgw-attach-01c7aff6dc355afe1
      ipv6Support: disable
      securityGroupReferencingSupport: enable
      state: available
      subnetIds:
      - subnet-0e1ca97150962d757
      - subnet-0fafbf316b4562845
      subnets:
      - availabilityZone: us-east-1b
        availabilityZoneId: use1-az2
        id: subnet-0e1ca97150962d757
      - availabilityZone: us-east-1a
        availabilityZoneId: use1-az1
        id: subnet-0fafbf316b4562845
      tags:
        name: held
        steady.crossplane.io/uid: 8e42e13a-78d0-4409-a920-2482416dd40d
      transitGatewayId: tgw-0abe5c57d0cd32424
      vpcId: vpc-0b03617af5eb1fcc8
      vpcOwnerId: "111122223333"
    conditions:
    - lastTransitionTime: "2026-12-25T11:34:20Z"
      message: subnetTagSelector now matches only subnet-0fafbf316b4562845, which
        would cut off us-east-1b (subnet-0e1ca97150962d757); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "False"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-25T11:34:05Z"
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-25T11:34:20Z"
      message: subnetTagSelector now matches only subnet-0fafbf316b4562845, which
        would cut off us-east-1b (subnet-0e1ca97150962d757); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "False"
      type: Synced
    observedGeneration: 1
    pendingChanges:
    - spec.forProvider.subnetTagSelector
    references:
    - field: subnetTagSelector
      targets:
      - value: subnet-0fafbf316b4562845
    writes:
    - attempts: 1
      circumstances: 04884f16832434c1eaeb80c449c733a2
      operation: CreateTransitGatewayVpcAttachment
      request: 13586272b3468c4abde7fccd0bfd65d1
      result: Applied
      time: "2026-12-25T11:34:05Z"
Time: "2026-12-25T11:35:20Z"
