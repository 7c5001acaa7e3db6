AWS:
  Account: "111122223333"
  Addons:
  - ARN: arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/ce473d03-105f-4a28-81fd-985eca5caa5c
    Cluster: failed
    Configuration: |-
      env:
        ENABLE_POD_ENI: "true"
    CreatedAt: "2026-12-29T03:54:15Z"
    Issues:
    - Code: ConfigurationConflict
      Message: Conflicts found when trying to apply. Will not continue due to resolve
        conflicts mode.
      ResourceIDs: null
    ModifiedAt: "2026-12-29T03:54:15Z"
    Name: vpc-cni
    Namespace: kube-system
    PodIdentities: null
    RoleARN: ""
    Status: UPDATE_FAILED
    Tags:
      name: failed
      steady.crossplane.io/uid: ca069a30-32dd-4e39-a574-34f46b487e36
    Updates:
    - CreatedAt: "2026-12-29T03:54:15Z"
      Errors:
      - Code: ConfigurationConflict
        Message: Conflicts found when trying to apply. Will not continue due to resolve
          conflicts mode.
        ResourceIDs: null
      ID: f0e7bda9-fb73-464d-8efd-04c5c8339c98
      Params:
        addonName: vpc-cni
        clientRequestToken: d5c8b16d-4905-48ce-9570-00903ed1ddfb
        clusterName: failed
        configurationValues: 'env: {}'
        resolveConflicts: NONE
      Status: Failed
    Version: v1.19.0-eksbuild.1
  Attachments:
  - AssociationState: associated
    CreatedAt: "2026-12-29T03:54:15Z"
    DisassociatedFrom: ""
    GatewayID: tgw-05446d60f2824eb3e
    ID: tgw-attach-0d68882679158b854
    Old: false
    Options:
      ApplianceMode: disable
      DNS: enable
      IPv6: disable
      SecurityGroupReferencing: enable
    PolicyTable: ""
    PropagationStates: null
    Propagations:
    - tgw-rtb-068e8a6fba414f1bd
    RouteTable: tgw-rtb-068e8a6fba414f1bd
    State: available
    SubnetIDs:
    - subnet-0685a58f96f17de34
    - subnet-0be70eca5df41a8a6
    Tags:
      name: held
      steady.crossplane.io/uid: 5e8a73c8-568d-4534-a336-132db9b2933c
    VPCID: vpc-003ff1e835f45abdd
  Certificates:
  - ARN: arn:aws:acm:us-east-1:111122223333:certificate/69ad07a0-2c63-4ab9-8782-415dde27fd4c
    BareSummary: false
    CertificateAuthorityARN: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
    CertificatePEM: ""
    CertificateUsage: ""
    ChainPEM: ""
    CreatedAt: "2026-12-29T03:54:15Z"
    DomainName: renewed.example.org
    Exportable: true
    Exported: true
    ExportedSerial: 0a:a6:5f:5c:0a:12:a8:fd:32:79:23:dd:c1:6a:a3:83
    FailureReason: ""
    InUseBy: null
    IssuedAt: "2026-12-29T03:54:15Z"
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
    NotAfter: "2028-01-28T03:54:15Z"
    NotBefore: "2026-12-29T02:54:15Z"
    Old: false
    RecordsRemoved: false
    RenewCalls: 1
    Renewal:
      Reason: ""
      Status: SUCCESS
      UpdatedAt: "2026-12-29T03:54:15Z"
    Renewals: 1
    RevokedAt: "0001-01-01T00:00:00Z"
    RootHierarchyType: ""
    Serial: 0a:a6:5f:5c:0a:12:a8:fd:32:79:23:dd:c1:6a:a3:83
    Status: ISSUED
    Tags:
      name: renewed
      steady.crossplane.io/uid: 6dbf43f3-5669-4c7a-bfb2-833e1c6c313e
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
    CreatedAt: "2026-12-29T03:54:15Z"
    DefaultPropagationRouteTable: ""
    DefaultRouteTable: tgw-rtb-068e8a6fba414f1bd
    HideDefaultRouteTable: false
    ID: tgw-05446d60f2824eb3e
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
    ID: subnet-04bc364e679459689
    IPv6: false
    Tags:
      set: green
    VPCID: vpc-003ff1e835f45abdd
    Zone: us-east-1a
    ZoneID: use1-az1
  - Full: false
    ID: subnet-0685a58f96f17de34
    IPv6: false
    Tags: {}
    VPCID: vpc-003ff1e835f45abdd
    Zone: us-east-1b
    ZoneID: use1-az2
  - Full: false
    ID: subnet-0be70eca5df41a8a6
    IPv6: false
    Tags:
      set: blue
    VPCID: vpc-003ff1e835f45abdd
    Zone: us-east-1a
    ZoneID: use1-az1
  - Full: false
    ID: subnet-0f033b0350e0a81fd
    IPv6: false
    Tags:
      set: green
    VPCID: vpc-003ff1e835f45abdd
    Zone: us-east-1b
    ZoneID: use1-az2
  VPCs:
  - ID: vpc-003ff1e835f45abdd
