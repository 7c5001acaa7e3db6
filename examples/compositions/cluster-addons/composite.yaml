apiVersion: platform.example.org/v1alpha1
kind: ClusterAddons
metadata:
  name: dev
spec:
  region: us-east-1
  clusterName: dev
  dnsReplicas: 3
