apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: app
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  compositeTypeRef:
    apiVersion: example.org/v1
    kind: App
  mode: Pipeline
  pipeline:
  - step: workload
    functionRef:
      name: function-app
    input:
      apiVersion: fn.example.org/v1
      kind: Input
      servicePort: 80
