apiVersion: strake.dev/v1alpha1
kind: PruneSchemas
metadata:
  name: prune
# Leave this out if your API server knows x-kubernetes-sensitive-data.
stockServer: true
