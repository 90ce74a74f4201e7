# strake build --enable-alpha-plugins --enable-exec examples/provider
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- service.yaml
generators:
- ipam.yaml
replacements:
- source: {kind: Claim, name: web, fieldPath: status.address}
  targets:
  - select: {kind: Service}
    fieldPaths: [spec.loadBalancerIP]
- source: {kind: Network, name: office, fieldPath: spec.prefix}
  targets:
  - select: {kind: Service}
    fieldPaths: [spec.loadBalancerSourceRanges.0]
