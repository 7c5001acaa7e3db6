AWS:
  Account: "111122223333"
  Addons:
  - ARN: arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/11edbbf0-0aba-4dd8-84f3-ebd778a80f6c
    Cluster: failed
    Configuration: |-
      env:
        ENABLE_POD_ENI: "true"
    CreatedAt: "2026-12-31T12:59:37Z"
    Issues:
    - Code: ConfigurationConflict
      Message: Conflicts found when trying to apply. Will not continue due to resolve
        conflicts mode.
      ResourceIDs: null
    ModifiedAt: "2026-12-31T12:59:52.000007248Z"
    Name: vpc-cni
    Namespace: kube-system
    PodIdentities: null
    RoleARN: ""
    Status: UPDATE_FAILED
    Tags:
      name: failed
      steady.crossplane.io/uid: 2805bff0-3cff-4288-9d3e-e4a087ca748c
    Updates:
    - CreatedAt: "2026-12-31T12:59:52.000007Z"
      Errors:
      - Code: ConfigurationConflict
        Message: Conflicts found when trying to apply. Will not continue due to resolve
          conflicts mode.
        ResourceIDs: null
      ID: fe25e4ca-132a-4e29-8750-b148117f98f0
      Params:
        addonName: vpc-cni
        clientRequestToken: 4664b996-b077-4111-99b2-4215933b30f4
        clusterName: failed
        configurationValues: 'env: {}'
        resolveConflicts: NONE
      Status: Failed
    Version: v1.19.0-eksbuild.1
  Attachments:
  - AssociationState: associated
    CreatedAt: "2026-12-31T12:59:37Z"
    DisassociatedFrom: ""
    GatewayID: tgw-005583ee9615e97f8
    ID: tgw-attach-05ce9cccf5d2bd273
    Old: false
    Options:
      ApplianceMode: disable
      DNS: enable
      IPv6: disable
      SecurityGroupReferencing: enable
    PolicyTable: ""
    PropagationStates: null
    Propagations:
    - tgw-rtb-01c021e915d56a804
    RouteTable: tgw-rtb-01c021e915d56a804
    State: available
    SubnetIDs:
    - subnet-009b2ff5b5a41b42c
    - subnet-08dd9a4fad1b03414
    Tags:
      name: held
      steady.crossplane.io/uid: ec786b00-5634-4a37-b8bd-cc72eb639fb4
    VPCID: vpc-05893ecbf13c08f0c
  Certificates:
  - ARN: arn:aws:acm:us-east-1:111122223333:certificate/5df5f38c-b435-44a1-8329-5aca1d5717d1
    BareSummary: false
    CertificateAuthorityARN: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
    CertificatePEM: ""
    CertificateUsage: ""
    ChainPEM: ""
    CreatedAt: "2026-12-31T12:59:37Z"
    DomainName: renewed.example.org
    Exportable: true
    Exported: true
    ExportedSerial: 0a:e0:48:cf:e0:00:8c:c9:d2:bd:34:de:e2:ed:40:07
    FailureReason: ""
    InUseBy: null
    IssuedAt: "2026-12-31T12:59:52.000005328Z"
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
    NotAfter: "2028-01-30T12:59:52Z"
    NotBefore: "2026-12-31T11:59:52Z"
    Old: false
    RecordsRemoved: false
    RenewCalls: 1
    Renewal:
      Reason: ""
      Status: SUCCESS
      UpdatedAt: "2026-12-31T12:59:52.000005328Z"
    Renewals: 1
    RevokedAt: "0001-01-01T00:00:00Z"
    RootHierarchyType: ""
    Serial: 0a:e0:48:cf:e0:00:8c:c9:d2:bd:34:de:e2:ed:40:07
    Status: ISSUED
    Tags:
      name: renewed
      steady.crossplane.io/uid: f3c44684-91a9-4548-96d2-f9ca998a1ccd
    Type: PRIVATE
    ValidationDomains: {}
    ValidationMethod: ""
  Clusters:
  - ARN: arn:aws:eks:us-east-1:111122223333:cluster/failed
    Name: failed
    Platform: 1
    PodIdentities: null
    Status: ACTIVE
    Version: "1.31"
  Gateways:
  - AutoAccept: false
    CreatedAt: "2026-12-31T12:59:37Z"
    DefaultPropagationRouteTable: ""
    DefaultRouteTable: tgw-rtb-01c021e915d56a804
    HideDefaultRouteTable: false
    ID: tgw-005583ee9615e97f8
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
    ID: subnet-009b2ff5b5a41b42c
    IPv6: false
    IPv6Only: false
    Tags: {}
    Unserved: false
    VPCID: vpc-05893ecbf13c08f0c
    Zone: us-east-1a
    ZoneID: use1-az1
  - Full: false
    ID: subnet-08dd9a4fad1b03414
    IPv6: false
    IPv6Only: false
    Tags:
      set: blue
    Unserved: false
    VPCID: vpc-05893ecbf13c08f0c
    Zone: us-east-1b
    ZoneID: use1-az2
  - Full: false
    ID: subnet-0bdabf45d3c13264b
    IPv6: false
    IPv6Only: false
    Tags:
      set: green
    Unserved: false
    VPCID: vpc-05893ecbf13c08f0c
    Zone: us-east-1b
    ZoneID: use1-az2
  - Full: false
    ID: subnet-0ca9267414916e0ea
    IPv6: false
    IPv6Only: false
    Tags:
      set: green
    Unserved: false
    VPCID: vpc-05893ecbf13c08f0c
    Zone: us-east-1a
    ZoneID: use1-az1
  VPCs:
  - ID: vpc-05893ecbf13c08f0c
