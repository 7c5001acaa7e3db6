apiVersion: v1
kind: ServiceAccount
metadata:
  name: provider-aws-steady
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: provider-aws-steady
rules:
  - apiGroups: [aws.steady.crossplane.io, acm.steady.crossplane.io, eks.steady.crossplane.io, ec2.steady.crossplane.io]
    resources: ["*"]
    verbs: [get, list, watch, create, update, patch]
  # Credentials, importFrom, exportTo and connection Secrets. The provider deletes none, but with the
  # OwnerReferencesPermissionEnforcement admission plugin it takes that right to change a Secret's owner.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  # The targets of references and selectors.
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
  name: provider-aws-steady
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: provider-aws-steady}
subjects:
  - {kind: ServiceAccount, name: provider-aws-steady}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: leader-election
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: leader-election
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects:
  - {kind: ServiceAccount, name: provider-aws-steady}
