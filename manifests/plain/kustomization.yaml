# Generated from manifests/chart by make generate. DO NOT EDIT.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# remove-constraints.yaml is for uninstalling.
resources:
  - fieldgate.yaml
