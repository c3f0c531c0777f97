version: "2"
run:
  build-tags: [e2e]
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Deprecated fields of Gardener's objects must be read to be judged.
      - path: validators/shoot/|validators/internal/landscape/|test/oracle/admission/
        linters: [staticcheck]
        text: "SA1019: .*(gardener/pkg/apis/core|cloudprofile)"
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
