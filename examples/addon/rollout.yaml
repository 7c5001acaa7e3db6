# Three waves. Change all three versions in one commit, and each cluster waits for the one before.
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  name: s3-dev
  labels:
    wave: canary
spec:
  forProvider:
    region: us-east-1
    clusterName: dev
    addonName: aws-mountpoint-s3-csi-driver
    addonVersion: v2.0.0-eksbuild.1
---
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  name: s3-staging
  labels:
    wave: early
spec:
  forProvider:
    region: us-east-1
    clusterName: staging
    addonName: aws-mountpoint-s3-csi-driver
    addonVersion: v2.0.0-eksbuild.1
    rollout:
      after:
        matchLabels:
          wave: canary
      soak: 2h
---
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  name: s3-production
  labels:
    wave: late
spec:
  forProvider:
    region: us-east-1
    clusterName: production
    addonName: aws-mountpoint-s3-csi-driver
    addonVersion: v2.0.0-eksbuild.1
    rollout:
      after:
        matchLabels:
          wave: early
      soak: 24h
      window:
        schedule: "0 2 * * 1-4"
        duration: 3h
        timeZone: Europe/Berlin
