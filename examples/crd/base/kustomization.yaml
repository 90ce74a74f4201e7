resources:
- crd.yaml
- pool.yaml
