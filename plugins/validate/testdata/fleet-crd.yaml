# One of each thing that the server checks in a custom resource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: fleets.example.com}
spec:
  group: example.com
  names: {kind: Fleet, plural: fleets}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        x-kubernetes-validations:
        - {rule: "!self.metadata.name.startsWith('sys-')", message: the prefix sys- is reserved}
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          status:
            type: object
            properties:
              replicas: {type: integer, minimum: 0}
          spec:
            type: object
            required: [owner, limits]
            properties:
              replicas: {type: integer}
              owner:
                type: string
                description: Who pays.
                minLength: 2
                maxLength: 12
                pattern: ^[a-zé-]+$
              tier: {type: string, enum: [gold, silver], default: silver}
              description: {type: string, maxLength: 20, nullable: true}
              region:
                type: string
                maxLength: 20
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: is immutable}
              ratio: {type: number, minimum: 0, maximum: 1, exclusiveMaximum: true}
              step: {type: integer, multipleOf: 5, enum: [0, 5, 10, 100]}
              paused: {type: boolean}
              since: {type: string, format: date-time}
              address: {type: string, format: cidr}
              port:
                x-kubernetes-int-or-string: true
                anyOf: [{type: integer}, {type: string}]
              limits:
                type: object
                required: [min]
                x-kubernetes-validations:
                - {rule: self.min <= self.max, messageExpression: "'min exceeds %d'.format([self.max])", fieldPath: .min}
                - {rule: "!oldSelf.hasValue() || self.max >= oldSelf.value().min", optionalOldSelf: true}
                properties:
                  min: {type: integer, minimum: 0, exclusiveMinimum: true}
                  max: {type: integer, format: int64, maximum: 100, default: 10}
              tags:
                type: array
                minItems: 1
                maxItems: 3
                x-kubernetes-list-type: set
                items: {type: string, maxLength: 8}
              zones:
                type: array
                maxItems: 4
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, protocol]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, maxLength: 10}
                    protocol: {type: string, default: TCP, maxLength: 10}
                    weight:
                      type: integer
                      maximum: 100
                      x-kubernetes-validations:
                      - {rule: self >= oldSelf, message: may only grow}
              steps:
                type: array
                items:
                  type: object
                  properties:
                    pause: {type: string, format: duration}
              selector:
                type: object
                minProperties: 1
                maxProperties: 2
                additionalProperties: {type: string, maxLength: 5}
              source:
                type: object
                oneOf: [{required: [git]}, {required: [image]}]
                not: {required: [legacy]}
                properties:
                  git: {type: string}
                  image: {type: string}
                  legacy: {type: boolean}
              extra:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  known: {type: object, properties: {size: {type: integer}}}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                x-kubernetes-preserve-unknown-fields: true