Objects:
- apiVersion: acm.steady.crossplane.io/v1alpha1
  kind: Certificate
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-29T03:54:21Z"
      crossplane.io/external-create-succeeded: "2026-12-29T03:54:21Z"
      crossplane.io/external-name: arn:aws:acm:us-east-1:111122223333:certificate/69ad07a0-2c63-4ab9-8782-415dde27fd4c
      steady.crossplane.io/memory: '{"v":1,"uid":"6dbf43f3-5669-4c7a-bfb2-833e1c6c313e","revision":4,"account":"111122223333","region":"us-east-1","name":"arn:aws:acm:us-east-1:111122223333:certificate/69ad07a0-2c63-4ab9-8782-415dde27fd4c","createdAt":"2026-12-29T03:54:15Z","tags":["name"],"kind":{"renewal":{"begun":true,"flag":true,"trigger":3,"last":{"at":"2026-12-29T03:54:15Z","for":{"flag":true,"trigger":3},"serial":"0a:16:8e:6f:19:5e:1a:ba:cb:2b:93:f8:5c:cf:5c:fd","summary":"501de836b88be0a82b9af264bee8fa76","calls":1,"accepted":true}},"authority":{"query":"d9d0202a80e2360d1728c59147fad199","arn":"arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555"}}}'
    creationTimestamp: "2026-12-29T03:54:19Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    name: renewed
    namespace: w1
    resourceVersion: "328"
    uid: 6dbf43f3-5669-4c7a-bfb2-833e1c6c313e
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
      arn: arn:aws:acm:us-east-1:111122223333:certificate/69ad07a0-2c63-4ab9-8782-415dde27fd4c
      certificateAuthorityArn: arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
      domainName: renewed.example.org
      id: arn:aws:acm:us-east-1:111122223333:certificate/69ad07a0-2c63-4ab9-8782-415dde27fd4c
      keyAlgorithm: RSA_2048
      notAfter: "2028-01-28T03:54:15Z"
      notBefore: "2026-12-29T02:54:15Z"
      options:
        export: ENABLED
      readyForRenewal: false
      renewalEligibility: ELIGIBLE
      renewalSummary:
      - renewalStatus: SUCCESS
        updatedAt: "2026-12-29T03:54:15Z"
      serial: 0a:a6:5f:5c:0a:12:a8:fd:32:79:23:dd:c1:6a:a3:83
      status: ISSUED
      subjectAlternativeNames:
      - renewed.example.org
      tags:
        name: renewed
        steady.crossplane.io/uid: 6dbf43f3-5669-4c7a-bfb2-833e1c6c313e
      type: PRIVATE
    conditions:
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      observedGeneration: 2
      reason: Resolved
      status: "True"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      observedGeneration: 2
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      message: the serial is no longer 0a:16:8e:6f:19:5e:1a:ba:cb:2b:93:f8:5c:cf:5c:fd
      observedGeneration: 2
      reason: Renewed
      status: "True"
      type: Renewed
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      observedGeneration: 2
      reason: Eligible
      status: "True"
      type: AutoRenewable
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      observedGeneration: 2
      reason: ReconcileSuccess
      status: "True"
      type: Synced
    memory: '{"v":1,"uid":"6dbf43f3-5669-4c7a-bfb2-833e1c6c313e","revision":4,"account":"111122223333","region":"us-east-1","name":"arn:aws:acm:us-east-1:111122223333:certificate/69ad07a0-2c63-4ab9-8782-415dde27fd4c","createdAt":"2026-12-29T03:54:15Z","tags":["name"],"kind":{"renewal":{"begun":true,"flag":true,"trigger":3,"last":{"at":"2026-12-29T03:54:15Z","for":{"flag":true,"trigger":3},"serial":"0a:16:8e:6f:19:5e:1a:ba:cb:2b:93:f8:5c:cf:5c:fd","summary":"501de836b88be0a82b9af264bee8fa76","calls":1,"accepted":true}},"authority":{"query":"d9d0202a80e2360d1728c59147fad199","arn":"arn:aws:acm-pca:us-east-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555"}}}'
    observedGeneration: 2
    renewal:
      handledRenewCertificate: true
      handledTrigger: 3
      lastRequestedAt: "2026-12-29T03:54:15Z"
      lastRequestedSerial: 0a:16:8e:6f:19:5e:1a:ba:cb:2b:93:f8:5c:cf:5c:fd
    writes:
    - attempts: 1
      circumstances: 536e80e25eb95e32cc126a92e98690c5
      operation: RequestCertificate
      request: fbef898021fd9b633f27909c9a78af4d
      result: Applied
      time: "2026-12-29T03:54:15Z"
    - attempts: 1
      circumstances: 613244c6afbe4afe2cb8ab8911e162c6
      operation: RenewCertificate
      request: ff1a7688cbf42a3a43c7f60a3c11bc38
      result: Applied
      time: "2026-12-29T03:54:15Z"
