AWS:
  Account: "111122223333"
  Addons:
  - ARN: arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/ef8c8ee8-a2ec-4e82-8238-c31134649a70
    Cluster: failed
    Configuration: |-
      env:
        ENABLE_POD_ENI: "true"
    CreatedAt: "2026-12-31T11:04:40Z"
    Issues:
    - Code: ConfigurationConflict
      Message: Conflicts found when trying to apply. Will not continue due to resolve
        conflicts mode.
      ResourceIDs: null
    ModifiedAt: "2026-12-31T11:04:55.000007536Z"
    Name: vpc-cni
    Namespace: kube-system
    PodIdentities: null
    RoleARN: ""
    Status: UPDATE_FAILED
    Tags:
      name: failed
      steady.crossplane.io/uid: e2b54460-9f5f-4751-875f-3c32566bfeab
    Updates:
    - CreatedAt: "2026-12-31T11:04:55.000007Z"
      Errors:
      - Code: ConfigurationConflict
        Message: Conflicts found when trying to apply. Will not continue due to resolve
          conflicts mode.
        ResourceIDs: null
      ID: 26c3ef79-6569-4c38-82d9-44f0ff20173a
      Params:
        addonName: vpc-cni
        clientRequestToken: 3aa1bfcc-cf1c-4742-ad6e-c99462208779
        clusterName: failed
        configurationValues: 'env: {}'
        resolveConflicts: NONE
      Status: Failed
    Version: v1.19.0-eksbuild.1
  Attachments:
  - AssociationState: associated
    CreatedAt: "2026-12-31T11:04:40Z"
    DisassociatedFrom: ""
    GatewayID: tgw-030ed3e5ab5f51d52
    ID: tgw-attach-0a44844d0c327869b
    Old: false
    Options:
      ApplianceMode: disable
      DNS: enable
      IPv6: disable
      SecurityGroupReferencing: enable
    PolicyTable: ""
    PropagationStates: null
    Propagations:
    - tgw-rtb-0f68736aa32719227
    RouteTable: tgw-rtb-0f68736aa32719227
    State: available
    SubnetIDs:
    - subnet-029d3f55a28bb6859
    - subnet-05dfd9fc74e6ce5b2
    Tags:
      name: held
      steady.crossplane.io/uid: bdb4e0ad-389d-4c8b-97cb-0e625ed6e70f
    VPCID: vpc-0b43e04a96e01fd01
  Certificates:
  - ARN: arn:aws:acm:us-east-1:111122223333:certificate/e2580f64-d4b0-4478-8e86-3d61a810ca91
    BareSummary: false
    CertificateAuthorityARN: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
    CertificatePEM: ""
    CertificateUsage: ""
    ChainPEM: ""
    CreatedAt: "2026-12-31T11:04:40Z"
    DomainName: renewed.example.org
    Exportable: true
    Exported: true
    ExportedSerial: 0a:11:ae:98:8a:b0:0e:2b:9c:b3:ba:35:d2:b4:33:9f
    FailureReason: ""
    InUseBy: null
    IssuedAt: "2026-12-31T11:04:55.00000528Z"
    KeyAlgorithm: RSA_2048
    KeyPairOrigin: AWS_MANAGED
    ManagedBy: ""
    Migration:
      RequestedAt: "0001-01-01T00:00:00Z"
      Status: ""
      UpdatedAt: "0001-01-01T00:00:00Z"
    Names:
    - renewed.example.org
    NoValidationEmails: false
    NotAfter: "2028-01-30T11:04:55Z"
    NotBefore: "2026-12-31T10:04:55Z"
    Old: false
    RecordsRemoved: false
    RenewCalls: 1
    Renewal:
      Reason: ""
      Status: SUCCESS
      UpdatedAt: "2026-12-31T11:04:55.00000528Z"
    Renewals: 1
    RevokedAt: "0001-01-01T00:00:00Z"
    RootHierarchyType: ""
    Serial: 0a:11:ae:98:8a:b0:0e:2b:9c:b3:ba:35:d2:b4:33:9f
    Status: ISSUED
    Tags:
      name: renewed
      steady.crossplane.io/uid: dfff0f53-ff7b-473a-a2c7-2fef6e3df3a5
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
    CreatedAt: "2026-12-31T11:04:40Z"
    DefaultPropagationRouteTable: ""
    DefaultRouteTable: tgw-rtb-0f68736aa32719227
    HideDefaultRouteTable: false
    ID: tgw-030ed3e5ab5f51d52
    NoDefaultAssociation: false
    NoDefaultPropagation: false
    Owner: "111122223333"
    RouteTableStates: null
    RouteTables: null
    SharedWith: null
    State: available
    Tags: {}
  Region: us-east-1
  Subnets:
  - Full: false
    ID: subnet-01bca50ce1151193b
    IPv6: false
    Tags:
      set: green
    VPCID: vpc-0b43e04a96e01fd01
    Zone: us-east-1a
    ZoneID: use1-az1
  - Full: false
    ID: subnet-0215a8ad8dadbd9ab
    IPv6: false
    Tags:
      set: green
    VPCID: vpc-0b43e04a96e01fd01
    Zone: us-east-1b
    ZoneID: use1-az2
  - Full: false
    ID: subnet-029d3f55a28bb6859
    IPv6: false
    Tags: {}
    VPCID: vpc-0b43e04a96e01fd01
    Zone: us-east-1a
    ZoneID: use1-az1
  - Full: false
    ID: subnet-05dfd9fc74e6ce5b2
    IPv6: false
    Tags:
      set: blue
    VPCID: vpc-0b43e04a96e01fd01
    Zone: us-east-1b
    ZoneID: use1-az2
  VPCs:
  - ID: vpc-0b43e04a96e01fd01
