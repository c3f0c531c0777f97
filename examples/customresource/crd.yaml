apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: queues.messaging.example.com
spec:
  group: messaging.example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.selector
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [storage]
              x-kubernetes-validations:
                - rule: self.storage == 'Disk' || !has(self.retentionHours)
                  message: only a queue on Disk can have a retention
                  fieldPath: .retentionHours
              properties:
                storage:
                  type: string
                  enum: [Disk, Memory]
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: the storage of a queue cannot change
                replicas: {type: integer, default: 1}
                retentionHours: {type: integer, minimum: 1, maximum: 720}
                maxBytes: {type: integer, format: int64, minimum: 1024}
                consumers:
                  type: array
                  maxItems: 16
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [group]
                  items:
                    type: object
                    required: [group]
                    properties:
                      group: {type: string, maxLength: 63, pattern: '^[a-z][a-z0-9-]*$'}
                      prefetch: {type: integer, minimum: 1, default: 10}
                serviceTemplate:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
                # A Pod template, cut short. Generators write out every field.
                exporter:
                  type: object
                  properties:
                    metadata: {type: object, x-kubernetes-preserve-unknown-fields: true}
                    spec:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        nodeSelector: {type: object, additionalProperties: {type: string}}
                        containers:
                          type: array
                          items:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              name: {type: string}
                              image: {type: string}
                              args: {type: array, items: {type: string}}
            status:
              type: object
              properties:
                phase: {type: string, enum: [Pending, Ready]}
                replicas: {type: integer}
                selector: {type: string}
    - name: v1beta1
      served: true
      storage: false
      deprecated: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
    - name: v1alpha1
      served: false
      storage: false
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
