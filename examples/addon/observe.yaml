# Looks at an add-on that exists already, and changes nothing. status.pendingChanges
# lists what would change if you removed managementPolicies.
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  name: ebs-csi
  annotations:
    crossplane.io/external-name: dev:aws-ebs-csi-driver
spec:
  managementPolicies: [Observe]
  forProvider:
    region: us-east-1
    addonVersion: v1.37.0-eksbuild.1
