# Both check the whole repository, since a changed CRD or patch bears on files that did not change.
- id: fieldgate
  name: fieldgate
  description: Checks Kubernetes manifests, with a fieldgate that pre-commit builds.
  language: golang
  entry: fieldgate check
  args: [.]
  files: (?i)\.(ya?ml|json|jsonl|ndjson)$
  pass_filenames: false
- id: fieldgate-system
  name: fieldgate
  description: Checks Kubernetes manifests, with the fieldgate on the PATH.
  language: system
  entry: fieldgate check
  args: [.]
  files: (?i)\.(ya?ml|json|jsonl|ndjson)$
  pass_filenames: false
