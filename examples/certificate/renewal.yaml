# A private certificate kept in a TLS Secret, and renewed on your own terms: each
# time that you raise the trigger, and 90 days before it expires.
apiVersion: acm.steady.crossplane.io/v1alpha1
kind: Certificate
metadata:
  name: internal
spec:
  forProvider:
    region: eu-central-1
    domainName: internal.example.org
    certificateAuthorityArn: arn:aws:acm-pca:eu-central-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
    exportTo:
      secretName: internal-tls
    renewal:
      trigger: 1
      renewBefore: 2160h
