resources:
- generated
- valid.yaml
patches:
- path: one-of.yaml
  target:
    kind: CustomResourceDefinition
    name: settings.example.com