Objects:
- apiVersion: acm.steady.crossplane.io/v1alpha1
  kind: Certificate
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-31T12:59:37Z"
      crossplane.io/external-create-succeeded: "2026-12-31T12:59:37Z"
      crossplane.io/external-name: arn:aws:acm:us-east-1:111122223333:certificate/5df5f38c-b435-44a1-8329-5aca1d5717d1
      steady.crossplane.io/memory: '{"v":1,"uid":"f3c44684-91a9-4548-96d2-f9ca998a1ccd","revision":4,"account":"111122223333","region":"us-east-1","name":"arn:aws:acm:us-east-1:111122223333:certificate/5df5f38c-b435-44a1-8329-5aca1d5717d1","match":"yes","createdAt":"2026-12-31T12:59:37Z","tags":["name"],"managed":["certificateAuthorityArn"],"kind":{"renewal":{"begun":true,"flag":true,"trigger":3,"last":{"at":"2026-12-31T12:59:52.000005Z","for":{"flag":true,"trigger":3},"serial":"0a:71:aa:3f:57:57:e9:11:95:76:81:1c:b5:10:c7:89","summary":"501de836b88be0a82b9af264bee8fa76","calls":1,"accepted":true}},"authority":{"query":"d9d0202a80e2360d1728c59147fad199","arn":"arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555"},"emptyNames":{"checked":true}}}'
    creationTimestamp: "2026-12-31T12:59:37Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    name: renewed
    namespace: w97
    resourceVersion: "4147"
    uid: f3c44684-91a9-4548-96d2-f9ca998a1ccd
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
      name: w97
  status:
    atProvider:
      arn: arn:aws:acm:us-east-1:111122223333:certificate/5df5f38c-b435-44a1-8329-5aca1d5717d1
      certificateAuthorityArn: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
      domainName: renewed.example.org
      id: arn:aws:acm:us-east-1:111122223333:certificate/5df5f38c-b435-44a1-8329-5aca1d5717d1
      keyAlgorithm: RSA_2048
      notAfter: "2028-01-30T12:59:52Z"
      notBefore: "2026-12-31T11:59:52Z"
      options:
        export: ENABLED
      readyForRenewal: false
      renewalEligibility: ELIGIBLE
      renewalSummary:
      - renewalStatus: SUCCESS
        updatedAt: "2026-12-31T12:59:52Z"
      serial: 0a:e0:48:cf:e0:00:8c:c9:d2:bd:34:de:e2:ed:40:07
      status: ISSUED
      subjectAlternativeNames:
      - renewed.example.org
      tags:
        name: renewed
        steady.crossplane.io/uid: f3c44684-91a9-4548-96d2-f9ca998a1ccd
      type: PRIVATE
    conditions:
    - lastTransitionTime: "2026-12-31T12:59:37Z"
      observedGeneration: 2
      reason: Resolved
      status: "True"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-31T12:59:37Z"
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T12:59:52Z"
      message: the serial is no longer 0a:71:aa:3f:57:57:e9:11:95:76:81:1c:b5:10:c7:89
      observedGeneration: 2
      reason: Renewed
      status: "True"
      type: Renewed
    - lastTransitionTime: "2026-12-31T12:59:52Z"
      observedGeneration: 2
      reason: Eligible
      status: "True"
      type: AutoRenewable
    - lastTransitionTime: "2026-12-31T12:59:37Z"
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    memory: '{"v":1,"uid":"f3c44684-91a9-4548-96d2-f9ca998a1ccd","revision":4,"account":"111122223333","region":"us-east-1","name":"arn:aws:acm:us-east-1:111122223333:certificate/5df5f38c-b435-44a1-8329-5aca1d5717d1","match":"yes","createdAt":"2026-12-31T12:59:37Z","tags":["name"],"managed":["certificateAuthorityArn"],"kind":{"renewal":{"begun":true,"flag":true,"trigger":3,"last":{"at":"2026-12-31T12:59:52.000005Z","for":{"flag":true,"trigger":3},"serial":"0a:71:aa:3f:57:57:e9:11:95:76:81:1c:b5:10:c7:89","summary":"501de836b88be0a82b9af264bee8fa76","calls":1,"accepted":true}},"authority":{"query":"d9d0202a80e2360d1728c59147fad199","arn":"arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555"},"emptyNames":{"checked":true}}}'
    observedGeneration: 2
    ownership: Owner
    renewal:
      handledRenewCertificate: true
      handledTrigger: 3
      lastRequestedAt: "2026-12-31T12:59:52Z"
      lastRequestedSerial: 0a:71:aa:3f:57:57:e9:11:95:76:81:1c:b5:10:c7:89
      renewalTime: "2027-12-01T12:59:52Z"
    writes:
    - attempts: 1
      circumstances: 394a0c69a83f8f2355bbc9c79b955dc1
      operation: RequestCertificate
      request: fbef898021fd9b633f27909c9a78af4d
      result: Applied
      time: "2026-12-31T12:59:37Z"
    - attempts: 1
      circumstances: 5b6e98df16ba41b80c5ca3f3cc969f39
      operation: RenewCertificate
      request: dba2c68c33fafcb3b451a05252f527a6
      result: Applied
      time: "2026-12-31T12:59:52Z"
