# Each add-on follows the version that EKS recommends for the cluster.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: cluster-addons
spec:
  compositeTypeRef:
    apiVersion: platform.example.org/v1alpha1
    kind: ClusterAddons
  mode: Pipeline
  pipeline:
    - step: compose
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: cluster
            patches:
              - {fromFieldPath: spec.region, toFieldPath: spec.forProvider.region}
              - {fromFieldPath: spec.clusterName, toFieldPath: spec.forProvider.clusterName}
        resources:
          - name: vpc-cni
            base:
              apiVersion: eks.steady.crossplane.io/v1alpha1
              kind: Addon
              spec:
                forProvider:
                  addonName: vpc-cni
                  addonVersion: default
                  resolveConflicts: OVERWRITE
            patches:
              - {type: PatchSet, patchSetName: cluster}
          - name: kube-proxy
            base:
              apiVersion: eks.steady.crossplane.io/v1alpha1
              kind: Addon
              spec:
                forProvider:
                  addonName: kube-proxy
                  addonVersion: default
                  resolveConflicts: OVERWRITE
            patches:
              - {type: PatchSet, patchSetName: cluster}
          - name: coredns
            base:
              apiVersion: eks.steady.crossplane.io/v1alpha1
              kind: Addon
              spec:
                forProvider:
                  addonName: coredns
                  addonVersion: default
                  resolveConflicts: OVERWRITE
            patches:
              - {type: PatchSet, patchSetName: cluster}
              - {fromFieldPath: spec.dnsReplicas, toFieldPath: spec.forProvider.configuration.replicaCount}
