resources:
- deployment.yaml
- service.yaml
labels:
- pairs:
    app.kubernetes.io/name: shop
  includeSelectors: true
