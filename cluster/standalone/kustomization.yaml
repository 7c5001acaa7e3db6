# The provider without Crossplane. Set the image, then: kubectl apply -k cluster/standalone
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: provider-aws-steady
images:
  - name: provider-aws-steady
    newName: registry.example.org/provider-aws-steady
    newTag: v0.1.0
resources:
  - ../../package
  - admission.yaml
  - deployment.yaml
  - rbac.yaml
