# A team's own AWS identity, from a Secret in the team's namespace.
apiVersion: aws.steady.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: team
spec:
  credentials:
    source: Secret
    secretRef:
      name: aws-credentials
      key: credentials
  defaultTags:
    team: payments
---
# A resource in the same namespace that uses it.
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  name: kube-proxy
spec:
  providerConfigRef:
    kind: ProviderConfig
    name: team
  forProvider:
    region: us-east-1
    clusterName: dev
    addonName: kube-proxy