- apiVersion: eks.steady.crossplane.io/v1alpha1
  kind: Addon
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-29T03:54:21Z"
      crossplane.io/external-create-succeeded: "2026-12-29T03:54:21Z"
      crossplane.io/external-name: failed:vpc-cni
      steady.crossplane.io/memory: '{"v":1,"uid":"ca069a30-32dd-4e39-a574-34f46b487e36","revision":4,"account":"111122223333","region":"us-east-1","name":"failed:vpc-cni","createdAt":"2026-12-29T03:54:15Z","tags":["name"],"kind":{"arn":"arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/ce473d03-105f-4a28-81fd-985eca5caa5c","firstRequest":"b53098163f16270220e8fdccc69b52ba","attempt":{"request":"19bd7efc8a124d3ed807e52c41f933f6","version":"v1.19.0-eksbuild.1","versionLeftOut":true,"count":1,"failedAt":"2026-12-29T03:54:15Z"},"update":{"id":"f0e7bda9-fb73-464d-8efd-04c5c8339c98","status":"Failed","errors":[{"code":"ConfigurationConflict","message":"Conflicts
        found when trying to apply. Will not continue due to resolve conflicts mode."}]}}}'
    creationTimestamp: "2026-12-29T03:54:19Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 2
    name: failed
    namespace: w1
    resourceVersion: "332"
    uid: ca069a30-32dd-4e39-a574-34f46b487e36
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
      arn: arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/ce473d03-105f-4a28-81fd-985eca5caa5c
      clusterName: failed
      configurationValues: |-
        env:
          ENABLE_POD_ENI: "true"
      createdAt: "2026-12-29T03:54:15Z"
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
        id: f0e7bda9-fb73-464d-8efd-04c5c8339c98
        status: Failed
      modifiedAt: "2026-12-29T03:54:15Z"
      namespaceConfig:
        namespace: kube-system
      status: UPDATE_FAILED
      tags:
        name: failed
        steady.crossplane.io/uid: ca069a30-32dd-4e39-a574-34f46b487e36
    conditions:
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      observedGeneration: 2
      reason: Resolved
      status: "True"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      message: 'the add-on is UPDATE_FAILED; ConfigurationConflict: Conflicts found
        when trying to apply. Will not continue due to resolve conflicts mode'
      observedGeneration: 2
      reason: UpdateFailed
      status: "False"
      type: Ready
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      message: 'the update failed and the add-on is UPDATE_FAILED; ConfigurationConflict:
        Conflicts found when trying to apply. Will not continue due to resolve conflicts
        mode. The provider tries again a few times, slowly. Edit the spec (for a conflict,
        set resolveConflictsOnUpdate to OVERWRITE), or set the crossplane.io/reconcile-requested-at
        annotation to a new value'
      observedGeneration: 2
      reason: UpdateFailed
      status: "False"
      type: Synced
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      message: 'the update failed and the add-on is UPDATE_FAILED; ConfigurationConflict:
        Conflicts found when trying to apply. Will not continue due to resolve conflicts
        mode. The provider tries again a few times, slowly. Edit the spec (for a conflict,
        set resolveConflictsOnUpdate to OVERWRITE), or set the crossplane.io/reconcile-requested-at
        annotation to a new value'
      observedGeneration: 2
      reason: UpdateFailed
      status: "True"
      type: Stalled
    memory: '{"v":1,"uid":"ca069a30-32dd-4e39-a574-34f46b487e36","revision":4,"account":"111122223333","region":"us-east-1","name":"failed:vpc-cni","createdAt":"2026-12-29T03:54:15Z","tags":["name"],"kind":{"arn":"arn:aws:eks:us-east-1:111122223333:addon/failed/vpc-cni/ce473d03-105f-4a28-81fd-985eca5caa5c","firstRequest":"b53098163f16270220e8fdccc69b52ba","attempt":{"request":"19bd7efc8a124d3ed807e52c41f933f6","version":"v1.19.0-eksbuild.1","versionLeftOut":true,"count":1,"failedAt":"2026-12-29T03:54:15Z"},"update":{"id":"f0e7bda9-fb73-464d-8efd-04c5c8339c98","status":"Failed","errors":[{"code":"ConfigurationConflict","message":"Conflicts
      found when trying to apply. Will not continue due to resolve conflicts mode."}]}}}'
    observedGeneration: 2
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
      circumstances: 536e80e25eb95e32cc126a92e98690c5
      operation: CreateAddon
      request: 00184defc946f2d47ca8812bab30b889
      result: Applied
      time: "2026-12-29T03:54:15Z"
    - attempts: 1
      circumstances: 613244c6afbe4afe2cb8ab8911e162c6
      operation: UpdateAddon
      request: d5412d01d2e92ccf3109f8e757b226c6
      result: Accepted
      time: "2026-12-29T03:54:15Z"
