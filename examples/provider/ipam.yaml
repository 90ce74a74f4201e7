apiVersion: strake.dev/v1alpha1
kind: Provider
metadata:
  name: ipam
  annotations:
    # Only kustomize needs this.
    config.kubernetes.io/function: |
      exec:
        path: strake-fn
spec:
  command: [go, run, .]
  timeout: 4m # the first run compiles the provider
  config:
    networks: networks.yaml

  # Stays out of the output, and feeds a replacement.
  read:
  - type: ipam_network
    object:
      metadata: {name: office}

  # These join the output.
  list:
  - type: ipam_network
    labelSelector:
      matchLabels: {reach: public}
    emit: true

  # A dry run, unless you pass --allow-changes.
  manage:
  - type: ipam_claim
    object:
      apiVersion: ipam.example.com/v1
      kind: Claim
      metadata: {name: web}
      spec:
        network: edge
        host: 80