- apiVersion: eks.steady.crossplane.io/v1alpha1
  kind: Addon
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-31T12:59:37Z"
      crossplane.io/external-create-succeeded: "2026-12-31T12:59:37Z"
      crossplane.io/external-name: failed:vpc-cni
      steady.crossplane.io/memory: '{"v":1,"uid":"2805bff0-3cff-4288-9d3e-e4a087ca748c","revision":4,"account":"111122223333","region":"us-east-1","name":"failed:vpc-cni","match":"yes","createdAt":"2026-12-31T12:59:37Z","tags":["name"],"managed":["addonVersion","configuration"],"kind":{"arn":"arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/11edbbf0-0aba-4dd8-84f3-ebd778a80f6c","firstRequest":"b53098163f16270220e8fdccc69b52ba","attempt":{"request":"19bd7efc8a124d3ed807e52c41f933f6","version":"v1.19.0-eksbuild.1","versionLeftOut":true,"count":1,"failedAt":"2026-12-31T12:59:52.000008248Z"},"configured":"f053a9b30d11369476e28dcb541ba23fe98c627945e33bc8ed403f11ff084c08","update":{"id":"fe25e4ca-132a-4e29-8750-b148117f98f0","status":"Failed","errors":[{"code":"ConfigurationConflict","message":"Conflicts
        found when trying to apply. Will not continue due to resolve conflicts mode."}]},"history":{"version":"v1.19.0-eksbuild.1","kubernetes":"1.31"}}}'
    creationTimestamp: "2026-12-31T12:59:37Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    name: failed
    namespace: w97
    resourceVersion: "4156"
    uid: 2805bff0-3cff-4288-9d3e-e4a087ca748c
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
      name: w97
  status:
    atProvider:
      addonName: vpc-cni
      addonVersion: v1.19.0-eksbuild.1
      arn: arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/11edbbf0-0aba-4dd8-84f3-ebd778a80f6c
      clusterName: failed
      configurationValues: |-
        env:
          ENABLE_POD_ENI: "true"
      createdAt: "2026-12-31T12:59:37Z"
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
        id: fe25e4ca-132a-4e29-8750-b148117f98f0
        status: Failed
      modifiedAt: "2026-12-31T12:59:52Z"
      namespaceConfig:
        namespace: kube-system
      status: UPDATE_FAILED
      tags:
        name: failed
        steady.crossplane.io/uid: 2805bff0-3cff-4288-9d3e-e4a087ca748c
    conditions:
    - lastTransitionTime: "2026-12-31T12:59:37Z"
      observedGeneration: 2
      reason: Resolved
      status: "True"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-31T12:59:52Z"
      message: 'the add-on is UPDATE_FAILED; ConfigurationConflict: Conflicts found
        when trying to apply. Will not continue due to resolve conflicts mode'
      observedGeneration: 2
      reason: UpdateFailed
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-31T12:59:52Z"
      message: 'the update failed and the add-on is UPDATE_FAILED; ConfigurationConflict:
        Conflicts found when trying to apply. Will not continue due to resolve conflicts
        mode. The provider tries again after 5, 20 and 80 minutes, and then stops.
        Edit the spec (for a conflict, set resolveConflictsOnUpdate to OVERWRITE),
        or set the crossplane.io/reconcile-requested-at annotation to a new value'
      observedGeneration: 2
      reason: UpdateFailed
      status: "False"
      type: Synced
    - lastTransitionTime: "2026-12-31T12:59:52Z"
      message: 'the update failed and the add-on is UPDATE_FAILED; ConfigurationConflict:
        Conflicts found when trying to apply. Will not continue due to resolve conflicts
        mode. The provider tries again after 5, 20 and 80 minutes, and then stops.
        Edit the spec (for a conflict, set resolveConflictsOnUpdate to OVERWRITE),
        or set the crossplane.io/reconcile-requested-at annotation to a new value'
      observedGeneration: 2
      reason: UpdateFailed
      status: "True"
      type: Stalled
    memory: '{"v":1,"uid":"2805bff0-3cff-4288-9d3e-e4a087ca748c","revision":4,"account":"111122223333","region":"us-east-1","name":"failed:vpc-cni","match":"yes","createdAt":"2026-12-31T12:59:37Z","tags":["name"],"managed":["addonVersion","configuration"],"kind":{"arn":"arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/11edbbf0-0aba-4dd8-84f3-ebd778a80f6c","firstRequest":"b53098163f16270220e8fdccc69b52ba","attempt":{"request":"19bd7efc8a124d3ed807e52c41f933f6","version":"v1.19.0-eksbuild.1","versionLeftOut":true,"count":1,"failedAt":"2026-12-31T12:59:52.000008248Z"},"configured":"f053a9b30d11369476e28dcb541ba23fe98c627945e33bc8ed403f11ff084c08","update":{"id":"fe25e4ca-132a-4e29-8750-b148117f98f0","status":"Failed","errors":[{"code":"ConfigurationConflict","message":"Conflicts
      found when trying to apply. Will not continue due to resolve conflicts mode."}]},"history":{"version":"v1.19.0-eksbuild.1","kubernetes":"1.31"}}}'
    observedGeneration: 2
    ownership: Owner
    pendingChanges:
    - spec.forProvider.configurationValues.env.ENABLE_POD_ENI
    versions:
      compatible: true
      default: v1.19.0-eksbuild.1
      kubernetes: "1.31"
      latest: v1.21.1-eksbuild.1
      next:
        default: v1.20.4-eksbuild.9
        installedOffered: true
        kubernetes: "1.32"
      platform: eks.1
      target: v1.19.0-eksbuild.1
      upgrade: v1.21.1-eksbuild.1
    writes:
    - attempts: 1
      circumstances: 394a0c69a83f8f2355bbc9c79b955dc1
      operation: CreateAddon
      request: 00184defc946f2d47ca8812bab30b889
      result: Applied
      time: "2026-12-31T12:59:37Z"
    - attempts: 1
      circumstances: 5b6e98df16ba41b80c5ca3f3cc969f39
      operation: UpdateAddon
      request: d5412d01d2e92ccf3109f8e757b226c6
      result: Accepted
      time: "2026-12-31T12:59:52Z"
