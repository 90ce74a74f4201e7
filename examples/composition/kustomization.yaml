resources:
- apps.yaml
- definition.yaml
- composition.yaml

transformers:
- compose.yaml
