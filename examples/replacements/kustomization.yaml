resources:
- ../overlays/base
- release.yaml
replacements:
- source:
    kind: ConfigMap
    name: release
    fieldPath: data.version
  targets:
  - select:
      kind: Deployment
    fieldPaths:
    - spec.template.spec.containers.[name=web].image
    options:
      delimiter: ":"
      index: 1
  - select:
      name: shop
    fieldPaths:
    - metadata.labels.[app.kubernetes.io/version]
    options:
      create: true