Objects:
- apiVersion: acm.steady.crossplane.io/v1alpha1
  kind: Certificate
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-31T11:04:46Z"
      crossplane.io/external-create-succeeded: "2026-12-31T11:04:46Z"
      crossplane.io/external-name: arn:aws:acm:us-east-1:111122223333:certificate/e2580f64-d4b0-4478-8e86-3d61a810ca91
      steady.crossplane.io/memory: '{"v":1,"uid":"dfff0f53-ff7b-473a-a2c7-2fef6e3df3a5","revision":4,"account":"111122223333","region":"us-east-1","name":"arn:aws:acm:us-east-1:111122223333:certificate/e2580f64-d4b0-4478-8e86-3d61a810ca91","match":"yes","createdAt":"2026-12-31T11:04:40Z","tags":["name"],"kind":{"renewal":{"begun":true,"flag":true,"trigger":3,"last":{"at":"2026-12-31T11:04:55.000005Z","for":{"flag":true,"trigger":3},"serial":"0a:37:ca:57:c7:cc:11:d8:fb:db:07:6e:dd:df:89:db","summary":"501de836b88be0a82b9af264bee8fa76","calls":1,"accepted":true}},"authority":{"query":"d9d0202a80e2360d1728c59147fad199","arn":"arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555"}}}'
    creationTimestamp: "2026-12-31T11:04:44Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    name: renewed
    namespace: w1
    resourceVersion: "294"
    uid: dfff0f53-ff7b-473a-a2c7-2fef6e3df3a5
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
      name: w1
  status:
    atProvider:
      arn: arn:aws:acm:us-east-1:111122223333:certificate/e2580f64-d4b0-4478-8e86-3d61a810ca91
      certificateAuthorityArn: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
      domainName: renewed.example.org
      id: arn:aws:acm:us-east-1:111122223333:certificate/e2580f64-d4b0-4478-8e86-3d61a810ca91
      keyAlgorithm: RSA_2048
      notAfter: "2028-01-30T11:04:55Z"
      notBefore: "2026-12-31T10:04:55Z"
      options:
        export: ENABLED
      readyForRenewal: false
      renewalEligibility: ELIGIBLE
      renewalSummary:
      - renewalStatus: SUCCESS
        updatedAt: "2026-12-31T11:04:55Z"
      serial: 0a:11:ae:98:8a:b0:0e:2b:9c:b3:ba:35:d2:b4:33:9f
      status: ISSUED
      subjectAlternativeNames:
      - renewed.example.org
      tags:
        name: renewed
        steady.crossplane.io/uid: dfff0f53-ff7b-473a-a2c7-2fef6e3df3a5
      type: PRIVATE
    conditions:
    - lastTransitionTime: "2026-12-31T11:04:40Z"
      observedGeneration: 2
      reason: Resolved
      status: "True"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-31T11:04:40Z"
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T11:04:55Z"
      message: the serial is no longer 0a:37:ca:57:c7:cc:11:d8:fb:db:07:6e:dd:df:89:db
      observedGeneration: 2
      reason: Renewed
      status: "True"
      type: Renewed
    - lastTransitionTime: "2026-12-31T11:04:55Z"
      observedGeneration: 2
      reason: Eligible
      status: "True"
      type: AutoRenewable
    - lastTransitionTime: "2026-12-31T11:04:40Z"
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    memory: '{"v":1,"uid":"dfff0f53-ff7b-473a-a2c7-2fef6e3df3a5","revision":4,"account":"111122223333","region":"us-east-1","name":"arn:aws:acm:us-east-1:111122223333:certificate/e2580f64-d4b0-4478-8e86-3d61a810ca91","match":"yes","createdAt":"2026-12-31T11:04:40Z","tags":["name"],"kind":{"renewal":{"begun":true,"flag":true,"trigger":3,"last":{"at":"2026-12-31T11:04:55.000005Z","for":{"flag":true,"trigger":3},"serial":"0a:37:ca:57:c7:cc:11:d8:fb:db:07:6e:dd:df:89:db","summary":"501de836b88be0a82b9af264bee8fa76","calls":1,"accepted":true}},"authority":{"query":"d9d0202a80e2360d1728c59147fad199","arn":"arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555"}}}'
    observedGeneration: 2
    ownership: Owner
    renewal:
      handledRenewCertificate: true
      handledTrigger: 3
      lastRequestedAt: "2026-12-31T11:04:55Z"
      lastRequestedSerial: 0a:37:ca:57:c7:cc:11:d8:fb:db:07:6e:dd:df:89:db
    writes:
    - attempts: 1
      circumstances: b44982551abd5bbc4a13b6cc872a8f79
      operation: RequestCertificate
      request: fbef898021fd9b633f27909c9a78af4d
      result: Applied
      time: "2026-12-31T11:04:40Z"
    - attempts: 1
      circumstances: 96d83e45227cb4ef4a0c3e68e6a9301e
      operation: RenewCertificate
      request: 5398a1f1a830db64bced21c14e717871
      result: Applied
      time: "2026-12-31T11:04:55Z"
