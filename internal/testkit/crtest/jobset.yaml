# The shape of JobSet's CRD, with few of a Pod's fields written out.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: jobsets.e2e.fieldgate.dev}
spec:
  group: e2e.fieldgate.dev
  names: {kind: JobSet, plural: jobsets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              type: object
              properties:
                suspend: {type: boolean}
                cleanup: {type: object, x-kubernetes-preserve-unknown-fields: true}
                replicatedJobs:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      template:
                        type: object
                        properties:
                          spec:
                            type: object
                            properties:
                              template:
                                type: object
                                properties:
                                  metadata: {type: object, x-kubernetes-preserve-unknown-fields: true}
                                  spec:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      restartPolicy: {type: string}
                                      containers:
                                        type: array
                                        items:
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            name: {type: string}
                                            image: {type: string}
                                            args: {type: array, items: {type: string}}
