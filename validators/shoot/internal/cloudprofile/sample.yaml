apiVersion: core.gardener.cloud/v1beta1
kind: CloudProfile
metadata:
  name: aws
spec:
  type: aws
  kubernetes:
    versions:
      - {version: 1.35.2, classification: supported}
      - {version: 1.35.1, classification: deprecated, expirationDate: "2099-06-30T23:59:59Z"}
  machineImages:
    - name: gardenlinux
      versions:
        - {version: 1877.4.0, classification: supported}
        - {version: 1592.9.0, classification: deprecated}
  machineTypes:
    - {name: m6i.large, cpu: "2", gpu: "0", memory: 8Gi}
  volumeTypes:
    - {name: gp3, class: standard}
  regions:
    - name: eu-west-1
      zones: [{name: eu-west-1a}]
