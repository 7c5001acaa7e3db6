# configurationValues is compared by meaning: blank lines, key order, and JSON or
# YAML make no difference.
apiVersion: eks.steady.crossplane.io/v1alpha1
kind: Addon
metadata:
  name: vpc-cni
spec:
  forProvider:
    region: us-east-1
    clusterName: dev
    addonName: vpc-cni
    addonVersion: v1.19.0-eksbuild.1
    preserve: false
    resolveConflicts: OVERWRITE
    configurationValues: |

      {
        "env": {
          "ENABLE_POD_ENI": "true",
          "POD_SECURITY_GROUP_ENFORCING_MODE": "standard"
        }
      }