- apiVersion: eks.steady.crossplane.io/v1alpha1
  kind: Addon
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-31T11:04:46Z"
      crossplane.io/external-create-succeeded: "2026-12-31T11:04:46Z"
      crossplane.io/external-name: failed:vpc-cni
      steady.crossplane.io/memory: '{"v":1,"uid":"e2b54460-9f5f-4751-875f-3c32566bfeab","revision":4,"account":"111122223333","region":"us-east-1","name":"failed:vpc-cni","match":"yes","createdAt":"2026-12-31T11:04:40Z","tags":["name"],"kind":{"arn":"arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/ef8c8ee8-a2ec-4e82-8238-c31134649a70","firstRequest":"b53098163f16270220e8fdccc69b52ba","attempt":{"request":"19bd7efc8a124d3ed807e52c41f933f6","version":"v1.19.0-eksbuild.1","versionLeftOut":true,"count":1,"failedAt":"2026-12-31T11:04:55.000008536Z"},"update":{"id":"26c3ef79-6569-4c38-82d9-44f0ff20173a","status":"Failed","errors":[{"code":"ConfigurationConflict","message":"Conflicts
        found when trying to apply. Will not continue due to resolve conflicts mode."}]}}}'
    creationTimestamp: "2026-12-31T11:04:44Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    name: failed
    namespace: w1
    resourceVersion: "297"
    uid: e2b54460-9f5f-4751-875f-3c32566bfeab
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
      name: w1
  status:
    atProvider:
      addonName: vpc-cni
      addonVersion: v1.19.0-eksbuild.1
      arn: arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/ef8c8ee8-a2ec-4e82-8238-c31134649a70
      clusterName: failed
      configurationValues: |-
        env:
          ENABLE_POD_ENI: "true"
      createdAt: "2026-12-31T11:04:40Z"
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
        id: 26c3ef79-6569-4c38-82d9-44f0ff20173a
        status: Failed
      modifiedAt: "2026-12-31T11:04:55Z"
      namespaceConfig:
        namespace: kube-system
      status: UPDATE_FAILED
      tags:
        name: failed
        steady.crossplane.io/uid: e2b54460-9f5f-4751-875f-3c32566bfeab
    conditions:
    - lastTransitionTime: "2026-12-31T11:04:40Z"
      observedGeneration: 2
      reason: Resolved
      status: "True"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-31T11:04:55Z"
      message: 'the add-on is UPDATE_FAILED; ConfigurationConflict: Conflicts found
        when trying to apply. Will not continue due to resolve conflicts mode'
      observedGeneration: 2
      reason: UpdateFailed
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-31T11:04:55Z"
      message: 'the update failed and the add-on is UPDATE_FAILED; ConfigurationConflict:
        Conflicts found when trying to apply. Will not continue due to resolve conflicts
        mode. The provider tries again a few times, slowly. Edit the spec (for a conflict,
        set resolveConflictsOnUpdate to OVERWRITE), or set the crossplane.io/reconcile-requested-at
        annotation to a new value'
      observedGeneration: 2
      reason: UpdateFailed
      status: "False"
      type: Synced
    - lastTransitionTime: "2026-12-31T11:04:55Z"
      message: 'the update failed and the add-on is UPDATE_FAILED; ConfigurationConflict:
        Conflicts found when trying to apply. Will not continue due to resolve conflicts
        mode. The provider tries again a few times, slowly. Edit the spec (for a conflict,
        set resolveConflictsOnUpdate to OVERWRITE), or set the crossplane.io/reconcile-requested-at
        annotation to a new value'
      observedGeneration: 2
      reason: UpdateFailed
      status: "True"
      type: Stalled
    memory: '{"v":1,"uid":"e2b54460-9f5f-4751-875f-3c32566bfeab","revision":4,"account":"111122223333","region":"us-east-1","name":"failed:vpc-cni","match":"yes","createdAt":"2026-12-31T11:04:40Z","tags":["name"],"kind":{"arn":"arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/ef8c8ee8-a2ec-4e82-8238-c31134649a70","firstRequest":"b53098163f16270220e8fdccc69b52ba","attempt":{"request":"19bd7efc8a124d3ed807e52c41f933f6","version":"v1.19.0-eksbuild.1","versionLeftOut":true,"count":1,"failedAt":"2026-12-31T11:04:55.000008536Z"},"update":{"id":"26c3ef79-6569-4c38-82d9-44f0ff20173a","status":"Failed","errors":[{"code":"ConfigurationConflict","message":"Conflicts
      found when trying to apply. Will not continue due to resolve conflicts mode."}]}}}'
    observedGeneration: 2
    ownership: Owner
    pendingChanges:
    - spec.forProvider.configurationValues.env.ENABLE_POD_ENI
    versions:
      default: v1.19.0-eksbuild.1
      kubernetes: "1.31"
      latest: v1.21.1-eksbuild.1
      target: v1.19.0-eksbuild.1
      upgrade: v1.21.1-eksbuild.1
    writes:
    - attempts: 1
      circumstances: b44982551abd5bbc4a13b6cc872a8f79
      operation: CreateAddon
      request: 00184defc946f2d47ca8812bab30b889
      result: Applied
      time: "2026-12-31T11:04:40Z"
    - attempts: 1
      circumstances: 96d83e45227cb4ef4a0c3e68e6a9301e
      operation: UpdateAddon
      request: d5412d01d2e92ccf3109f8e757b226c6
      result: Accepted
      time: "2026-12-31T11:04:55Z"
