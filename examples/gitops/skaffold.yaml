# Skaffold runs whatever is called kustomize on PATH, so link that name to strake.
apiVersion: skaffold/v4beta11
kind: Config
manifests:
  kustomize:
    paths: [app]
    buildArgs: [--validate=strict]
deploy:
  kubectl: {}
