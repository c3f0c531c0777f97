# Uses every feature of a schema.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.test.example.com}
spec:
  group: test.example.com
  names: {kind: Gadget, plural: gadgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-validations:
            - {rule: "!self.metadata.name.startsWith('bad') && self.kind == 'Gadget'"}
          properties:
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 30}
            spec:
              type: object
              required: [mode]
              x-kubernetes-validations:
                - {rule: "!has(self.min) || !has(self.max) || self.min <= self.max", messageExpression: "'too high for the mode ' + self.mode", fieldPath: .min}
                - {rule: "self.mode != 'Slow' || has(self.timeout)", reason: FieldValueRequired, fieldPath: .timeout}
                - {rule: "!has(self.namespace) || self.namespace != 'b'", reason: FieldValueForbidden}
                - {rule: "!has(self.x__dash__y) || self.x__dash__y.size() < 3", fieldPath: "['x-y']"}
                - {rule: "!has(oldSelf.serial) || has(self.serial)", message: serial cannot be removed}
                - {rule: "self.mode != 'Off' || self.min > 0", message: reads a field that may be missing}
              properties:
                mode: {type: string, enum: [Fast, Slow, "Off"]}
                replicas: {type: integer, default: 1}
                min: {type: integer, format: int32, minimum: 0, maximum: 100, exclusiveMaximum: true}
                max: {type: integer, format: int64, minimum: 0, exclusiveMinimum: true, multipleOf: 5}
                level: {type: integer, enum: [1, 2, 100]}
                ratio: {type: number, format: float, minimum: 0.5, maximum: 10.5}
                enabled: {type: boolean, default: true}
                namespace: {type: string, minLength: 1, maxLength: 5, pattern: "^[a-zé]+$"}
                x-y: {type: string, nullable: true}
                serial:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations: [{rule: self == oldSelf}]
                stage:
                  type: string
                  maxLength: 64
                  x-kubernetes-validations:
                    - {rule: "self.size() < 4 || (oldSelf.hasValue() && oldSelf.value().size() >= 4)", optionalOldSelf: true}
                timeout:
                  type: string
                  format: duration
                  x-kubernetes-validations: [{rule: "self <= duration('1h')"}]
                since: {type: string, format: date-time}
                host: {type: string, format: k8s-short-name}
                colour: {type: string, format: not-a-known-format}
                memory:
                  x-kubernetes-int-or-string: true
                  anyOf: [{type: integer}, {type: string}]
                  maxLength: 16
                  x-kubernetes-validations: [{rule: "type(self) == int ? self > 0 : isQuantity(self)"}]
                port: {x-kubernetes-int-or-string: true, pattern: "^[a-z]+$", maximum: 50}
                address: {type: string, anyOf: [{format: ipv4}, {format: ipv6}, {enum: [a]}]}
                source:
                  type: object
                  oneOf: [{required: [url]}, {required: [path]}]
                  allOf: [{properties: {path: {minLength: 2}}}]
                  not: {required: [url], properties: {url: {enum: [b]}}}
                  properties: {url: {type: string}, path: {type: string}}
                tags:
                  type: array
                  maxItems: 3
                  x-kubernetes-list-type: set
                  items: {type: string, maxLength: 8}
                  x-kubernetes-validations: [{rule: "oldSelf.all(t, t in self)"}]
                steps:
                  type: array
                  minItems: 1
                  maxItems: 4
                  items:
                    type: object
                    required: [run]
                    x-kubernetes-validations: [{rule: "self.retries < 7"}]
                    properties: {run: {type: string, maxLength: 5}, retries: {type: integer, default: 2}}
                ports:
                  type: array
                  maxItems: 4
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  x-kubernetes-validations: [{rule: "self.all(a, !has(a.name) || self.exists_one(b, has(b.name) && a.name == b.name))", reason: FieldValueDuplicate}]
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: {type: integer, minimum: 1}
                      protocol: {type: string, enum: [TCP, UDP], default: TCP}
                      name: {type: string, maxLength: 5}
                      weight:
                        type: integer
                        maximum: 50
                        x-kubernetes-validations: [{rule: self >= oldSelf}, {rule: self != 7}]
                limits:
                  type: object
                  minProperties: 1
                  maxProperties: 2
                  x-kubernetes-validations: [{rule: "!('b' in self) || self.b.size > 1", fieldPath: "['b']"}]
                  additionalProperties:
                    type: object
                    default: {size: 2}
                    x-kubernetes-validations: [{rule: "self.size >= oldSelf.size"}, {rule: "self.size != 5"}]
                    properties: {size: {type: integer, maximum: 50, default: 1}}
                closed: {type: object, additionalProperties: false}
                open: {type: object, additionalProperties: true}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                extra:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    known: {type: object, properties: {count: {type: integer, minimum: 1}}}
                template:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-validations: [{rule: "!has(self.metadata) || !has(self.metadata.name) || self.metadata.name != 'b'"}]
                  properties:
                    data: {type: string}
            status:
              type: object
              x-kubernetes-validations: [{rule: "!has(self.ready) || !has(self.replicas) || self.ready <= self.replicas"}]
              properties:
                phase: {type: string, enum: [New, Done], default: New}
                kind: {type: string, maxLength: 3}
                replicas: {type: integer}
                ready: {type: integer, format: int32}
                selector: {x-kubernetes-int-or-string: true}
                epoch: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
                conditions:
                  type: array
                  maxItems: 3
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type]
                    properties: {type: {type: string}, reason: {type: string, pattern: "^[A-Z]"}}
