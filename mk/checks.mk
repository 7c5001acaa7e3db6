# The checks that take longer than `make test`, or need other tools.

SEED ?= 0
STEPS ?= 3000
GAMES ?= 50
FUZZTIME ?= 30s
RESOURCES ?= 1000
LINTERS := $(WORK)/linters/bin

# The releases, from each of which today's code must be able to take over: 0.1.0 and 0.2.0.
RELEASES := 9162d1bf4767457b4969cf7225a5e0a5bc252125 8568c87072ade1c439e628ed0f7bbb8aba7defff

.PHONY: test-upgrade
test-upgrade: $(RELEASES:%=$(WORK)/releases/%/provider) control-plane ## Upgrade a running fleet from each release.
	go test -tags upgrade -count 1 -timeout 30m ./test/upgrade $(TESTFLAGS) $(RELEASES:%=-release $(WORK)/releases/%)

# Built as the tests build today's binary, so that the two share compiled dependencies.
$(WORK)/releases/%/provider:
	@git cat-file -e '$*^{commit}' 2>/dev/null || \
	{ echo "This clone lacks the commit to upgrade from. Fetch it: git fetch origin $*" >&2; exit 1; }
	@echo "==> Building the provider at $*"
	@rm -rf $(@D); mkdir -p $(@D); git archive $* | tar -x -C $(@D)
	@go -C $(@D) build -v -buildvcs=false -ldflags '-s -w -X main.version=$*' -o $@ ./cmd/provider 2>&1 | $(PROGRESS)

.PHONY: test-crash
test-crash: control-plane ## Run the crash matrix, the chaos test and the identity model.
	$(GO_TEST) $(TESTFLAGS) ./test/crash

.PHONY: test-terraform
test-terraform: $(WORK)/tofu/bin/tofu control-plane ## Move resources in from OpenTofu. Needs micromamba, and fetches 340 MB.
	go test -tags terraform -count 1 -timeout 20m ./test/terraform $(TESTFLAGS) -tofu $(WORK)/tofu

$(WORK)/tofu/bin/tofu:
	micromamba create --yes --quiet --prefix $(WORK)/tofu --override-channels --channel conda-forge opentofu=1.11 terraform-provider-aws=6.46

.PHONY: chaos
chaos: control-plane ## Run the chaos test and the identity model for long. SEED=n repeats a run.
	go test ./test/crash -count 1 -timeout 0 -v -run 'TestChaos|TestIdentityModel' -chaos.seed $(SEED) -chaos.steps $(STEPS) -model.games $(GAMES) -model.steps 25

.PHONY: test-race
test-race: control-plane ## Run the unit tests, the chaos test and the identity model under the race detector. Needs a C compiler.
	CGO_ENABLED=1 $(GO_TEST) -race -skip TestCrashMatrix ./pkg/... ./test/awssim ./test/crash

.PHONY: fuzz
fuzz: ## Fuzz each parser for $(FUZZTIME).
	@grep -rHo '^func Fuzz[A-Za-z]*' pkg | while IFS=': ' read -r file _ target; do \
		echo "==> $$target in $$(dirname "$$file")"; \
		go test "./$$(dirname "$$file")" -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) </dev/null; \
	done

.PHONY: bench
bench: build control-plane ## Measure a fleet of 1,000, or of RESOURCES=10000.
	@go build -o $(BIN)/bench ./test/bench
	@exec $(BIN)/bench --provider $(PROVIDER) --resources $(RESOURCES) -- $(PROVIDER_FLAGS)

.PHONY: check-alerts
check-alerts: $(LINTERS)/promtool ## Check and test the alert rules.
	$< check rules cluster/monitoring/alerts.yaml
	$< test rules test/alerts/alerts_test.yaml

.PHONY: check-workflows
check-workflows: $(LINTERS)/actionlint ## Check the GitHub workflow.
	$< .github/workflows/*.yaml

# Each is your own if it is on the PATH. Debian's package is unpacked, so no server starts.
$(LINTERS)/promtool:
	@mkdir -p $(@D); cd $(@D)/..; \
	if own=$$(command -v promtool); then ln -sf "$$own" $@; exit; fi; \
	download() { apt-get download promtool 2>/dev/null || apt-get download prometheus; }; \
	download || { apt-get update && download; }; \
	dpkg-deb --extract prom*.deb debian; \
	cp debian/usr/bin/promtool $@

$(LINTERS)/actionlint:
	@mkdir -p $(@D); cd $(@D)/..; \
	if own=$$(command -v actionlint); then ln -sf "$$own" $@; exit; fi; \
	micromamba create --yes --quiet --prefix ./conda --override-channels --channel conda-forge actionlint; \
	cp conda/bin/actionlint $@