- apiVersion: ec2.steady.crossplane.io/v1alpha1
  kind: TransitGatewayVPCAttachment
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-31T11:04:46Z"
      crossplane.io/external-create-succeeded: "2026-12-31T11:04:46Z"
      crossplane.io/external-name: tgw-attach-0a44844d0c327869b
      steady.crossplane.io/memory: '{"v":1,"uid":"bdb4e0ad-389d-4c8b-97cb-0e625ed6e70f","revision":3,"account":"111122223333","region":"us-east-1","name":"tgw-attach-0a44844d0c327869b","match":"yes","createdAt":"2026-12-31T11:04:40Z","tags":["name"],"kind":{"guard":{"spec":"955bb97bf7a52b5063c550fa9487754d","selector":"0a37e6a35dab3cdabc7342ebee936ad6","agreed":true,"candidate":{"result":"f3433a2e7323b6be314fef8319065aa8","since":"2026-12-31T11:04:55.00001Z"}}}}'
    creationTimestamp: "2026-12-31T11:04:44Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 1
    name: held
    namespace: w1
    resourceVersion: "299"
    uid: bdb4e0ad-389d-4c8b-97cb-0e625ed6e70f
  spec:
    forProvider:
      region: us-east-1
      subnetTagSelector:
        matchTags:
          set: blue
      tags:
        name: held
      transitGatewayId: tgw-030ed3e5ab5f51d52
      vpcId: vpc-0b43e04a96e01fd01
    managementPolicies:
    - '*'
    providerConfigRef:
      kind: ClusterProviderConfig
      name: w1
  status:
    atProvider:
      applianceModeSupport: disable
      arn: arn:aws:ec2:us-east-1:111122223333:transit-gateway-attachment/tgw-attach-0a44844d0c327869b
      availabilityZones:
      - us-east-1a
      - us-east-1b
      creationTime: "2026-12-31T11:04:40Z"
      dnsSupport: enable
      id: tgw-attach-0a44844d0c327869b
      ipv6Support: disable
      securityGroupReferencingSupport: enable
      state: available
      subnetIds:
      - subnet-029d3f55a28bb6859
      - subnet-05dfd9fc74e6ce5b2
      subnets:
      - availabilityZone: us-east-1a
        availabilityZoneId: use1-az1
        id: subnet-029d3f55a28bb6859
      - availabilityZone: us-east-1b
        availabilityZoneId: use1-az2
        id: subnet-05dfd9fc74e6ce5b2
      tags:
        name: held
        steady.crossplane.io/uid: bdb4e0ad-389d-4c8b-97cb-0e625ed6e70f
      transitGatewayId: tgw-030ed3e5ab5f51d52
      vpcId: vpc-0b43e04a96e01fd01
      vpcOwnerId: "111122223333"
    conditions:
    - lastTransitionTime: "2026-12-31T11:04:55Z"
      message: subnetTagSelector now matches only subnet-05dfd9fc74e6ce5b2, which
        would cut off us-east-1a (subnet-029d3f55a28bb6859); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "False"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-31T11:04:40Z"
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T11:04:55Z"
      message: subnetTagSelector now matches only subnet-05dfd9fc74e6ce5b2, which
        would cut off us-east-1a (subnet-029d3f55a28bb6859); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "False"
      type: Synced
    - lastTransitionTime: "2026-12-31T11:04:55Z"
      message: subnetTagSelector now matches only subnet-05dfd9fc74e6ce5b2, which
        would cut off us-east-1a (subnet-029d3f55a28bb6859); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "True"
      type: Stalled
    memory: '{"v":1,"uid":"bdb4e0ad-389d-4c8b-97cb-0e625ed6e70f","revision":3,"account":"111122223333","region":"us-east-1","name":"tgw-attach-0a44844d0c327869b","match":"yes","createdAt":"2026-12-31T11:04:40Z","tags":["name"],"kind":{"guard":{"spec":"955bb97bf7a52b5063c550fa9487754d","selector":"0a37e6a35dab3cdabc7342ebee936ad6","agreed":true,"candidate":{"result":"f3433a2e7323b6be314fef8319065aa8","since":"2026-12-31T11:04:55.00001Z"}}}}'
    observedGeneration: 1
    ownership: Owner
    pendingChanges:
    - spec.forProvider.subnetTagSelector
    references:
    - field: subnetTagSelector
      targets:
      - value: subnet-05dfd9fc74e6ce5b2
    writes:
    - attempts: 1
      circumstances: b44982551abd5bbc4a13b6cc872a8f79
      operation: CreateTransitGatewayVpcAttachment
      request: b363f6138c0837b9054973bc79d839e2
      result: Applied
      time: "2026-12-31T11:04:40Z"
Time: "2026-12-31T11:05:55.000025Z"
