# A certificate from a private CA. renewCertificate renews it once each time that
# it goes from false to true, so it is safe to leave on.
apiVersion: acm.steady.crossplane.io/v1alpha1
kind: Certificate
metadata:
  name: poc
spec:
  forProvider:
    region: eu-central-1
    domainName: poc.example.org
    certificateAuthorityArn: arn:aws:acm-pca:eu-central-1:111122223333:certificate-authority/11111111-2222-3333-4444-555555555555
    renewCertificate: true
