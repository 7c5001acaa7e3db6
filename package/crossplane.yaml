apiVersion: meta.pkg.crossplane.io/v1
kind: Provider
metadata:
  name: provider-aws-steady
  annotations:
    meta.crossplane.io/maintainer: The provider-aws-steady authors
    meta.crossplane.io/source: github.com/provider-aws-steady/provider-aws-steady
    meta.crossplane.io/license: Apache-2.0
    meta.crossplane.io/description: ACM certificates, EKS add-ons and transit gateway VPC attachments.
    meta.crossplane.io/readme: |
      Manages ACM certificates, EKS add-ons and transit gateway VPC attachments. It does
      what the spec says, once, and is then silent: renewal is edge-triggered,
      configuration is compared by meaning, and selectors are resolved on every change.
spec:
  capabilities:
    - safe-start
