# The binary needs no cgo, and one setting keeps one build cache.
export CGO_ENABLED := 0

# The modules that hold Go source. Those under test/tools only pin programs.
MODULES := . test/oracle

.PHONY: build
build: ## Build bin/fieldgate
	go build -o bin/fieldgate ./cmd/fieldgate

.PHONY: run
run: build ## Show the examples' violations, through Gatekeeper's framework, the Rego and the provider
	bin/fieldgate check examples --policies policies; test $$? -eq 1

.PHONY: test
test: ## Run the unit tests, those of the Rego included
	go test ./...

# The folders of test/oracle to run, and flags for them such as -mutants 100000 -seed 2.
ORACLES ?= $(notdir $(patsubst %/coverage.txt,%,$(wildcard test/oracle/*/coverage.txt)))
ORACLE_FLAGS ?=

.PHONY: oracle
oracle: ## Compare the validators with upstream on seeded mutants, which must cover 95% of its validation
	go -C test/oracle test ./internal/...
	set -e; for name in $(ORACLES); do go -C test/oracle run ./internal/coverage $$name $(ORACLE_FLAGS); done

.PHONY: e2e
e2e: ## Test the chart under real etcd, kube-apiserver and Gatekeeper, built from pinned modules
	for tool in etcd kube-apiserver gatekeeper helm; do test/tools/build $$tool >/dev/null || exit; done
	go test -tags e2e -count=1 -p=1 -timeout=30m ./test/cluster ./test/e2e

.PHONY: lint
lint: ## Run go vet and golangci-lint
	set -e; linter=$$(test/tools/build golangci-lint); for module in $(MODULES); do \
		(cd $$module && go vet -tags e2e ./... && $$linter run ./...); \
	done

.PHONY: generate
generate: ## Write the generated files
	go run ./templates/internal/generate
	manifests/generate
	go run ./internal/ruledoc/generate

.PHONY: check-generated
check-generated: ## Fail if a generated file or a go.mod is out of date
	test/check-generated

.PHONY: help
help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
