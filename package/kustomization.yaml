# The CRDs, for cluster/standalone.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - crds/acm.steady.crossplane.io_certificates.yaml
  - crds/aws.steady.crossplane.io_clusterproviderconfigs.yaml
  - crds/aws.steady.crossplane.io_providerconfigs.yaml
  - crds/aws.steady.crossplane.io_providerconfigusages.yaml
  - crds/ec2.steady.crossplane.io_transitgatewayvpcattachments.yaml
  - crds/eks.steady.crossplane.io_addons.yaml
