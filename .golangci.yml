version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Deprecated fields of a Shoot must be read to be judged.
      - path: validators/shoot/
        linters: [staticcheck]
        text: "SA1019: .*gardener/pkg/apis/core/v1beta1"
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
