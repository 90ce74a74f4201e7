apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata:
  name: apps.example.org
  annotations:
    config.kubernetes.io/local-config: "true"
spec:
  scope: Namespaced
  group: example.org
  names:
    kind: App
    plural: apps
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [image]
            properties:
              image:
                type: string
              replicas:
                type: integer
                minimum: 1
                default: 2
              port:
                type: integer
                default: 8080
