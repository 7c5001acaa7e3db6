# A production install under Crossplane. Set spec.package, then apply this file.
apiVersion: pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-steady
spec:
  package: registry.example.org/provider-aws-steady:v0.1.0
  runtimeConfigRef:
    name: provider-aws-steady
---
apiVersion: pkg.crossplane.io/v1beta1
kind: DeploymentRuntimeConfig
metadata:
  name: provider-aws-steady
spec:
  serviceAccountTemplate:
    metadata:
      # Crossplane's default name changes with each upgrade, which would break IRSA,
      # Pod Identity and the binding below. For IRSA, add eks.amazonaws.com/role-arn
      # under annotations.
      name: provider-aws-steady
  deploymentTemplate:
    spec:
      selector: {}
      template:
        spec:
          securityContext:
            runAsNonRoot: true
            runAsUser: 2000
            runAsGroup: 2000
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: package-runtime
              # Keeps the old and the new pod apart during a rollout.
              args: [--leader-election]
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              livenessProbe:
                httpGet: {path: /healthz, port: 8081}
              readinessProbe:
                httpGet: {path: /readyz, port: 8081}
              env:
                # Go collects garbage more often as the process nears the limit below.
                - name: GOMEMLIMIT
                  valueFrom:
                    resourceFieldRef: {resource: limits.memory}
              resources:
                requests: {cpu: 100m, memory: 128Mi}
                limits: {memory: 1Gi}
---
# Lets references and selectors read other providers' objects. Plain IDs do not need it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-aws-steady-references
rules:
  - apiGroups: [ec2.aws.upbound.io, ec2.aws.m.upbound.io, ec2.aws.crossplane.io, ec2.services.k8s.aws]
    resources: [subnets, vpcs, transitgateways, transitgatewayroutetables]
    verbs: [get, list, watch]
  - apiGroups: [eks.aws.upbound.io, eks.aws.m.upbound.io, eks.aws.crossplane.io, eks.services.k8s.aws]
    resources: [clusters]
    verbs: [get, list, watch]
  - apiGroups: [iam.aws.upbound.io, iam.aws.m.upbound.io, iam.aws.crossplane.io, iam.services.k8s.aws]
    resources: [roles]
    verbs: [get, list, watch]
  - apiGroups: [acmpca.aws.upbound.io, acmpca.aws.m.upbound.io, acmpca.aws.crossplane.io, acmpca.services.k8s.aws]
    resources: [certificateauthorities]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: provider-aws-steady-references
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: provider-aws-steady-references
subjects:
  - kind: ServiceAccount
    namespace: crossplane-system
    name: provider-aws-steady
---
# `kubectl replace`, and Argo CD's Replace=true, take away an object's finalizer and memory
# annotation. The provider puts both back, but it cannot if the object is deleted before that, and
# the resource in AWS would then be left behind. This policy refuses the two ways in which that happens.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: provider-aws-steady-keep-finalizer
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [acm.steady.crossplane.io, ec2.steady.crossplane.io, eks.steady.crossplane.io]
        apiVersions: ["*"]
        operations: [UPDATE, DELETE]
        resources: ["*"]
  variables:
    - name: hadFinalizer
      expression: "'finalizer.managedresource.crossplane.io' in oldObject.metadata.?finalizers.orValue([])"
    - name: oldMemory
      expression: "oldObject.metadata.?annotations[?'steady.crossplane.io/memory'].orValue('')"
    - name: deletesResource
      expression: >-
        oldObject.spec.?deletionPolicy.orValue('') != 'Orphan' &&
        oldObject.spec.?managementPolicies.orValue(['*']).exists(p, p in ['*', 'Delete'])
  validations:
    - expression: >-
        request.operation != 'UPDATE' || !has(oldObject.metadata.deletionTimestamp) || !variables.hadFinalizer ||
        'finalizer.managedresource.crossplane.io' in object.metadata.?finalizers.orValue([]) ||
        object.metadata.?annotations[?'steady.crossplane.io/memory'].orValue('') == variables.oldMemory
      message: >-
        this object is being deleted, and replacing it would drop its finalizer and leave its resource behind in AWS;
        wait for the deletion, or, to leave the resource on purpose, patch spec.managementPolicies to [Observe]
    - expression: >-
        request.operation != 'DELETE' || variables.hadFinalizer || variables.oldMemory != '' ||
        oldObject.?status.?memory.orValue('') == '' || !variables.deletesResource
      message: >-
        this object was replaced, and deleting it before the provider has put its finalizer back would leave its resource behind in AWS;
        try again in a moment, or, to leave the resource on purpose, patch spec.managementPolicies to [Observe]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: provider-aws-steady-keep-finalizer
spec:
  policyName: provider-aws-steady-keep-finalizer
  validationActions: [Deny]
