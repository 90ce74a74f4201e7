resources:
- crd.yaml
