apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: workerpools.example.com
spec:
  group: example.com
  names:
    kind: WorkerPool
    plural: workerpools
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
            required: [region, maxWorkers]
            x-kubernetes-validations:
            - rule: self.minWorkers <= self.maxWorkers
              message: must not exceed maxWorkers
              fieldPath: .minWorkers
            properties:
              region:
                type: string
                maxLength: 32
                x-kubernetes-validations:
                - rule: self == oldSelf
                  message: a pool cannot move
              size:
                type: string
                enum: [small, large]
                default: small
              minWorkers:
                type: integer
                minimum: 0
                default: 1
              maxWorkers:
                type: integer
                maximum: 50
