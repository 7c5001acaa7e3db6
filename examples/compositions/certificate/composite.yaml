apiVersion: platform.example.org/v1alpha1
kind: ValidatedCertificate
metadata:
  name: shop
spec:
  region: us-east-1
  domainName: shop.example.org
  zoneId: Z0123456789ABCDEFGHIJ
  secretName: shop-tls
  renewCertificate: false
