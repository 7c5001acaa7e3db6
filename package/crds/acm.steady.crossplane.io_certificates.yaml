---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: certificates.acm.steady.crossplane.io
spec:
  group: acm.steady.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    - steady
    kind: Certificate
    listKind: CertificateList
    plural: certificates
    shortNames:
    - acmcert
    singular: certificate
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.atProvider.domainName
      name: DOMAIN
      type: string
    - jsonPath: .status.atProvider.status
      name: STATE
      type: string
    - jsonPath: .status.atProvider.notAfter
      name: EXPIRES
      type: string
    - jsonPath: .status.conditions[?(@.type=='AutoRenewable')].reason
      name: AUTO-RENEWAL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=='Renewed')].reason
      name: RENEWAL
      priority: 1
      type: string
    - jsonPath: .status.atProvider.id
      name: EXTERNAL-NAME
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          A Certificate is a certificate in AWS Certificate Manager: public, private or
          imported. Its external name is its ARN.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: The desired state. The provider never writes it.
            properties:
              deletionPolicy:
                description: |-
                  Orphan keeps the resource in AWS when the object is deleted, whatever managementPolicies say.
                  With Delete, or if this is unset, managementPolicies decide.
                enum:
                - Orphan
                - Delete
                type: string
              forProvider:
                description: The certificate in AWS. A field that is unset is not
                  managed.
                properties:
                  certificateAuthorityArn:
                    description: The private CA that issues the certificate. With
                      no CA it is public.
                    maxLength: 256
                    pattern: ^arn:aws[a-z-]*:acm-pca:[a-z0-9-]+:\d{12}:certificate-authority/[\w-]+$
                    type: string
                  certificateAuthorityArnRef:
                    description: Names another provider's CertificateAuthority. It
                      takes precedence over the ARN.
                    properties:
                      name:
                        description: The object's name.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: |-
                          The object's namespace. Default: this resource's own, and the
                          cluster-scoped kinds. Another one needs the operator's permission.
                        maxLength: 63
                        type: string
                      policy:
                        description: 'When to resolve. Default: on every change.'
                        properties:
                          resolution:
                            description: |-
                              Accepted so that other providers' manifests apply. Under both values, a
                              reference that does not resolve holds only the change that needs it.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Always, the default, follows the targets. IfNotPresent keeps the result
                              that AWS has until the reference or selector itself is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    required:
                    - name
                    type: object
                  certificateAuthorityArnSelector:
                    description: Selects another provider's CertificateAuthority.
                      It takes precedence over the ref.
                    properties:
                      matchControllerRef:
                        description: |-
                          Selects only objects with the same controller as this resource, such as
                          those of the same composite.
                        type: boolean
                      matchExpressions:
                        description: Requirements that an object's labels must meet.
                        items:
                          description: |-
                            A label selector requirement is a selector that contains values, a key, and an operator that
                            relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector
                                applies to.
                              type: string
                            operator:
                              description: |-
                                operator represents a key's relationship to a set of values.
                                Valid operators are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: |-
                                values is an array of string values. If the operator is In or NotIn,
                                the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                the values array must be empty. This array is replaced during a strategic
                                merge patch.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                        x-kubernetes-validations:
                        - message: operator must be In or NotIn with values, or Exists
                            or DoesNotExist without
                          rule: 'self.all(e, size(e.?values.orValue([])) > 0 ? e.operator
                            in [''In'', ''NotIn''] : e.operator in [''Exists'', ''DoesNotExist''])'
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that an object must have.
                        type: object
                      namespace:
                        description: |-
                          The namespace to search. Default: this resource's own, and the
                          cluster-scoped kinds. Another one needs the operator's permission.
                        maxLength: 63
                        type: string
                      policy:
                        description: 'When to resolve. Default: on every change.'
                        properties:
                          resolution:
                            description: |-
                              Accepted so that other providers' manifests apply. Under both values, a
                              reference that does not resolve holds only the change that needs it.
                            enum:
                            - Required
                            - Optional
                            type: string
                          resolve:
                            description: |-
                              Always, the default, follows the targets. IfNotPresent keeps the result
                              that AWS has until the reference or selector itself is edited.
                            enum:
                            - Always
                            - IfNotPresent
                            type: string
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: 'an empty selector would match everything: set matchLabels,
                        matchExpressions or matchControllerRef'
                      rule: size(self.?matchLabels.orValue({})) > 0 || size(self.?matchExpressions.orValue([]))
                        > 0 || self.?matchControllerRef.orValue(false)
                  certificateUsage:
                    description: What an N2 certificate authenticates. AWS's default
                      is both sides.
                    enum:
                    - CLIENT_AND_SERVER_AUTH
                    - CLIENT_AUTH_ONLY
                    type: string
                  dnsValidation:
                    description: Has the provider create the DNS records that validate
                      the names.
                    properties:
                      route53:
                        description: Creates the records in Route 53, and never changes
                          or deletes one.
                        properties:
                          hostedZoneIds:
                            description: 'The zones to choose from. Default: all public
                              zones of the account.'
                            items:
                              maxLength: 32
                              pattern: ^[A-Z0-9]+$
                              type: string
                            maxItems: 100
                            type: array
                            x-kubernetes-list-type: set
                          providerConfigRef:
                            description: 'The config of the account that has the zones.
                              Default: the certificate''s own.'
                            properties:
                              kind:
                                default: ClusterProviderConfig
                                description: ClusterProviderConfig, or ProviderConfig
                                  for one in this resource's namespace.
                                enum:
                                - ClusterProviderConfig
                                - ProviderConfig
                                type: string
                              name:
                                description: The config's name.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                        type: object
                    required:
                    - route53
                    type: object
                  domainName:
                    description: |-
                      The certificate's first name, such as www.example.org or *.example.org, with no dot at the end.
                      It is needed to request a certificate. With importFrom, it is a name that every
                      imported certificate must cover.
                    maxLength: 64
                    pattern: ^(\*\.)?([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?\.)+[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$
                    type: string
                    x-kubernetes-validations:
                    - message: must be a DNS name such as www.example.org or *.example.org,
                        with no dot at the end
                      rule: self.matches('^[A-Za-z0-9*][A-Za-z0-9.-]*[A-Za-z0-9]$')
                  exportTo:
                    description: |-
                      Keeps the certificate and its private key in a Secret, which the provider
                      creates. An export makes AWS renew the certificate; public renewals are billed.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations for the Secret of exportTo.
                        maxProperties: 64
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels for the Secret of exportTo.
                        maxProperties: 64
                        type: object
                      secretName:
                        description: The Secret's name.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        type: string
                    required:
                    - secretName
                    type: object
                  importFrom:
                    description: |-
                      Imports the certificate from a Secret instead of requesting one, and again,
                      to the same ARN, whenever the Secret holds another.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations for the Secret of exportTo.
                        maxProperties: 64
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels for the Secret of exportTo.
                        maxProperties: 64
                        type: object
                      secretName:
                        description: The Secret's name.
                        maxLength: 253
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        type: string
                    required:
                    - secretName
                    type: object
                    x-kubernetes-validations:
                    - message: 'labels and annotations are for exportTo: the provider
                        only reads this Secret'
                      rule: '!has(self.labels) && !has(self.annotations)'
                  keyAlgorithm:
                    description: |-
                      The key's algorithm. AWS issues RSA_2048 (its default), EC_prime256v1 and
                      EC_secp384r1. A hyphen may stand for the underscore.
                    maxLength: 16
                    pattern: ^(RSA[_-](1024|2048|3072|4096)|EC[_-](prime256v1|secp384r1|secp521r1))$
                    type: string
                  options:
                    description: Options of the request.
                    properties:
                      certificateTransparencyLoggingPreference:
                        description: |-
                          Accepted so that other providers' manifests apply, and without effect: AWS
                          no longer lets a certificate opt out of the transparency logs.
                        enum:
                        - ENABLED
                        - DISABLED
                        type: string
                      export:
                        description: |-
                          Whether a public certificate can be exported, which AWS bills. AWS cannot change it
                          afterwards. Default: DISABLED, but ENABLED under rootHierarchyType.
                        enum:
                        - ENABLED
                        - DISABLED
                        type: string
                    type: object
                  region:
                    description: The AWS region, such as eu-central-1. It cannot be
                      changed.
                    maxLength: 32
                    pattern: ^[a-z]{2,4}(-[a-z]+)+-\d{1,2}$
                    type: string
                    x-kubernetes-validations:
                    - message: region cannot be changed
                      rule: self == oldSelf
                  renewCertificate:
                    description: |-
                      Renews the certificate once for each change from false or unset to true.
                      The value that it has when the certificate is created or adopted causes no renewal.
                    type: boolean
                  renewal:
                    description: More ways to request a renewal, and the least time
                      between two renewals.
                    properties:
                      minInterval:
                        description: |-
                          The least time between two renewals that the provider starts. Requests made
                          meanwhile merge into one. Default: 24h. It may be 0s.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration in h, m or s, such as 24h or
                            0s
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                            && duration(self) >= duration('0s')
                      renewBefore:
                        description: |-
                          Renews this long before expiry, such as 720h, once for each serial number.
                          It is capped at half the certificate's life.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration above zero in h, m or s, such
                            as 720h for 30 days
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                            && duration(self) > duration('0s')
                      trigger:
                        description: |-
                          Renews once when it rises above the highest value handled so far. The value
                          that it has when the certificate is created or adopted causes no renewal. A whole number.
                        minimum: 0
                        multipleOf: 1
                        type: number
                        x-kubernetes-validations:
                        - message: must be a whole number
                          rule: self >= 9007199254740992.0 || self == double(int(self))
                    type: object
                  replacementGracePeriod:
                    description: |-
                      How long a replaced certificate is kept after its successor has taken its place, for
                      those who have copied its ARN. Deleting the object does not wait for that. Default: 24h.
                      It may be 0s.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration in h, m or s, such as 168h for a
                        week, or 0s
                      rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$') && duration(self)
                        >= duration('0s')
                  replacementPolicy:
                    description: |-
                      Whether the provider may replace the certificate, which changes its ARN. Under
                      CreateBeforeDelete the names, key algorithm, CA and export option can be edited,
                      and a certificate that has failed or expired is requested again. Default: Never.
                    enum:
                    - Never
                    - CreateBeforeDelete
                    type: string
                  rootHierarchyType:
                    description: Issues the certificate from one of Amazon's N2 root
                      hierarchies, in place of ACM's usual roots.
                    enum:
                    - N2_AMAZON_MANAGED
                    - N2_SFG2_AMAZON_MANAGED
                    type: string
                  subjectAlternativeNames:
                    description: |-
                      Further names. Order, letter case and repeating domainName do not matter. An empty
                      list means that there are none. With importFrom, every imported certificate must
                      cover these names.
                    items:
                      maxLength: 253
                      pattern: ^(\*\.)?([A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?\.)+[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$
                      type: string
                      x-kubernetes-validations:
                      - message: must be a DNS name such as www.example.org or *.example.org,
                          with no dot at the end
                        rule: self.matches('^[A-Za-z0-9*][A-Za-z0-9.-]*[A-Za-z0-9]$')
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  tags:
                    additionalProperties:
                      type: string
                    description: AWS tags. Tags that others set are left alone.
                    maxProperties: 49
                    type: object
                    x-kubernetes-validations:
                    - message: 'a tag key cannot be empty, start with aws: or be steady.crossplane.io/uid'
                      rule: self.all(k, size(k) > 0 && !k.startsWith('aws:') && k
                        != 'steady.crossplane.io/uid')
                  validationMethod:
                    description: |-
                      How you prove that the names of a public certificate are yours. Unset means DNS
                      for a new certificate or a successor. DNS also moves an existing one from EMAIL, in
                      place. ACM ends email validation in 2027.
                    enum:
                    - DNS
                    - EMAIL
                    type: string
                  validationOption:
                    description: Where validation emails go. Used only in the request.
                    items:
                      description: A ValidationOption says where the validation email
                        for a name goes.
                      properties:
                        domainName:
                          description: One of the certificate's names.
                          maxLength: 253
                          type: string
                        validationDomain:
                          description: 'The domain that gets the email: the name itself,
                            or a domain above it.'
                          maxLength: 253
                          type: string
                      required:
                      - domainName
                      - validationDomain
                      type: object
                    maxItems: 100
                    type: array
                    x-kubernetes-list-map-keys:
                    - domainName
                    x-kubernetes-list-type: map
                required:
                - region
                type: object
                x-kubernetes-validations:
                - message: 'importFrom takes everything from the Secret: remove the
                    fields that request a certificate, such as keyAlgorithm'
                  rule: '!has(self.importFrom) || !(has(self.keyAlgorithm) || has(self.validationMethod)
                    || has(self.validationOption) || has(self.rootHierarchyType) ||
                    has(self.options) || has(self.certificateAuthorityArn) || has(self.certificateAuthorityArnRef)
                    || has(self.certificateAuthorityArnSelector))'
                - message: 'exportTo cannot be used with importFrom: AWS does not
                    export imported certificates'
                  rule: '!(has(self.importFrom) && has(self.exportTo))'
                - message: rootHierarchyType cannot be used with a certificate authority
                  rule: '!has(self.rootHierarchyType) || !(has(self.certificateAuthorityArn)
                    || has(self.certificateAuthorityArnRef) || has(self.certificateAuthorityArnSelector))'
                - message: rootHierarchyType needs validationMethod DNS
                  rule: '!has(self.rootHierarchyType) || self.?validationMethod.orValue(''DNS'')
                    == ''DNS'''
                - message: certificateUsage needs rootHierarchyType
                  rule: '!has(self.certificateUsage) || has(self.rootHierarchyType)'
                - message: certificateUsage CLIENT_AUTH_ONLY needs rootHierarchyType
                    N2_AMAZON_MANAGED
                  rule: self.?certificateUsage.orValue('none') != 'CLIENT_AUTH_ONLY'
                    || self.?rootHierarchyType.orValue('none') == 'N2_AMAZON_MANAGED'
                - message: 'dnsValidation is for public certificates: AWS validates
                    neither a private nor an imported one'
                  rule: '!has(self.dnsValidation) || !(has(self.importFrom) || has(self.certificateAuthorityArn)
                    || has(self.certificateAuthorityArnRef) || has(self.certificateAuthorityArnSelector))'
                - message: dnsValidation needs validationMethod DNS
                  rule: '!has(self.dnsValidation) || self.?validationMethod.orValue(''DNS'')
                    == ''DNS'''
              managementPolicies:
                default:
                - '*'
                description: |-
                  THIS IS A BETA FIELD. It is on by default but can be opted out
                  through a Crossplane feature flag.
                  ManagementPolicies specify the array of actions Crossplane is allowed to
                  take on the managed and external resources.
                  See the design doc for more information: https://github.com/crossplane/crossplane/blob/499895a25d1a1a0ba1604944ef98ac7a1a71f197/design/design-doc-observe-only-resources.md?plain=1#L223
                  and this one: https://github.com/crossplane/crossplane/blob/444267e84783136daa93568b364a5f01228cacbe/design/one-pager-ignore-changes.md
                items:
                  description: |-
                    A ManagementAction represents an action that the Crossplane controllers
                    can take on an external resource.
                  enum:
                  - Observe
                  - Create
                  - Update
                  - Delete
                  - LateInitialize
                  - '*'
                  type: string
                type: array
              providerConfigRef:
                default:
                  kind: ClusterProviderConfig
                  name: default
                description: |-
                  ProviderConfigReference specifies how the provider that will be used to
                  create, observe, update, and delete this managed resource should be
                  configured.
                properties:
                  kind:
                    default: ClusterProviderConfig
                    description: Kind of the referenced object.
                    type: string
                  name:
                    description: Name of the referenced object.
                    type: string
                required:
                - kind
                - name
                type: object
              writeConnectionSecretToRef:
                description: |-
                  WriteConnectionSecretToReference specifies the namespace and name of a
                  Secret to which any connection details for this managed resource should
                  be written. Connection details frequently include the endpoint, username,
                  and password required to connect to the managed resource.
                properties:
                  name:
                    description: Name of the secret.
                    type: string
                required:
                - name
                type: object
            required:
            - forProvider
            type: object
          status:
            default:
              observedGeneration: -1
            description: |-
              The observed state. Until the first reconcile, observedGeneration is -1,
              so that no tool reports the resource as ready.
            properties:
              atProvider:
                description: The certificate as AWS shows it.
                properties:
                  arn:
                    description: The certificate's ARN.
                    type: string
                  certificateAuthorityArn:
                    description: The private CA that issued it.
                    type: string
                  certificateUsage:
                    description: What an N2 certificate authenticates.
                    type: string
                  chainFingerprint:
                    description: A SHA-256 digest of its chain. Read only under importFrom.
                    type: string
                  domainName:
                    description: The certificate's first name.
                    maxLength: 253
                    type: string
                  domainValidationOptions:
                    description: |-
                      The DNS records that validate the names: sorted, without duplicates, shown
                      once AWS has all of them, and never removed afterwards.
                    items:
                      description: A ValidationRecord is a DNS record that proves
                        that a name is yours.
                      properties:
                        domainName:
                          description: The name that the record validates. It serves
                            that name's wildcard too.
                          type: string
                        resourceRecordName:
                          description: The record's name.
                          type: string
                        resourceRecordType:
                          description: 'The record''s type: CNAME.'
                          type: string
                        resourceRecordValue:
                          description: The record's value.
                          type: string
                        validationStatus:
                          description: |-
                            PENDING_VALIDATION, SUCCESS or FAILED. During a renewal or a move from email
                            it is that of the renewal or the move. It is absent while AWS does not show the record.
                          type: string
                      required:
                      - domainName
                      - resourceRecordName
                      - resourceRecordType
                      - resourceRecordValue
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  failureReason:
                    description: Why the request failed, such as CAA_ERROR.
                    type: string
                  fingerprint:
                    description: The SHA-256 fingerprint of the certificate. Read
                      only under importFrom.
                    type: string
                  id:
                    description: The certificate's ARN, as its external name.
                    type: string
                  inUseBy:
                    description: 'The ARNs of the AWS resources that use it: the first
                      500.'
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  keyAlgorithm:
                    description: 'The key''s algorithm, spelled as in the spec: RSA_2048.'
                    maxLength: 64
                    type: string
                  managedBy:
                    description: |-
                      CloudFront or ACME, if one of those manages the certificate. The provider then only
                      observes it.
                    type: string
                  notAfter:
                    description: When it expires.
                    format: date-time
                    type: string
                  notBefore:
                    description: When it becomes valid.
                    format: date-time
                    type: string
                  options:
                    description: The options that AWS reports.
                    properties:
                      certificateTransparencyLoggingPreference:
                        description: |-
                          Accepted so that other providers' manifests apply, and without effect: AWS
                          no longer lets a certificate opt out of the transparency logs.
                        enum:
                        - ENABLED
                        - DISABLED
                        type: string
                      export:
                        description: |-
                          Whether a public certificate can be exported, which AWS bills. AWS cannot change it
                          afterwards. Default: DISABLED, but ENABLED under rootHierarchyType.
                        enum:
                        - ENABLED
                        - DISABLED
                        type: string
                    type: object
                  pendingNames:
                    description: |-
                      The names that AWS waits to validate, by DNS or by email: for issuance, for a
                      renewal, or for a move to DNS.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  readyForRenewal:
                    description: |-
                      Whether it is inside its renewal window: renewal.renewBefore, or else AWS's.
                      It is information, and never causes a renewal.
                    type: boolean
                  renewalEligibility:
                    description: ELIGIBLE while it is in use, or has been exported
                      since it was last issued.
                    type: string
                  renewalSummary:
                    description: 'AWS''s latest renewal: at most one item.'
                    items:
                      description: A RenewalSummary is AWS's account of a renewal.
                      properties:
                        renewalStatus:
                          description: PENDING_AUTO_RENEWAL, PENDING_VALIDATION, SUCCESS
                            or FAILED.
                          type: string
                        renewalStatusReason:
                          description: Why the renewal cannot proceed, such as PCA_ACCESS_DENIED.
                          type: string
                        updatedAt:
                          description: When AWS last changed this summary.
                          format: date-time
                          type: string
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  rootHierarchyType:
                    description: The N2 hierarchy that issued it.
                    type: string
                  serial:
                    description: The serial number. Each renewal changes it.
                    type: string
                  status:
                    description: AWS's state, such as PENDING_VALIDATION, ISSUED,
                      EXPIRED or FAILED.
                    type: string
                  subjectAlternativeNames:
                    description: |-
                      All of its names, sorted, in lower case. An imported certificate with more
                      than 100 shows the first 100.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  tags:
                    additionalProperties:
                      type: string
                    description: All of its tags.
                    type: object
                  type:
                    description: AMAZON_ISSUED, PRIVATE or IMPORTED.
                    type: string
                  validationEmails:
                    description: 'The addresses that get validation emails: the first
                      500.'
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  validationMethod:
                    description: 'How a public certificate is validated: DNS, EMAIL
                      or HTTP.'
                    type: string
                  validationMethodUpdate:
                    description: |-
                      The state of a move from EMAIL to DNS validation: PENDING_DOMAIN_VALIDATION,
                      SUCCESS or FAILED.
                    type: string
                  validationOption:
                    description: Where validation emails go, for each name.
                    items:
                      description: A ValidationOption says where the validation email
                        for a name goes.
                      properties:
                        domainName:
                          description: One of the certificate's names.
                          maxLength: 253
                          type: string
                        validationDomain:
                          description: 'The domain that gets the email: the name itself,
                            or a domain above it.'
                          maxLength: 253
                          type: string
                      required:
                      - domainName
                      - validationDomain
                      type: object
                    maxItems: 100
                    type: array
                    x-kubernetes-list-map-keys:
                    - domainName
                    x-kubernetes-list-type: map
                type: object
                x-kubernetes-map-type: atomic
              conditions:
                description: Conditions of the resource.
                items:
                  description: A Condition that may apply to a resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        LastTransitionTime is the last time this condition transitioned from one
                        status to another.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        A Message containing details about this condition's last transition from
                        one status to another, if any.
                      type: string
                    observedGeneration:
                      description: |-
                        ObservedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: A Reason for this condition's last transition from
                        one status to another.
                      type: string
                    status:
                      description: Status of this condition; is it currently True,
                        False, or Unknown?
                      type: string
                    type:
                      description: |-
                        Type of this condition. At most one of each condition type may apply to
                        a resource at any point in time.
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              dnsValidation:
                description: What the provider last found of the validation records
                  in Route 53.
                properties:
                  inputs:
                    description: |-
                      A digest of the spec's generation and the last reconcile request. When it
                      changes, all records are checked again.
                    type: string
                  records:
                    description: The records that have been checked.
                    items:
                      description: A DNSRecord is a validation record as Route 53
                        has it.
                      properties:
                        hostedZoneId:
                          description: The ID of the zone that it belongs in.
                          type: string
                        hostedZoneName:
                          description: The name of that zone.
                          type: string
                        message:
                          description: Why the record cannot be created.
                          type: string
                        name:
                          description: The record's name, as in domainValidationOptions.
                          type: string
                        state:
                          description: Present, Missing, Conflict, Delegated, NoZone,
                            AmbiguousZone or Unreadable.
                          type: string
                        validationStatus:
                          description: The name's validationStatus at the time of
                            the check.
                          type: string
                      required:
                      - name
                      - state
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - inputs
                type: object
              lastHandledReconcileAt:
                description: |-
                  LastHandledReconcileAt holds the value of the most recent
                  reconcile-requested-at annotation token that the controller has
                  processed. Users can compare this to the annotation to determine
                  whether a reconcile request has been handled.
                type: string
              memory:
                description: |-
                  A copy of the steady.crossplane.io/memory annotation, from which the
                  provider restores it after a kubectl replace.
                type: string
              observedGeneration:
                description: |-
                  ObservedGeneration is the latest metadata.generation
                  which resulted in either a ready state, or stalled due to error
                  it can not recover from without human intervention.
                format: int64
                type: integer
              ownership:
                description: |-
                  Whether the resource in atProvider is this object's: Owner if it is, None if it is
                  another's or is only observed, and OtherAccount for an attachment of another
                  account's VPC.
                type: string
              pendingChanges:
                description: |-
                  The fields in which AWS differs from the spec, under every management
                  policy. A resource that does not exist yet shows as spec.forProvider.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              predecessors:
                description: The certificates that were replaced or dropped, and are
                  not deleted yet.
                items:
                  description: A Predecessor is a certificate that the object no longer
                    stands for.
                  properties:
                    arn:
                      description: Its ARN.
                      type: string
                    inUseBy:
                      description: 'The ARNs of the AWS resources that still use it:
                        the first 500.'
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    keptUntil:
                      description: When its replacementGracePeriod ends. It is not
                        deleted before that.
                      format: date-time
                      type: string
                  required:
                  - arn
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              references:
                description: What each reference and selector resolved to.
                items:
                  description: A ResolvedReference shows what a reference or selector
                    resolved to.
                  properties:
                    field:
                      description: The field of spec.forProvider, such as subnetIdSelector.
                      type: string
                    targets:
                      description: What it matched.
                      items:
                        description: A ResolvedTarget is one match of a reference
                          or selector.
                        properties:
                          object:
                            description: |-
                              The object, as Kind.group/name or Kind.group/namespace/name. Empty for a
                              match by AWS tags.
                            type: string
                          value:
                            description: Its ID, name or ARN in AWS. Empty while it
                              has none.
                            type: string
                        type: object
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - field
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              renewal:
                description: When the next renewal is due, and which requests have
                  been handled.
                properties:
                  handledRenewCertificate:
                    description: 'Whether renewCertificate: true has been handled.
                      Setting it to false clears this.'
                    type: boolean
                  handledTrigger:
                    description: The highest renewal.trigger that has been handled.
                    format: int64
                    type: integer
                  lastRequestedAt:
                    description: When the provider last asked AWS for a renewal.
                    format: date-time
                    type: string
                  lastRequestedSerial:
                    description: The serial number that the certificate had then.
                    type: string
                  renewalTime:
                    description: |-
                      When the next renewal is due: by renewal.renewBefore, or at the start of AWS's own
                      renewal window, whichever comes first. It is absent if neither will renew the certificate.
                    format: date-time
                    type: string
                required:
                - handledRenewCertificate
                - handledTrigger
                type: object
              successor:
                description: The certificate that takes the place of the one in atProvider
                  once it is issued.
                properties:
                  arn:
                    description: Its ARN.
                    type: string
                  domainValidationOptions:
                    description: The DNS records that validate its names.
                    items:
                      description: A ValidationRecord is a DNS record that proves
                        that a name is yours.
                      properties:
                        domainName:
                          description: The name that the record validates. It serves
                            that name's wildcard too.
                          type: string
                        resourceRecordName:
                          description: The record's name.
                          type: string
                        resourceRecordType:
                          description: 'The record''s type: CNAME.'
                          type: string
                        resourceRecordValue:
                          description: The record's value.
                          type: string
                        validationStatus:
                          description: |-
                            PENDING_VALIDATION, SUCCESS or FAILED. During a renewal or a move from email
                            it is that of the renewal or the move. It is absent while AWS does not show the record.
                          type: string
                      required:
                      - domainName
                      - resourceRecordName
                      - resourceRecordType
                      - resourceRecordValue
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  failureReason:
                    description: Why the request failed, such as CAA_ERROR.
                    type: string
                  status:
                    description: AWS's state, such as PENDING_VALIDATION or FAILED.
                    type: string
                  subjectAlternativeNames:
                    description: All of its names, sorted, in lower case.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  validationEmails:
                    description: 'The addresses that get its validation emails: the
                      first 500.'
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                required:
                - arn
                type: object
              warnings:
                description: Problems that need attention but block no change. Each
                  is also reported as an event.
                items:
                  description: A Warning is something that deserves attention.
                  properties:
                    message:
                      description: The problem, and what to do about it.
                      type: string
                    reason:
                      description: The kind of warning, as in its event.
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              writes:
                description: The provider's latest write to AWS for each operation.
                  The provider uses it to space out retries.
                items:
                  description: A Write records a request to AWS.
                  properties:
                    attempts:
                      description: How often in a row the same request was sent, with
                        the same result.
                      format: int32
                      type: integer
                    circumstances:
                      description: |-
                        A digest of the spec's generation, the credentials' version and the last
                        reconcile request. When it changes, a failed request is sent again at once.
                      type: string
                    message:
                      description: The error, if there was one.
                      type: string
                    operation:
                      description: The AWS operation. What follows a slash keeps its
                        uses apart, as /uid does for the provider's own tag.
                      type: string
                    reason:
                      description: The reason that Synced gives for the error.
                      type: string
                    request:
                      description: A digest of the request.
                      type: string
                    result:
                      description: 'The result: Accepted, Applied, Deferred, Failed
                        or Refused.'
                      type: string
                    since:
                      description: When AWS began to defer it.
                      format: date-time
                      type: string
                    time:
                      description: When it was last sent.
                      format: date-time
                      type: string
                  required:
                  - attempts
                  - circumstances
                  - operation
                  - request
                  - result
                  - time
                  type: object
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.forProvider.domainName
          message: 'AWS cannot change this once the certificate exists: use the value
            in status.atProvider, create another certificate, or, unless it is imported,
            set replacementPolicy to CreateBeforeDelete'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue(''Never'')
            == ''CreateBeforeDelete'' && oldSelf.status.atProvider.?type.orValue(''none'')
            != ''IMPORTED'') || has(self.spec.forProvider.importFrom) || !self.spec.forProvider.?domainName.hasValue()
            || (oldSelf.spec.forProvider.?domainName.hasValue() && self.spec.forProvider.domainName
            == oldSelf.spec.forProvider.domainName) || (has(oldSelf.status.atProvider.domainName)
            && self.spec.forProvider.domainName.lowerAscii() == oldSelf.status.atProvider.domainName)'
        - fieldPath: .spec.forProvider.subjectAlternativeNames
          message: 'AWS cannot change this once the certificate exists: use the value
            in status.atProvider, create another certificate, or, unless it is imported,
            set replacementPolicy to CreateBeforeDelete'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue(''Never'')
            == ''CreateBeforeDelete'' && oldSelf.status.atProvider.?type.orValue(''none'')
            != ''IMPORTED'') || has(self.spec.forProvider.importFrom) || !self.spec.forProvider.?subjectAlternativeNames.hasValue()
            || (oldSelf.spec.forProvider.?subjectAlternativeNames.hasValue() && self.spec.forProvider.subjectAlternativeNames
            == oldSelf.spec.forProvider.subjectAlternativeNames) || (has(oldSelf.status.atProvider.subjectAlternativeNames)
            && self.spec.forProvider.subjectAlternativeNames.all(n, n.lowerAscii()
            in oldSelf.status.atProvider.subjectAlternativeNames) && oldSelf.status.atProvider.subjectAlternativeNames.all(n,
            n == oldSelf.status.atProvider.domainName || self.spec.forProvider.subjectAlternativeNames.exists(m,
            m.lowerAscii() == n)))'
        - fieldPath: .spec.forProvider.keyAlgorithm
          message: 'AWS cannot change this once the certificate exists: use the value
            in status.atProvider, create another certificate, or, unless it is imported,
            set replacementPolicy to CreateBeforeDelete'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue(''Never'')
            == ''CreateBeforeDelete'' && oldSelf.status.atProvider.?type.orValue(''none'')
            != ''IMPORTED'') || !self.spec.forProvider.?keyAlgorithm.hasValue() ||
            (oldSelf.spec.forProvider.?keyAlgorithm.hasValue() && self.spec.forProvider.keyAlgorithm
            == oldSelf.spec.forProvider.keyAlgorithm) || (has(oldSelf.status.atProvider.keyAlgorithm)
            && self.spec.forProvider.keyAlgorithm.replace(''-'', ''_'') == oldSelf.status.atProvider.keyAlgorithm)'
        - fieldPath: .spec.forProvider.validationMethod
          message: AWS can move a certificate from EMAIL to DNS validation, but not
            back
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?validationMethod.hasValue()
            || (oldSelf.spec.forProvider.?validationMethod.hasValue() && self.spec.forProvider.validationMethod
            == oldSelf.spec.forProvider.validationMethod) || self.spec.forProvider.validationMethod
            == ''DNS'' || oldSelf.status.atProvider.?validationMethod.orValue(''none'')
            != ''DNS'''
        - fieldPath: .spec.forProvider.validationOption
          message: 'AWS cannot change this once the certificate exists: use the value
            in status.atProvider, create another certificate, or, unless it is imported,
            set replacementPolicy to CreateBeforeDelete'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue(''Never'')
            == ''CreateBeforeDelete'' && oldSelf.status.atProvider.?type.orValue(''none'')
            != ''IMPORTED'') || !self.spec.forProvider.?validationOption.hasValue()
            || (oldSelf.spec.forProvider.?validationOption.hasValue() && self.spec.forProvider.validationOption
            == oldSelf.spec.forProvider.validationOption) || (has(oldSelf.status.atProvider.validationOption)
            && self.spec.forProvider.validationOption.all(a, oldSelf.status.atProvider.validationOption.exists(b,
            a.domainName.lowerAscii() == b.domainName && a.validationDomain.lowerAscii()
            == b.validationDomain)))'
        - fieldPath: .spec.forProvider.options.export
          message: 'AWS cannot change this once the certificate exists: use the value
            in status.atProvider, create another certificate, or, unless it is imported,
            set replacementPolicy to CreateBeforeDelete'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue(''Never'')
            == ''CreateBeforeDelete'' && oldSelf.status.atProvider.?type.orValue(''none'')
            != ''IMPORTED'') || !self.spec.forProvider.?options.?export.hasValue()
            || (oldSelf.spec.forProvider.?options.?export.hasValue() && self.spec.forProvider.options.export
            == oldSelf.spec.forProvider.options.export) || (self.spec.forProvider.options.export
            == ''ENABLED'') == (oldSelf.status.atProvider.?options.?export.orValue(''DISABLED'')
            == ''ENABLED'')'
        - fieldPath: .spec.forProvider.certificateAuthorityArn
          message: 'AWS cannot change this once the certificate exists: use the value
            in status.atProvider, create another certificate, or, unless it is imported,
            set replacementPolicy to CreateBeforeDelete'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || (self.spec.forProvider.?replacementPolicy.orValue(''Never'')
            == ''CreateBeforeDelete'' && oldSelf.status.atProvider.?type.orValue(''none'')
            != ''IMPORTED'') || !self.spec.forProvider.?certificateAuthorityArn.hasValue()
            || (oldSelf.spec.forProvider.?certificateAuthorityArn.hasValue() && self.spec.forProvider.certificateAuthorityArn
            == oldSelf.spec.forProvider.certificateAuthorityArn) || (has(oldSelf.status.atProvider.certificateAuthorityArn)
            && self.spec.forProvider.certificateAuthorityArn == oldSelf.status.atProvider.certificateAuthorityArn)'
        - fieldPath: .spec.forProvider.rootHierarchyType
          message: 'AWS cannot change this once the certificate exists: use the value
            in status.atProvider, or create another certificate'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?rootHierarchyType.hasValue()
            || (oldSelf.spec.forProvider.?rootHierarchyType.hasValue() && self.spec.forProvider.rootHierarchyType
            == oldSelf.spec.forProvider.rootHierarchyType) || (has(oldSelf.status.atProvider.rootHierarchyType)
            && self.spec.forProvider.rootHierarchyType == oldSelf.status.atProvider.rootHierarchyType)'
        - fieldPath: .spec.forProvider.certificateUsage
          message: 'AWS cannot change this once the certificate exists: use the value
            in status.atProvider, or create another certificate'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?certificateUsage.hasValue()
            || (oldSelf.spec.forProvider.?certificateUsage.hasValue() && self.spec.forProvider.certificateUsage
            == oldSelf.spec.forProvider.certificateUsage) || (has(oldSelf.status.atProvider.certificateUsage)
            && self.spec.forProvider.certificateUsage == oldSelf.status.atProvider.certificateUsage)'
        - fieldPath: .spec.forProvider.importFrom
          message: 'only a certificate that was imported can be imported again: create
            another certificate'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?importFrom.hasValue()
            || (oldSelf.spec.forProvider.?importFrom.hasValue() && self.spec.forProvider.importFrom.secretName
            == oldSelf.spec.forProvider.importFrom.secretName) || oldSelf.status.atProvider.?type.orValue(''none'')
            == ''IMPORTED'''
    served: true
    storage: true
    subresources:
      status: {}
