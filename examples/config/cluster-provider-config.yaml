# The config that resources use unless they name another. It needs a Secret with
# an AWS credentials file:
#
#   kubectl -n crossplane-system create secret generic aws-credentials \
#     --from-file=credentials=./aws-credentials.ini
apiVersion: aws.steady.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef:
      namespace: crossplane-system
      name: aws-credentials
      key: credentials
