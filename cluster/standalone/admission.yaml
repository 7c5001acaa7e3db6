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