- apiVersion: ec2.steady.crossplane.io/v1alpha1
  kind: TransitGatewayVPCAttachment
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-31T12:59:37Z"
      crossplane.io/external-create-succeeded: "2026-12-31T12:59:37Z"
      crossplane.io/external-name: tgw-attach-05ce9cccf5d2bd273
      steady.crossplane.io/memory: '{"v":1,"uid":"ec786b00-5634-4a37-b8bd-cc72eb639fb4","revision":3,"account":"111122223333","region":"us-east-1","name":"tgw-attach-05ce9cccf5d2bd273","match":"yes","createdAt":"2026-12-31T12:59:37Z","tags":["name"],"managed":["subnetIds"],"kind":{"guard":{"spec":"955bb97bf7a52b5063c550fa9487754d","selector":"0a37e6a35dab3cdabc7342ebee936ad6","agreed":true,"candidate":{"result":"59aea2195f6ad8c9f8a82d63d7161003","since":"2026-12-31T12:59:52.000009632Z"}}}}'
    creationTimestamp: "2026-12-31T12:59:37Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 1
    name: held
    namespace: w97
    resourceVersion: "4172"
    uid: ec786b00-5634-4a37-b8bd-cc72eb639fb4
  spec:
    forProvider:
      region: us-east-1
      subnetTagSelector:
        matchTags:
          set: blue
      tags:
        name: held
      transitGatewayId: tgw-005583ee9615e97f8
      vpcId: vpc-05893ecbf13c08f0c
    managementPolicies:
    - '*'
    providerConfigRef:
      kind: ClusterProviderConfig
      name: w97
  status:
    atProvider:
      applianceModeSupport: disable
      arn: arn:aws:ec2:us-east-1:111122223333:transit-gateway-attachment/tgw-attach-05ce9cccf5d2bd273
      availabilityZones:
      - us-east-1a
      - us-east-1b
      creationTime: "2026-12-31T12:59:37Z"
      dnsSupport: enable
      id: tgw-attach-05ce9cccf5d2bd273
      ipv6Support: disable
      securityGroupReferencingSupport: enable
      state: available
      subnetIds:
      - subnet-009b2ff5b5a41b42c
      - subnet-08dd9a4fad1b03414
      subnets:
      - availabilityZone: us-east-1a
        availabilityZoneId: use1-az1
        id: subnet-009b2ff5b5a41b42c
      - availabilityZone: us-east-1b
        availabilityZoneId: use1-az2
        id: subnet-08dd9a4fad1b03414
      tags:
        name: held
        steady.crossplane.io/uid: ec786b00-5634-4a37-b8bd-cc72eb639fb4
      transitGatewayId: tgw-005583ee9615e97f8
      vpcId: vpc-05893ecbf13c08f0c
      vpcOwnerId: "111122223333"
    conditions:
    - lastTransitionTime: "2026-12-31T12:59:52Z"
      message: subnetTagSelector now matches only subnet-08dd9a4fad1b03414, which
        would cut off us-east-1a (subnet-009b2ff5b5a41b42c); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "False"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-31T12:59:37Z"
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T12:59:52Z"
      message: subnetTagSelector now matches only subnet-08dd9a4fad1b03414, which
        would cut off us-east-1a (subnet-009b2ff5b5a41b42c); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "False"
      type: Synced
    - lastTransitionTime: "2026-12-31T12:59:52Z"
      message: subnetTagSelector now matches only subnet-08dd9a4fad1b03414, which
        would cut off us-east-1a (subnet-009b2ff5b5a41b42c); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "True"
      type: Stalled
    memory: '{"v":1,"uid":"ec786b00-5634-4a37-b8bd-cc72eb639fb4","revision":3,"account":"111122223333","region":"us-east-1","name":"tgw-attach-05ce9cccf5d2bd273","match":"yes","createdAt":"2026-12-31T12:59:37Z","tags":["name"],"managed":["subnetIds"],"kind":{"guard":{"spec":"955bb97bf7a52b5063c550fa9487754d","selector":"0a37e6a35dab3cdabc7342ebee936ad6","agreed":true,"candidate":{"result":"59aea2195f6ad8c9f8a82d63d7161003","since":"2026-12-31T12:59:52.000009632Z"}}}}'
    observedGeneration: 1
    ownership: Owner
    pendingChanges:
    - spec.forProvider.subnetTagSelector
    references:
    - field: subnetTagSelector
      targets:
      - value: subnet-08dd9a4fad1b03414
    writes:
    - attempts: 1
      circumstances: 394a0c69a83f8f2355bbc9c79b955dc1
      operation: CreateTransitGatewayVpcAttachment
      request: 1728fe48e87403de0004b644cbbad4c5
      result: Applied
      time: "2026-12-31T12:59:37Z"
Time: "2026-12-31T13:00:52.000025Z"
