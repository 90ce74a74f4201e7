apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replicas:
- name: shop
  count: 3
