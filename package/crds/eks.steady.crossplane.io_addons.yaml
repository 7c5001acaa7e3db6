---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: addons.eks.steady.crossplane.io
spec:
  group: eks.steady.crossplane.io
  names:
    categories:
    - crossplane
    - managed
    - steady
    kind: Addon
    listKind: AddonList
    plural: addons
    shortNames:
    - eksaddon
    singular: addon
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
    - jsonPath: .status.atProvider.addonVersion
      name: VERSION
      type: string
    - jsonPath: .status.versions.upgrade
      name: UPGRADE
      type: string
    - jsonPath: .status.rollout.waitingFor
      name: WAITING
      type: string
    - jsonPath: .status.versions.compatible
      name: COMPATIBLE
      type: boolean
    - jsonPath: .status.atProvider.status
      name: STATE
      type: string
    - jsonPath: .status.atProvider.health.issues[0].code
      name: ISSUE
      type: string
    - jsonPath: .spec.forProvider.region
      name: REGION
      priority: 1
      type: string
    - jsonPath: .status.versions.kubernetes
      name: KUBERNETES
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: AGE
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          An Addon is an add-on of an EKS cluster. Its external name is cluster:addon;
          its ARN is accepted too.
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
                description: The add-on in AWS. A field that is unset is not managed.
                properties:
                  addonName:
                    description: The add-on, such as vpc-cni or coredns. Needed unless
                      the external name is set.
                    maxLength: 100
                    pattern: ^[0-9A-Za-z][\w.-]*$
                    type: string
                  addonVersion:
                    description: |-
                      A version such as v1.19.0-eksbuild.1, or one of the keywords default and latest.
                      The keywords follow what AWS offers for the cluster, and downgrade only after a
                      rollback of the cluster. For a Marketplace add-on, whose versions have no order,
                      both mean AWS's default. vpc-cni and eks-pod-identity-agent always move one minor
                      version at a time.
                    maxLength: 100
                    type: string
                  clusterName:
                    description: |-
                      The cluster's name or ARN. This, its ref or its selector is needed unless
                      the external name is set.
                    maxLength: 200
                    pattern: ^(arn:aws[a-z-]*:eks:[a-z0-9-]+:\d{12}:cluster/)?[0-9A-Za-z][\w-]{0,99}$
                    type: string
                  clusterNameRef:
                    description: Names another provider's EKS Cluster. It takes precedence
                      over clusterName.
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
                  clusterNameSelector:
                    description: Selects another provider's EKS Cluster. It takes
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
                  configuration:
                    description: |-
                      The configuration as an object, so that a Composition can patch one key.
                      {} resets it.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  configurationValues:
                    description: |-
                      The configuration as JSON or YAML text, compared with AWS's by meaning.
                      {} resets it. Blank text, like removing the field, resets nothing.
                    type: string
                  namespaceConfig:
                    description: Where the add-on is installed. It cannot be changed
                      afterwards.
                    properties:
                      namespace:
                        description: A namespace of the EKS cluster.
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - namespace
                    type: object
                  podIdentityAssociation:
                    description: |-
                      All of the add-on's EKS Pod Identity associations. [] removes them. A change
                      restarts the add-on's pods.
                    items:
                      description: A PodIdentityAssociation gives one of the add-on's
                        service accounts a role.
                      properties:
                        roleArn:
                          description: The IAM role's ARN.
                          maxLength: 2048
                          pattern: ^arn:aws[a-z-]*:iam::\d{12}:role/\S+$
                          type: string
                        roleArnRef:
                          description: Names another provider's IAM Role. It takes
                            precedence over the ARN. Never set in status.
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
                        roleArnSelector:
                          description: Selects another provider's IAM Role. It takes
                            precedence over the ref. Never set in status.
                          properties:
                            matchControllerRef:
                              description: |-
                                Selects only objects with the same controller as this resource, such as
                                those of the same composite.
                              type: boolean
                            matchExpressions:
                              description: Requirements that an object's labels must
                                meet.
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
                              - message: operator must be In or NotIn with values,
                                  or Exists or DoesNotExist without
                                rule: 'self.all(e, size(e.?values.orValue([])) > 0
                                  ? e.operator in [''In'', ''NotIn''] : e.operator
                                  in [''Exists'', ''DoesNotExist''])'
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
                          - message: 'an empty selector would match everything: set
                              matchLabels, matchExpressions or matchControllerRef'
                            rule: size(self.?matchLabels.orValue({})) > 0 || size(self.?matchExpressions.orValue([]))
                              > 0 || self.?matchControllerRef.orValue(false)
                        serviceAccount:
                          description: The service account's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - serviceAccount
                      type: object
                      x-kubernetes-validations:
                      - message: set roleArn, roleArnRef or roleArnSelector
                        rule: has(self.roleArn) || has(self.roleArnRef) || has(self.roleArnSelector)
                    maxItems: 50
                    type: array
                    x-kubernetes-list-map-keys:
                    - serviceAccount
                    x-kubernetes-list-type: map
                  preserve:
                    description: |-
                      Whether deleting the add-on leaves its software running in the cluster.
                      The default is false only if this object installed the software: it created the
                      add-on without OVERWRITE, that succeeded, and the add-on is not coredns,
                      kube-proxy or vpc-cni, which EKS installs itself. Otherwise the default is true.
                    type: boolean
                  region:
                    description: The AWS region, such as us-east-1. It cannot be changed.
                    maxLength: 32
                    pattern: ^[a-z]{2,4}(-[a-z]+)+-\d{1,2}$
                    type: string
                    x-kubernetes-validations:
                    - message: region cannot be changed
                      rule: self == oldSelf
                  resolveConflicts:
                    description: |-
                      The default for resolveConflictsOnCreate and resolveConflictsOnUpdate.
                      Default: NONE.
                    enum:
                    - NONE
                    - OVERWRITE
                    - PRESERVE
                    type: string
                  resolveConflictsOnCreate:
                    description: |-
                      What a create does about an installation that is in the cluster already:
                      NONE and PRESERVE fail on a conflict, OVERWRITE takes it over.
                    enum:
                    - NONE
                    - OVERWRITE
                    - PRESERVE
                    type: string
                  resolveConflictsOnUpdate:
                    description: |-
                      What an update does about edits made inside the cluster: NONE fails,
                      OVERWRITE resets them, PRESERVE keeps them.
                    enum:
                    - NONE
                    - OVERWRITE
                    - PRESERVE
                    type: string
                  rollout:
                    description: |-
                      Delays upgrades until other Addons have proven the version, or until a maintenance
                      window opens. It never delays a downgrade or another edit.
                    properties:
                      after:
                        description: |-
                          Selects the canaries: other Addons in this namespace with the same addonName. The
                          add-on is upgraded only to a version that a canary has run for the soak time, and
                          that no canary has failed on. If the selector matches nothing, the add-on waits.
                        properties:
                          matchExpressions:
                            description: matchExpressions is a list of label selector
                              requirements. The requirements are ANDed.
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
                            type: array
                            x-kubernetes-list-type: atomic
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: |-
                              matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                              map is equivalent to an element of matchExpressions, whose key field is "key", the
                              operator is "In", and the values array contains only "value". The requirements are ANDed.
                            type: object
                        type: object
                        x-kubernetes-map-type: atomic
                        x-kubernetes-validations:
                        - message: set matchLabels or matchExpressions
                          rule: size(self.?matchLabels.orValue({})) > 0 || size(self.?matchExpressions.orValue([]))
                            > 0
                      soak:
                        description: |-
                          How long a canary must have been ACTIVE on a version without health issues, such as
                          24h. It applies only together with after. Default: 1h.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a duration in h, m or s, such as 48h for
                            two days
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                            && duration(self) >= duration('0s')
                      window:
                        description: |-
                          When an upgrade, or a step of one, may begin. An update that has begun may end
                          later, and is retried at any time.
                        properties:
                          duration:
                            description: How long the window stays open, such as 3h.
                            maxLength: 32
                            type: string
                            x-kubernetes-validations:
                            - message: must be a duration of at least 1m, in h, m
                                or s, such as 3h
                              rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')
                                && duration(self) >= duration('1m')
                          schedule:
                            description: |-
                              When the window opens, as a cron schedule of five fields: minute, hour, day of the
                              month, month and day of the week. "0 2 * * 1-4" is 02:00 from Monday to Thursday.
                            maxLength: 100
                            type: string
                            x-kubernetes-validations:
                            - message: must be a cron schedule of five fields, such
                                as '0 2 * * 1-4'
                              rule: self.matches('^ *([-0-9A-Za-z*?,/]+ +){4}[-0-9A-Za-z*?,/]+
                                *$')
                            - message: the first field is the minute, from 0 to 59
                              rule: '!self.matches(''^ *([^ ]*[-,])?([6-9][0-9]|[0-9]{3})'')'
                            - message: the second field is the hour, from 0 to 23
                              rule: '!self.matches(''^ *[^ ]+ +([^ ]*[-,])?(2[4-9]|[3-9][0-9]|[0-9]{3})'')'
                            - message: the third field is the day of the month, from
                                1 to 31
                              rule: '!self.matches(''^ *([^ ]+ +){2}([^ ]*[-,])?(0+[-,
                                /]|3[2-9]|[4-9][0-9]|[0-9]{3})'')'
                            - message: the fourth field is the month, from 1 to 12
                              rule: '!self.matches(''^ *([^ ]+ +){3}([^ ]*[-,])?(0+[-,
                                /]|1[3-9]|[2-9][0-9]|[0-9]{3})'')'
                            - message: the fifth field is the day of the week, from
                                0 for Sunday to 6
                              rule: '!self.matches(''^ *([^ ]+ +){4}([^ ]*[-,])?0*([7-9]|[1-9][0-9])'')'
                          timeZone:
                            description: 'The time zone of the schedule, such as Europe/Berlin.
                              Default: UTC.'
                            maxLength: 64
                            type: string
                            x-kubernetes-validations:
                            - message: must be the name of a time zone, such as Europe/Berlin
                              rule: self.matches('^[A-Za-z][-+A-Za-z0-9_/]*$') &&
                                self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self)
                                >= 0
                        required:
                        - duration
                        - schedule
                        type: object
                    type: object
                  serviceAccountRoleArn:
                    description: The IAM role of the add-on's service account (IRSA).
                      "" removes the role.
                    maxLength: 255
                    pattern: ^(arn:aws[a-z-]*:iam::\d{12}:role/\S+)?$
                    type: string
                  serviceAccountRoleArnRef:
                    description: Names another provider's IAM Role. It takes precedence
                      over the ARN.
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
                  serviceAccountRoleArnSelector:
                    description: Selects another provider's IAM Role. It takes precedence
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
                required:
                - region
                type: object
                x-kubernetes-validations:
                - message: set configuration or configurationValues, not both
                  rule: '!(has(self.configuration) && has(self.configurationValues))'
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
                description: The add-on as AWS shows it.
                properties:
                  addonName:
                    description: The add-on's name.
                    type: string
                  addonVersion:
                    description: The add-on's version.
                    type: string
                  arn:
                    description: The add-on's ARN.
                    type: string
                  clusterName:
                    description: The cluster's name.
                    maxLength: 100
                    type: string
                  configurationValues:
                    description: The configuration, as AWS stores it, up to 128 KiB.
                    type: string
                  createdAt:
                    description: When the add-on was created.
                    format: date-time
                    type: string
                  health:
                    description: What is wrong with the add-on. Absent while it is
                      healthy.
                    properties:
                      issues:
                        description: 'The issues that AWS reports: the first 10, by
                          code.'
                        items:
                          description: An Issue is a problem in AWS's words.
                          properties:
                            code:
                              description: AWS's code, such as ConfigurationConflict.
                              type: string
                            message:
                              description: AWS's message, up to 2 KiB.
                              type: string
                            resourceIds:
                              description: 'The resources concerned: the first 10.'
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - code
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                    required:
                    - issues
                    type: object
                  id:
                    description: 'The external name: cluster:addon.'
                    type: string
                  lastUpdate:
                    description: The latest update that the provider started.
                    properties:
                      errors:
                        description: 'Why it failed: the first 10 errors, by code.'
                        items:
                          description: An Issue is a problem in AWS's words.
                          properties:
                            code:
                              description: AWS's code, such as ConfigurationConflict.
                              type: string
                            message:
                              description: AWS's message, up to 2 KiB.
                              type: string
                            resourceIds:
                              description: 'The resources concerned: the first 10.'
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - code
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      id:
                        description: AWS's ID for the update.
                        type: string
                      status:
                        description: InProgress, Successful, Failed or Cancelled;
                          Unknown if AWS has lost it.
                        type: string
                    required:
                    - id
                    - status
                    type: object
                  modifiedAt:
                    description: When it was last changed.
                    format: date-time
                    type: string
                  namespaceConfig:
                    description: Where the add-on is installed.
                    properties:
                      namespace:
                        description: A namespace of the EKS cluster.
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                    required:
                    - namespace
                    type: object
                  podIdentityAssociation:
                    description: 'The add-on''s EKS Pod Identity associations: the
                      first 50.'
                    items:
                      description: A PodIdentityAssociation gives one of the add-on's
                        service accounts a role.
                      properties:
                        roleArn:
                          description: The IAM role's ARN.
                          maxLength: 2048
                          pattern: ^arn:aws[a-z-]*:iam::\d{12}:role/\S+$
                          type: string
                        roleArnRef:
                          description: Names another provider's IAM Role. It takes
                            precedence over the ARN. Never set in status.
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
                        roleArnSelector:
                          description: Selects another provider's IAM Role. It takes
                            precedence over the ref. Never set in status.
                          properties:
                            matchControllerRef:
                              description: |-
                                Selects only objects with the same controller as this resource, such as
                                those of the same composite.
                              type: boolean
                            matchExpressions:
                              description: Requirements that an object's labels must
                                meet.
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
                              - message: operator must be In or NotIn with values,
                                  or Exists or DoesNotExist without
                                rule: 'self.all(e, size(e.?values.orValue([])) > 0
                                  ? e.operator in [''In'', ''NotIn''] : e.operator
                                  in [''Exists'', ''DoesNotExist''])'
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
                          - message: 'an empty selector would match everything: set
                              matchLabels, matchExpressions or matchControllerRef'
                            rule: size(self.?matchLabels.orValue({})) > 0 || size(self.?matchExpressions.orValue([]))
                              > 0 || self.?matchControllerRef.orValue(false)
                        serviceAccount:
                          description: The service account's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - serviceAccount
                      type: object
                    maxItems: 50
                    type: array
                    x-kubernetes-list-type: atomic
                  serviceAccountRoleArn:
                    description: The IAM role of the add-on's service account.
                    type: string
                  status:
                    description: AWS's state, such as CREATING, ACTIVE, DEGRADED or
                      UPDATE_FAILED.
                    type: string
                  tags:
                    additionalProperties:
                      type: string
                    description: All of its tags.
                    type: object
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
              rollout:
                description: What an upgrade waits for, and how the add-on has fared
                  as a canary.
                properties:
                  canaries:
                    description: 'The canaries that the upgrade waits for: at most
                      10, with those that block it first.'
                    items:
                      description: A Canary is an Addon that rollout.after selects.
                      properties:
                        name:
                          description: The name of the Addon object.
                          type: string
                        state:
                          description: |-
                            Unhealthy, FailedToReach or MovedDown if it blocks the upgrade. Paused, NotSynced or
                            NotActive if it cannot clear a version now. Otherwise Healthy.
                          type: string
                        version:
                          description: The version that it runs. It is absent until
                            the add-on exists.
                          type: string
                      required:
                      - name
                      - state
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  failedToReach:
                    description: |-
                      The versions that the add-on has failed to reach. Each stays in the list until the
                      add-on is healthy on that version or a newer one.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  healthySince:
                    description: Since when the add-on has been ACTIVE on its version
                      without health issues.
                    format: date-time
                    type: string
                  message:
                    description: The wait, in words.
                    type: string
                  movedDownFrom:
                    description: The versions that the add-on has moved down from
                      since its last upgrade.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  until:
                    description: When the wait ends, if that is known.
                    format: date-time
                    type: string
                  waitingFor:
                    description: |-
                      What the upgrade waits for: Canary, Soak, CanaryFailed, Window, Health or
                      ClusterUpdate. It is absent if no upgrade is waiting.
                    type: string
                type: object
              versions:
                description: The versions that AWS offers for the cluster. Absent
                  if they cannot be read.
                properties:
                  compatible:
                    description: False if AWS does not offer the installed or the
                      pinned version for the cluster.
                    type: boolean
                  default:
                    description: AWS's default version.
                    type: string
                  kubernetes:
                    description: The cluster's Kubernetes version.
                    type: string
                  latest:
                    description: The newest version that is no preview. For a Marketplace
                      add-on, the default.
                    type: string
                  next:
                    description: |-
                      What AWS offers for the next minor version of Kubernetes. Check it before you
                      upgrade the cluster.
                    properties:
                      default:
                        description: AWS's default version for it. It is absent if
                          AWS has none yet.
                        type: string
                      installedOffered:
                        description: Whether AWS offers the installed version for
                          it.
                        type: boolean
                      kubernetes:
                        description: The minor version of Kubernetes after the cluster's.
                        type: string
                    required:
                    - installedOffered
                    - kubernetes
                    type: object
                  platform:
                    description: The cluster's EKS platform version.
                    type: string
                  target:
                    description: |-
                      The version that the provider moves to, waits to move to, or stays at. Absent
                      while addonVersion is unset.
                    type: string
                  upgrade:
                    description: The latest version, if that would be an upgrade of
                      the installed one.
                    type: string
                required:
                - kubernetes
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
        - fieldPath: .spec.forProvider.addonName
          message: 'AWS cannot change this once the add-on exists: use the value in
            status.atProvider, or create another add-on'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?addonName.hasValue()
            || (oldSelf.spec.forProvider.?addonName.hasValue() && self.spec.forProvider.addonName
            == oldSelf.spec.forProvider.addonName) || (has(oldSelf.status.atProvider.addonName)
            && self.spec.forProvider.addonName == oldSelf.status.atProvider.addonName)'
        - fieldPath: .spec.forProvider.clusterName
          message: 'AWS cannot change this once the add-on exists: use the value in
            status.atProvider, or create another add-on'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?clusterName.hasValue()
            || (oldSelf.spec.forProvider.?clusterName.hasValue() && self.spec.forProvider.clusterName
            == oldSelf.spec.forProvider.clusterName) || (has(oldSelf.status.atProvider.clusterName)
            && (''/'' + self.spec.forProvider.clusterName).endsWith(''/'' + oldSelf.status.atProvider.clusterName))'
        - fieldPath: .spec.forProvider.namespaceConfig
          message: 'AWS cannot change this once the add-on exists: use the value in
            status.atProvider, or create another add-on'
          rule: '!oldSelf.?status.?atProvider.?id.hasValue() || !self.spec.forProvider.?namespaceConfig.hasValue()
            || (oldSelf.spec.forProvider.?namespaceConfig.hasValue() && self.spec.forProvider.namespaceConfig
            == oldSelf.spec.forProvider.namespaceConfig) || (has(oldSelf.status.atProvider.namespaceConfig)
            && self.spec.forProvider.namespaceConfig.__namespace__ == oldSelf.status.atProvider.namespaceConfig.__namespace__)'
    served: true
    storage: true
    subresources:
      status: {}
