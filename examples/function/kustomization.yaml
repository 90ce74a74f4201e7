# strake build --enable-alpha-plugins --enable-exec examples/function
resources:
- deployment.yaml
generators:
- release.yaml
transformers:
- mirror.yaml
