resources:
- deployment.yaml
- service.yaml
configMapGenerator:
- name: shop
  literals:
  - LOG_LEVEL=info
