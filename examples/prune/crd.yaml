# The x- keys here serve a documentation generator. kubectl refuses them as unknown fields.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Backup
    plural: backups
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
            x-doc-examples:
            - {keep: 7, targets: [s3]}
            properties:
              keep:
                type: integer
                default: 7
                maximum: 1000000
                x-examples: [7, 30]
              password:
                type: string
                x-kubernetes-sensitive-data: true
              targets:
                type: array
                items:
                  type: string
                  enum: [s3, gcs]
                  x-description: Where copies go.
