---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: transitgatewayvpcattachments.ec2.steady.crossplane.io
spec:
  group: ec2.steady.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    - steady
    kind: TransitGatewayVPCAttachment
    listKind: TransitGatewayVPCAttachmentList
    plural: transitgatewayvpcattachments
    shortNames:
    - tgwattach
    singular: transitgatewayvpcattachment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=='Synced')].status
      name: SYNCED
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: READY
      type: string
    - jsonPath: .status.atProvider.id
      name: EXTERNAL-NAME
      type: string
    - jsonPath: .status.atProvider.state
      name: STATE
      type: string
    - jsonPath: .status.atProvider.availabilityZones
      name: ZONES
      type: string
    - jsonPath: .status.atProvider.vpcId
      name: VPC
      priority: 1
      type: string
    - jsonPath: .status.atProvider.transitGatewayId
      name: GATEWAY
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          A TransitGatewayVPCAttachment attaches a VPC to a transit gateway, through one
          subnet in each availability zone. Its external name is its ID.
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
                description: The attachment in AWS. A field that is unset is not managed.
                properties:
                  applianceModeSupport:
                    description: |-
                      Whether a flow keeps to one zone in both directions, as stateful appliances
                      need. AWS's default is disable.
                    enum:
                    - enable
                    - disable
                    type: string
                  associationRouteTableId:
                    description: |-
                      The route table that routes the VPC's traffic. An edit moves the attachment to
                      another, which is a short outage.
                    maxLength: 32
                    pattern: ^tgw-rtb-[0-9a-f]{8,17}$
                    type: string
                  associationRouteTableIdRef:
                    description: Names another provider's TransitGatewayRouteTable.
                      It takes precedence over the ID.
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
                  associationRouteTableIdSelector:
                    description: |-
                      Selects another provider's TransitGatewayRouteTable. It takes precedence over the ref. Only an
                      edit of the selector moves the attachment.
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
                  dnsSupport:
                    description: |-
                      Whether public DNS names resolve to private addresses across the gateway.
                      AWS's default is enable.
                    enum:
                    - enable
                    - disable
                    type: string
                  gatewayOwner:
                    description: |-
                      Has the provider accept the attachment, and make the route table calls, in the
                      account that owns a shared gateway.
                    properties:
                      providerConfigRef:
                        description: That account's config. Whoever may use it may
                          choose their own route table.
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
                      tags:
                        additionalProperties:
                          type: string
                        description: |-
                          The tags that the gateway's owner sees on the attachment, such as Name. AWS keeps
                          each account's tags apart. That config's defaultTags are set with them, and tags
                          that others set are left alone.
                        maxProperties: 49
                        type: object
                        x-kubernetes-validations:
                        - message: 'a tag key cannot be empty, start with aws: or
                            be steady.crossplane.io/uid'
                          rule: self.all(k, size(k) > 0 && !k.startsWith('aws:') &&
                            k != 'steady.crossplane.io/uid')
                    required:
                    - providerConfigRef
                    type: object
                  ipv6Support:
                    description: Whether the attachment carries IPv6. AWS's default
                      is disable.
                    enum:
                    - enable
                    - disable
                    type: string
                  propagationRouteTableIdRefs:
                    description: Names another provider's TransitGatewayRouteTables.
                      It takes precedence over the IDs.
                    items:
                      description: A Reference names an object of another provider.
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
                    maxItems: 100
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  propagationRouteTableIdSelector:
                    description: |-
                      Selects another provider's TransitGatewayRouteTables, and follows them. It takes precedence over
                      the refs. A table is dropped only after an edit of the selector.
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
                  propagationRouteTableIds:
                    description: |-
                      The route tables that learn the VPC's routes. Of those that leave the list, the
                      provider disables only what it has enabled. An empty list drops the last.
                    items:
                      maxLength: 32
                      pattern: ^tgw-rtb-[0-9a-f]{8,17}$
                      type: string
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: atomic
                  region:
                    description: The AWS region, such as us-west-1. It cannot be changed.
                    maxLength: 32
                    pattern: ^[a-z]{2,4}(-[a-z]+)+-\d{1,2}$
                    type: string
                    x-kubernetes-validations:
                    - message: region cannot be changed
                      rule: self == oldSelf
                  securityGroupReferencingSupport:
                    description: |-
                      Whether security groups can refer to those of other attached VPCs. AWS's
                      default is enable.
                    enum:
                    - enable
                    - disable
                    type: string
                  subnetCount:
                    description: |-
                      How many subnets must match. The attachment is not created, nor its subnets
                      changed, until exactly this many do; then a zone may be dropped.
                    maximum: 32
                    minimum: 1
                    type: number
                    x-kubernetes-validations:
                    - message: must be a whole number
                      rule: self == double(int(self))
                  subnetIdRefs:
                    description: Names another provider's Subnets. It takes precedence
                      over the IDs.
                    items:
                      description: A Reference names an object of another provider.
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
                    maxItems: 32
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  subnetIdSelector:
                    description: |-
                      Selects another provider's Subnets, and follows them. It takes precedence over the refs. A
                      zone is dropped only after an edit of the selector, or under subnetCount.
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
                  subnetIds:
                    description: The subnets, one in each zone. A zone without one
                      cannot reach the gateway.
                    items:
                      pattern: ^subnet-[0-9a-f]{8,17}$
                      type: string
                    maxItems: 32
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  subnetTagSelector:
                    description: |-
                      Selects subnets of the VPC by their AWS tags, under the same rules as
                      subnetIdSelector. It takes precedence over the refs.
                    properties:
                      matchTags:
                        additionalProperties:
                          type: string
                        description: Tags that a resource must have. Values are compared
                          exactly, with no wildcards.
                        maxProperties: 50
                        minProperties: 1
                        type: object
                    required:
                    - matchTags
                    type: object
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
                  transitGatewayDefaultRouteTableAssociation:
                    description: |-
                      Whether the attachment is associated with the gateway's default association
                      route table. An association with another table is never replaced.
                    type: boolean
                  transitGatewayDefaultRouteTablePropagation:
                    description: |-
                      Whether the attachment propagates to the gateway's default propagation
                      route table.
                    type: boolean
                  transitGatewayId:
                    description: |-
                      The transit gateway. This, its ref or its selector is needed to create the
                      attachment, and cannot be changed afterwards.
                    maxLength: 32
                    pattern: ^tgw-[0-9a-f]{8,17}$
                    type: string
                  transitGatewayIdRef:
                    description: Names another provider's TransitGateway. It takes
                      precedence over the ID.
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
                  transitGatewayIdSelector:
                    description: Selects another provider's TransitGateway. It takes
                      precedence over the ref.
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
                  vpcId:
                    description: |-
                      The VPC. This, its ref or its selector is needed to create the attachment,
                      and cannot be changed afterwards.
                    maxLength: 32
                    pattern: ^vpc-[0-9a-f]{8,17}$
                    type: string
                  vpcIdRef:
                    description: Names another provider's VPC. It takes precedence
                      over the ID.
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
                  vpcIdSelector:
                    description: Selects another provider's VPC. It takes precedence
                      over the ref.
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
                required:
                - region
                type: object
                x-kubernetes-validations:
                - message: set subnetIdSelector or subnetTagSelector, not both
                  rule: '!(has(self.subnetIdSelector) && has(self.subnetTagSelector))'
                - message: 'an attachment has one association: name its route table,
                    or set transitGatewayDefaultRouteTableAssociation to true, not
                    both'
                  rule: '!self.?transitGatewayDefaultRouteTableAssociation.orValue(false)
                    || !(has(self.associationRouteTableId) || has(self.associationRouteTableIdRef)
                    || has(self.associationRouteTableIdSelector))'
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
                description: The attachment as AWS shows it.
                properties:
                  applianceModeSupport:
                    description: |-
                      Whether a flow keeps to one zone in both directions, as stateful appliances
                      need. AWS's default is disable.
                    enum:
                    - enable
                    - disable
                    type: string
                  arn:
                    description: The attachment's ARN.
                    type: string
                  association:
                    description: The table that routes its traffic, if it has one.
                      Read along with transitGateway.
                    properties:
                      policyTableId:
                        description: The policy table.
                        type: string
                      routeTableId:
                        description: The route table.
                        type: string
                      state:
                        description: 'AWS''s state: associating, associated or disassociating.'
                        type: string
                    required:
                    - state
                    type: object
                  availabilityZones:
                    description: The zones that can reach the gateway, sorted.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  creationTime:
                    description: When it was created.
                    format: date-time
                    type: string
                  dnsSupport:
                    description: |-
                      Whether public DNS names resolve to private addresses across the gateway.
                      AWS's default is enable.
                    enum:
                    - enable
                    - disable
                    type: string
                  gatewayOwnerTags:
                    additionalProperties:
                      type: string
                    description: The tags that the gateway's owner sees. Read only
                      under gatewayOwner.tags.
                    type: object
                  id:
                    description: The attachment's ID.
                    type: string
                  ipv6Support:
                    description: Whether the attachment carries IPv6. AWS's default
                      is disable.
                    enum:
                    - enable
                    - disable
                    type: string
                  propagations:
                    description: |-
                      The route tables that learn its routes, sorted. Read only while the spec has a
                      propagation field, and only as the gateway's owner.
                    items:
                      description: A Propagation is that of an attachment to a route
                        table.
                      properties:
                        routeTableId:
                          description: The route table.
                          type: string
                        state:
                          description: 'AWS''s state: enabling, enabled or disabling.'
                          type: string
                      required:
                      - routeTableId
                      - state
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  securityGroupReferencingSupport:
                    description: |-
                      Whether security groups can refer to those of other attached VPCs. AWS's
                      default is enable.
                    enum:
                    - enable
                    - disable
                    type: string
                  state:
                    description: AWS's state, such as pendingAcceptance, pending,
                      available or modifying.
                    type: string
                  subnetIds:
                    description: The attached subnets, sorted.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  subnets:
                    description: The attached subnets with their zones.
                    items:
                      description: A Subnet is a subnet and its zone.
                      properties:
                        availabilityZone:
                          description: The zone's name in this account, such as us-west-1a.
                          type: string
                        availabilityZoneId:
                          description: The zone's ID, which is the same in all accounts.
                          type: string
                        id:
                          description: The subnet's ID.
                          type: string
                      required:
                      - availabilityZone
                      - availabilityZoneId
                      - id
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  tags:
                    additionalProperties:
                      type: string
                    description: All of its tags.
                    type: object
                  transitGateway:
                    description: Its gateway. Read only while the spec has a route
                      table field, or an acceptance is due.
                    properties:
                      associationDefaultRouteTableId:
                        description: The gateway's default association route table.
                        type: string
                      defaultRouteTableAssociation:
                        description: Whether a new attachment is associated with the
                          default association route table.
                        enum:
                        - enable
                        - disable
                        type: string
                      defaultRouteTablePropagation:
                        description: Whether a new attachment propagates to the default
                          propagation route table.
                        enum:
                        - enable
                        - disable
                        type: string
                      ownerId:
                        description: The account that owns it.
                        type: string
                      propagationDefaultRouteTableId:
                        description: The gateway's default propagation route table.
                        type: string
                    required:
                    - ownerId
                    type: object
                  transitGatewayDefaultRouteTableAssociation:
                    description: |-
                      Whether it is associated with the gateway's default route table. Read only
                      while the spec sets the field of this name.
                    type: boolean
                  transitGatewayDefaultRouteTablePropagation:
                    description: |-
                      Whether it propagates to the gateway's default route table. Read only while
                      the spec sets the field of this name.
                    type: boolean
                  transitGatewayId:
                    description: The transit gateway.
                    type: string
                  vpcId:
                    description: The VPC.
                    type: string
                  vpcOwnerId:
                    description: The account that owns the VPC.
                    type: string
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
              move:
                description: A move between route tables that has begun and not ended.
                properties:
                  from:
                    description: The table that the attachment goes back to if it
                      cannot join the new one.
                    type: string
                  providerConfigRef:
                    description: The config of the gateway's owner. The move ends
                      with it even if gatewayOwner is edited or removed.
                    properties:
                      kind:
                        default: ClusterProviderConfig
                        description: ClusterProviderConfig, or ProviderConfig for
                          one in this resource's namespace.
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
                  to:
                    description: The new table.
                    type: string
                required:
                - to
                type: object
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
        - fieldPath: .spec.forProvider.vpcId
          message: 'AWS cannot change this once the attachment exists: use the value
            in status.atProvider, or create another attachment'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?vpcId.hasValue()
            || (oldSelf.spec.forProvider.?vpcId.hasValue() && self.spec.forProvider.vpcId
            == oldSelf.spec.forProvider.vpcId) || (has(oldSelf.status.atProvider.vpcId)
            && self.spec.forProvider.vpcId == oldSelf.status.atProvider.vpcId)'
        - fieldPath: .spec.forProvider.transitGatewayId
          message: 'AWS cannot change this once the attachment exists: use the value
            in status.atProvider, or create another attachment'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?transitGatewayId.hasValue()
            || (oldSelf.spec.forProvider.?transitGatewayId.hasValue() && self.spec.forProvider.transitGatewayId
            == oldSelf.spec.forProvider.transitGatewayId) || (has(oldSelf.status.atProvider.transitGatewayId)
            && self.spec.forProvider.transitGatewayId == oldSelf.status.atProvider.transitGatewayId)'
    served: true
    storage: true
    subresources:
      status: {}
