# CoreDNS at the version that EKS recommends for the cluster, also after an upgrade.
# The configuration is an object, so a Composition can patch a single key.
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  name: coredns
spec:
  forProvider:
    region: us-east-1
    clusterName: dev
    addonName: coredns
    addonVersion: default
    # Deleting this object leaves cluster DNS running.
    preserve: true
    configuration:
      replicaCount: 3
