# Audit covers every namespace. These two have also opted in at admission.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels:
    fieldgate.dev/enforce: deny
---
apiVersion: v1
kind: Namespace
metadata:
  name: garden-shop
  labels:
    fieldgate.dev/enforce: warn
