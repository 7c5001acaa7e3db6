apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: validatedcertificates.platform.example.org
spec:
  scope: Namespaced
  group: platform.example.org
  names:
    kind: ValidatedCertificate
    plural: validatedcertificates
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          description: A public certificate and the DNS record that validates it.
          type: object
          properties:
            spec:
              type: object
              required: [region, domainName, zoneId]
              properties:
                region: {type: string}
                domainName: {type: string}
                zoneId: {type: string, description: The Route 53 zone of the domain.}
                secretName: {type: string, description: Exports the certificate to this Secret. AWS bills that. Set it from the start.}
                renewCertificate: {type: boolean, description: Renews an exported certificate once for each change to true.}
            status:
              type: object
              properties:
                arn: {type: string}
                recordName: {type: string}
                recordValue: {type: string}
