# A component for the kustomization that installs Argo CD. It offers strake as
# the kustomize version "strake".
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
- patch: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: argocd-cm
    data:
      kustomize.path.strake: /opt/strake/strake
- path: repo-server.yaml