- apiVersion: ec2.steady.crossplane.io/v1alpha1
  kind: TransitGatewayVPCAttachment
  metadata:
    annotations:
      crossplane.io/external-create-pending: "2026-12-29T03:54:21Z"
      crossplane.io/external-create-succeeded: "2026-12-29T03:54:21Z"
      crossplane.io/external-name: tgw-attach-0d68882679158b854
      steady.crossplane.io/memory: '{"v":1,"uid":"5e8a73c8-568d-4534-a336-132db9b2933c","revision":3,"account":"111122223333","region":"us-east-1","name":"tgw-attach-0d68882679158b854","createdAt":"2026-12-29T03:54:15Z","tags":["name"],"kind":{"guard":{"spec":"955bb97bf7a52b5063c550fa9487754d","selector":"0a37e6a35dab3cdabc7342ebee936ad6","agreed":true,"candidate":{"result":"0da3d29f93b12097066cdf5ab6e72075","since":"2026-12-29T03:54:15Z"}}}}'
    creationTimestamp: "2026-12-29T03:54:19Z"
    finalizers:
    - finalizer.managedresource.crossplane.io
    generation: 1
    name: held
    namespace: w1
    resourceVersion: "335"
    uid: 5e8a73c8-568d-4534-a336-132db9b2933c
  spec:
    forProvider:
      region: us-east-1
      subnetTagSelector:
        matchTags:
          set: blue
      tags:
        name: held
      transitGatewayId: tgw-05446d60f2824eb3e
      vpcId: vpc-003ff1e835f45abdd
    managementPolicies:
    - '*'
    providerConfigRef:
      kind: ClusterProviderConfig
      name: w1
  status:
    atProvider:
      applianceModeSupport: disable
      arn: arn:aws:ec2:us-east-1:111122223333:transit-gateway-attachment/tgw-attach-0d68882679158b854
      availabilityZones:
      - us-east-1a
      - us-east-1b
      creationTime: "2026-12-29T03:54:15Z"
      dnsSupport: enable
      id: tgw-attach-0d68882679158b854
      ipv6Support: disable
      securityGroupReferencingSupport: enable
      state: available
      subnetIds:
      - subnet-0685a58f96f17de34
      - subnet-0be70eca5df41a8a6
      subnets:
      - availabilityZone: us-east-1b
        availabilityZoneId: use1-az2
        id: subnet-0685a58f96f17de34
      - availabilityZone: us-east-1a
        availabilityZoneId: use1-az1
        id: subnet-0be70eca5df41a8a6
      tags:
        name: held
        steady.crossplane.io/uid: 5e8a73c8-568d-4534-a336-132db9b2933c
      transitGatewayId: tgw-05446d60f2824eb3e
      vpcId: vpc-003ff1e835f45abdd
      vpcOwnerId: "111122223333"
    conditions:
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      message: subnetTagSelector now matches only subnet-0be70eca5df41a8a6, which
        would cut off us-east-1b (subnet-0685a58f96f17de34); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "False"
      type: ReferencesResolved
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      observedGeneration: 1
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      message: subnetTagSelector now matches only subnet-0be70eca5df41a8a6, which
        would cut off us-east-1b (subnet-0685a58f96f17de34); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "False"
      type: Synced
    - lastTransitionTime: "2026-12-29T03:54:15Z"
      message: subnetTagSelector now matches only subnet-0be70eca5df41a8a6, which
        would cut off us-east-1b (subnet-0685a58f96f17de34); restore the missing match,
        or, to drop the zone, set subnetCount to 1 or edit the selector
      observedGeneration: 1
      reason: ZoneWouldBeLost
      status: "True"
      type: Stalled
    memory: '{"v":1,"uid":"5e8a73c8-568d-4534-a336-132db9b2933c","revision":3,"account":"111122223333","region":"us-east-1","name":"tgw-attach-0d68882679158b854","createdAt":"2026-12-29T03:54:15Z","tags":["name"],"kind":{"guard":{"spec":"955bb97bf7a52b5063c550fa9487754d","selector":"0a37e6a35dab3cdabc7342ebee936ad6","agreed":true,"candidate":{"result":"0da3d29f93b12097066cdf5ab6e72075","since":"2026-12-29T03:54:15Z"}}}}'
    observedGeneration: 1
    pendingChanges:
    - spec.forProvider.subnetTagSelector
    references:
    - field: subnetTagSelector
      targets:
      - value: subnet-0be70eca5df41a8a6
    writes:
    - attempts: 1
      circumstances: 536e80e25eb95e32cc126a92e98690c5
      operation: CreateTransitGatewayVpcAttachment
      request: 36251dae1b6dc4a99c0e49b12686eb82
      result: Applied
      time: "2026-12-29T03:54:15Z"
Time: "2026-12-29T03:55:15Z"
