# As a generator writes it from a Go struct with three optional members.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: settings.example.com
spec:
  group: example.com
  names:
    kind: Setting
    plural: settings
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [value]
            properties:
              value:
                type: object
                properties:
                  boolean:
                    type: boolean
                  number:
                    type: number
                  string:
                    type: string
