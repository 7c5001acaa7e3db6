# A public certificate. It becomes Ready once you have created the DNS records in
# status.atProvider.domainValidationOptions.
apiVersion: acm.steady.crossplane.io/v1alpha1
kind: Certificate
metadata:
  name: www
spec:
  forProvider:
    region: us-east-1
    domainName: www.example.org
    subjectAlternativeNames:
      - example.org
    tags:
      team: web
  writeConnectionSecretToRef:
    name: www-certificate
