# The binary needs no cgo, and one setting keeps one build cache.
export CGO_ENABLED := 0

# The modules that hold Go source. Those under test/tools only pin programs.
MODULES := . test/oracle examples/own-validator

.PHONY: build
build: ## Build bin/fieldgate
	go build -o bin/fieldgate ./cmd/fieldgate

.PHONY: run
run: build ## Show a denial, a warning and an audit finding, through Gatekeeper's framework, the Rego and the provider
	bin/fieldgate check examples/wishlist.yaml examples/tour.yaml examples/namespaces.yaml --crds examples/customresource/crd.yaml --policies policies; test $$? -eq 1

.PHONY: test
test: ## Run the unit tests, those of the Rego included
	go test ./...
	go -C examples/own-validator test ./...

# The folders of test/oracle to run, and flags for them such as -mutants 100000 -seed 2.
ORACLES ?= $(notdir $(patsubst %/coverage.txt,%,$(wildcard test/oracle/*/coverage.txt)))
ORACLE_FLAGS ?=

.PHONY: oracle
oracle: ## Compare the validators with upstream on seeded mutants, which must cover nearly all of its validation
	go -C test/oracle test ./internal/...
	printf '%s\n' $(ORACLES) | xargs -P2 -I NAME go -C test/oracle run ./internal/coverage NAME $(ORACLE_FLAGS)

# A folder of test/tools. HELM=helm is Helm 3.
HELM ?= helm-4
export FIELDGATE_HELM := $(HELM)

.PHONY: e2e
e2e: ## Test the chart under real etcd, kube-apiserver and Gatekeeper, built from pinned modules
	for tool in etcd kube-apiserver gatekeeper $(HELM); do test/tools/build $$tool >/dev/null || exit; done
	go test -tags e2e -count=1 -p=1 -timeout=30m ./test/cluster ./test/e2e/... ./manifests

.PHONY: demo
demo: ## Leave that cluster running with the examples loaded, until Ctrl-C
	go run ./test/demo

.PHONY: race
race: ## Test the provider under load with the race detector, which needs a C compiler
	CGO_ENABLED=1 go test -race ./provider ./test/reliability

.PHONY: binary-tests
binary-tests: ## Test the built binary: SIGTERM, huge requests, the manual's commands, the archive, the image, the Action, go install and examples/own-validator
	go test -tags e2e -count=1 -p=1 -skip=NothingGrows ./test/reliability ./test/install

.PHONY: soak
soak: ## Send a million reviews from 64 clients, and check every verdict
	go test -count=1 -timeout=1h -v ./test/reliability -reviews=1000000 -deadline=700ms

FUZZTIME ?= 5m

.PHONY: fuzz
fuzz: ## Run each fuzz target for FUZZTIME
	set -e; git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do \
		go test -run='^$$' -fuzz="^$$target$$" -fuzztime=$(FUZZTIME) -fuzzminimizetime=10x ./$$(dirname $$file); \
	done

.PHONY: bench
bench: ## Measure against upstream and the peers; BENCH=Admission picks by name
	test/bench/run $(BENCH)

VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= $(shell go env GOOS)/$(shell go env GOARCH)
DIST ?= dist
DIST_FLAGS ?= -trimpath

.PHONY: dist
dist: ## Write a release archive for each of PLATFORMS, such as "linux/amd64 darwin/arm64"
	set -e; mkdir -p $(DIST); for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=fieldgate_$(VERSION)_$${os}_$$arch; \
		GOOS=$$os GOARCH=$$arch go build $(DIST_FLAGS) -ldflags='-s -w -X main.version=$(VERSION)' -o $(DIST)/$$name/ ./cmd/fieldgate; \
		cp -R LICENSE README.md docs examples manifests policies $(DIST)/$$name; \
		tar -C $(DIST) -czf $(DIST)/$$name.tar.gz $$name; \
		rm -r $(DIST)/$$name; \
	done; cd $(DIST); shasum -a 256 *.tar.gz >SHA256SUMS

IMAGE ?= ghcr.io/fieldgate/fieldgate:$(VERSION)
ARCH ?= $(shell go env GOARCH)

.PHONY: image
image: ## Write an OCI image named IMAGE for linux/ARCH to dist/fieldgate-image.tar, with no container engine
	GOOS=linux GOARCH=$(ARCH) go build $(DIST_FLAGS) -ldflags='-s -w -X main.version=$(VERSION)' -o $(DIST)/image/ ./cmd/fieldgate
	go run ./manifests/internal/image -binary $(DIST)/image/fieldgate -architecture $(ARCH) -tag $(IMAGE) -output $(DIST)/fieldgate-image.tar
	rm -r $(DIST)/image

.PHONY: browser
browser: ## Test the HTML report; needs chromium on PATH
	go test -tags e2e -count=1 ./test/browser

.PHONY: lint
lint: ## Run go vet and golangci-lint
	set -e; linter=$$(test/tools/build golangci-lint); for module in $(MODULES); do \
		(cd $$module && go vet -tags e2e ./... && $$linter run ./...); \
	done

.PHONY: generate
generate: ## Write the generated files
	go run ./templates/internal/generate
	manifests/generate
	go run ./internal/rules/ruledoc/generate
	go -C examples/own-validator mod tidy

.PHONY: check-generated
check-generated: ## Fail if a generated file or a go.mod is out of date
	test/check-generated

.PHONY: check-api
check-api: ## Fail if the exported Go API breaks that of the latest release
	test/check-api

.PHONY: help
help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / { printf "%-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
