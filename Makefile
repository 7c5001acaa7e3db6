# Needs only Go and make. Everything that it builds or installs goes to .work/.

.DEFAULT_GOAL := help
.DELETE_ON_ERROR:
SHELL := bash
.SHELLFLAGS := -euo pipefail -c

export CGO_ENABLED := 0
export AWS_EC2_METADATA_DISABLED := true

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
KUBE_VERSION := 1.34

# What `make test` runs, as in: make test PACKAGES=./test/e2e TESTFLAGS='-run TestCase -v'
# The longest package goes first, so that the others run while it waits.
PACKAGES ?= ./test/e2e $(filter-out %/test/e2e %/test/crash,$(shell go list ./...))
TESTFLAGS ?=

# The tests and their control plane are short of CPU, and not of memory.
GO_TEST := GOGC=400 go test -timeout 30m

WORK := $(CURDIR)/.work
BIN := $(WORK)/bin
PROVIDER := $(BIN)/provider
CONTROLLER_GEN := $(BIN)/controller-gen
GOLANGCI_LINT := $(BIN)/golangci-lint
SETUP_ENVTEST := $(BIN)/setup-envtest

# Reads the output of `go build -v`, so that a cold build of several minutes shows life.
PROGRESS := awk '/^[[:alnum:]_.\/~-]+$$/ { if (++n % 50 == 0) { printf "    %d packages compiled\n", n; fflush() }; next } { print; fflush() }'

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-18s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

.PHONY: build
build: ## Build the provider as .work/bin/provider.
	@echo "==> Building the provider (a first build takes a few minutes)"
	@go build -v -ldflags '-X main.version=$(VERSION)' -o $(PROVIDER) ./cmd/provider 2>&1 | $(PROGRESS)

# The kind in spec.providerConfigRef is Crossplane's field, which no marker of ours can give a default.
DEFAULT_CONFIG_KIND := { print } /^              providerConfigRef:$$/ { ref = 1 } ref && /^ +kind:$$/ { print "                    default: ClusterProviderConfig"; ref = 0 }

API_REFERENCE := go run ./test/docs/apidoc package/crds/*.yaml

.PHONY: generate
generate: $(CONTROLLER_GEN) ## Generate the CRDs, the deep copies and the API reference from apis/.
	$(CONTROLLER_GEN) object crd paths=./apis/... output:crd:dir=package/crds
	@for crd in package/crds/*.yaml; do awk '$(DEFAULT_CONFIG_KIND)' $$crd >$$crd.new; mv $$crd.new $$crd; done
	$(API_REFERENCE) >docs/reference/api.md

.PHONY: check-generated
check-generated: $(CONTROLLER_GEN) ## Fail if the generated files are not current.
	@fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; \
	cp -R go.mod go.sum Makefile apis "$$fresh"; mkdir -p "$$fresh/docs/reference"; \
	$(MAKE) --silent -C "$$fresh" -o $(CONTROLLER_GEN) generate BIN=$(BIN) API_REFERENCE=true; \
	diff -ru apis "$$fresh/apis" && diff -ru -x '*.go' package/crds "$$fresh/package/crds" && \
	$(API_REFERENCE) | diff -u docs/reference/api.md - || \
	{ echo "The generated files are not current: run make generate." >&2; exit 1; }

.PHONY: test
test: control-plane ## Run the unit and end-to-end tests, without those of test-crash.
	@$(GO_TEST) -p 3 $(TESTFLAGS) $(PACKAGES)

# Go compiles a package's own tests apart from its external ones, so each set is taken
# unless it imports the control plane. A test that starts one all the same finds no binaries.
.PHONY: test-unit
test-unit: ## Run the tests that need no control plane.
	@sets=$$(go list -test -f '{{if .ForTest}}{{range .GoFiles}}{{$$.Dir}}/{{.}} {{end}}| {{.Deps}}{{end}}' $(PACKAGES)); \
	files=$$(grep -v /harness/controlplane <<<"$$sets" | cut -d '|' -f 1 | tr ' ' '\n' | grep '_test\.go$$'); \
	tests=$$(sed -nE 's/^func ((Test|Fuzz|Example)[[:alnum:]_]*).*/\1/p' $$files | paste -sd '|' -); \
	KUBEBUILDER_ASSETS=/nonexistent go test -run "^($$tests)\$$" $(TESTFLAGS) $$(sed 's|/[^/]*$$||' <<<"$$files" | sort -u)

.PHONY: lint
lint: $(GOLANGCI_LINT) ## Run golangci-lint on all code, tests included.
	$(GOLANGCI_LINT) run --allow-serial-runners ./...

.PHONY: vet
vet: ## Run go vet.
	go vet -tags terraform,upgrade,xpkg ./...

.PHONY: demo
demo: build build-demo control-plane ## Walk through seven cases, against a simulated AWS.
	@exec $(BIN)/demo --provider $(PROVIDER)

.PHONY: dev
dev: build build-demo control-plane ## Leave the demo's world running, for use with kubectl.
	@exec $(BIN)/demo --provider $(PROVIDER) --dev

.PHONY: build-demo
build-demo:
	@echo "==> Building the demo"
	@go build -v -o $(BIN)/demo ./test/demo 2>&1 | $(PROGRESS)

# Each tool is pinned in a module of its own, so that its dependencies stay out of ours.
$(CONTROLLER_GEN) $(GOLANGCI_LINT) $(SETUP_ENVTEST): $(BIN)/%: test/tools/%/go.mod
	@echo "==> Building $*"
	@go -C test/tools/$* build -v -o $@ tool 2>&1 | $(PROGRESS)
	@touch $@

# etcd, kube-apiserver and kubectl: your own if KUBEBUILDER_ASSETS names them.
.PHONY: control-plane
control-plane: $(if $(KUBEBUILDER_ASSETS),,$(WORK)/kube/bin/kube-apiserver)

$(WORK)/kube/bin/kube-apiserver:
	@echo "==> Installing etcd, kube-apiserver and kubectl"
	@rm -rf $(WORK)/kube
	@if command -v micromamba >/dev/null; then \
		micromamba create --yes --quiet --prefix $(WORK)/kube --override-channels --channel conda-forge \
			'kubernetes-server=$(KUBE_VERSION)' 'kubernetes-client=$(KUBE_VERSION)' etcd; \
	else \
		$(MAKE) --no-print-directory $(SETUP_ENVTEST); \
		assets=$$($(SETUP_ENVTEST) use '$(KUBE_VERSION).x' --bin-dir $(WORK)/kube --print path); \
		chmod -R u+w $(WORK)/kube; \
		ln -s "$$assets" $(WORK)/kube/bin; \
	fi

include $(wildcard mk/*.mk)
