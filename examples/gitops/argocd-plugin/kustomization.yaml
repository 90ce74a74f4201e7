# A component for the kustomization that installs Argo CD. It adds strake as a
# config management plugin.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
- name: strake-plugin
  files:
  - plugin.yaml
patches:
- path: repo-server.yaml
