# Every target sets up what it needs. All but unit and fuzz also need micromamba, mamba or conda.
.PHONY: test lint unit e2e scenarios examples-on-v7 matrix scenarios-on-v7 other-versions tools demo bench soak fuzz table

# One after the other, also under -j: with empty caches each needs much memory.
test:
	$(MAKE) lint
	$(MAKE) unit
	$(MAKE) e2e

# The linter's cache holds absolute paths, and goes wrong when two checkouts share it.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/e2e/.cache/golangci-lint
lint:
	lint=$$(go run -C e2e ./cmd/tools golangci-lint) && \
		"$$lint" run ./... && cd e2e && "$$lint" run ./...
	go vet ./...
	go vet -C e2e ./...
	lint=$$(go run -C e2e ./cmd/tools actionlint) && "$$lint" $(wildcard .github/workflows/*.yml examples/*/.github/workflows/*.yml)

unit:
	go test -race ./...

# Installing first shows progress, which go test would hold back.
tools:
	@go run -C e2e ./cmd/tools >/dev/null

# The provider sleeps for minutes over databases and load balancers. Several packages run at once,
# those that sleep longest first, so that the others fill the cores meanwhile. The test cache cannot
# see the examples' binaries, hence -count=1.
SCENARIOS = go test -C e2e -count=1 -vet=off -timeout 45m
SLOWEST = ./saas ./rds ./migration ./network ./modes ./soak ./upgrade ./ecs ./loadbalancer ./vpc ./cmd/demo ./start ./v7 ./state

e2e: tools
	$(MAKE) -j2 scenarios examples-on-v7

scenarios:
	$(SCENARIOS) -p 4 $(SLOWEST) ./...

examples-on-v7:
	E2E_PROVIDER=v7 $(SCENARIOS) -p 1 -run Example ./saas ./rds ./cmd/demo ./ecs ./network

# Every scenario on the code behind pulumi-aws v7, and a cross-section on the lowest CLI and the newest SDK.
matrix: tools
	$(MAKE) -j2 scenarios-on-v7 other-versions

scenarios-on-v7:
	E2E_PROVIDER=v7 $(SCENARIOS) -p 4 $(SLOWEST) ./plan ./gates ./harness ./guard

NEWEST = $(CURDIR)/e2e/.cache/newest.mod
other-versions:
	mkdir -p e2e/.cache && cp e2e/go.mod $(NEWEST) && cp e2e/go.sum $(NEWEST:.mod=.sum)
	go get -C e2e -modfile $(NEWEST) github.com/pulumi/pulumi/sdk/v3@latest
	go run -C e2e ./cmd/tools pulumi@lowest
	E2E_CLI=lowest $(SCENARIOS) -p 1 -mod mod -modfile $(NEWEST) -run 'Plan|ContinueOnError|InApply' ./modes
	E2E_CLI=lowest $(SCENARIOS) -p 1 -mod mod -modfile $(NEWEST) ./state ./guard

demo: tools
	@go run -C e2e ./cmd/demo

# What a user waits for comes first. One package runs at a time, so that no benchmark shares the cores.
ENGINE = go test -C e2e -run '^$$' -benchtime 1x -timeout 60m ./bench -bench
bench: tools
	$(ENGINE) ChangesPerEdit | $(FIGURES)
	$(ENGINE) 'Deployed|EditOfACL' | $(FIGURES)
	$(ENGINE) FirstDeployment | $(FIGURES)
	go test -C e2e -run '^$$' -bench . -benchtime 7x ./plan | $(FIGURES)
	go test -p 1 -run '^$$' -bench . -benchtime 2s -timeout 30m ./... | $(FIGURES)

FIGURES = awk '!/^(goos|goarch|pkg|PASS|ok|\?)/; /^FAIL/ {failed = 1} END {exit failed}'

# Any 50 seeds in a row have 1,000 edits. With no package named, go test prints the closing counts.
SEED ?= 1
HISTORIES ?= 50
soak: tools
	go test ./internal/testkit/randomstack -histories 100
	go test -C e2e/soak -count=1 -timeout 120m -seed $(SEED) -histories $(HISTORIES) -edits 0

FUZZTIME ?= 2m
fuzz:
	for target in traffic/FuzzParse traffic/FuzzRange traffic/FuzzCIDR naming/FuzzLogical naming/FuzzPhysical \
		stacktest/internal/reach/FuzzParseSet stacktest/internal/snapshot/FuzzSince stacktest/internal/mock/FuzzParseConfig stacktest/internal/mock/FuzzLoad; do \
		go test ./$${target%/*} -run '^$$' -fuzz "^$${target#*/}$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s || exit; \
	done

# Generates stacktest's table of resource types from both providers. It takes about six minutes.
table:
	go run -C e2e ./cmd/typetable ../stacktest/internal/schema/types.txt.gz
