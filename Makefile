# Releases are tagged vX.Y.Z. With no tag, the program has its own default.
VERSION ?= $(patsubst v%,%,$(shell git describe --tags --match 'v*' --dirty 2>/dev/null))
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist
PROGRAM := bin/fetchmill
# The profile that guides release builds. Named default.pgo, it would make go test and go vet compile everything twice.
PGO := cmd/fetchmill/release.pgo
LINT := go vet -tags full ./... && golangci-lint run --allow-serial-runners
# The tests also wait, so it takes more packages than cores to keep those busy.
TEST = go test -vet=off -skip '^TestFull' -count=1 -p $$(($$(nproc) + 1))
# The tests of e2e itself run the built program, which the race detector would not see.
RACED = $$(go list ./... | grep -v '/e2e$$')
STAMP := -X github.com/fetchmill/fetchmill/jobs.release=$(VERSION)

# URLS reaches the shell as a variable, so that & ? and $ in it stay text.
override URLS := $(value URLS)
export URLS
# Tests, linters and releases compile with the same settings, and so share Go's cache.
export GOFLAGS += -trimpath
export CGO_ENABLED = 0
export GOWORK := $(CURDIR)/nodates/go.work
# Go looks for PWD in that workspace, so it too must be free of symbolic links.
export PWD := $(CURDIR)
export PATH := $(CURDIR)/.tools/bin:$(PATH)

.PHONY: help setup build build-race run test test-race test-full lint docs dist chaos bench pgo

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile

setup: ## Install Postgres and Chromium, if they are missing.
	@scripts/setup.sh postgres browser

build: ## Build bin/fetchmill.
	go build $(BUILDFLAGS) -ldflags '$(STAMP)' -o '$(PROGRAM)' ./cmd/fetchmill

build-race: ## Compile what test-race needs.
	@scripts/setup.sh cc
	CGO_ENABLED=1 go list -race -export -deps -test $(RACED) >/dev/null

run: setup build ## Crawl URLS= (URLs or a file; FLAGS= go to enqueue) or else the demo site, and print the rows.
	@scripts/run.sh $(FLAGS)

test: ## Run the Go tests.
	@scripts/setup.sh postgres browser
	$(TEST) ./...

# After make test, PDFium is compiled already, which takes minutes under the detector.
# Only the detector needs cgo: a test that builds a program finds that build in Go's cache.
test-race: ## Run them with the race detector.
	@scripts/setup.sh postgres browser cc
	CGO_ENABLED=1 $(TEST) -race -exec 'env CGO_ENABLED=0' $(RACED)

test-full: ## Run the tests that need Node, Python, Xvfb, Tesseract, PgBouncer, SeaweedFS, a NATS cluster, minutes of load or dozens of commands.
	@scripts/setup.sh postgres browser xvfb node python uv pgbouncer tesseract seaweedfs
	go test -vet=off -tags full -run '^TestFull' -count=1 -p 1 -timeout 40m ./...

lint: ## Lint each Go module, and validate compose.yaml.
	@scripts/setup.sh golangci-lint compose
	$(LINT)
	export GOWORK=off; for module in bench nodates; do (cd $$module && $(LINT)) || exit; done
	if docker compose version >/dev/null 2>&1; then docker compose config -q; else docker-compose config -q; fi

docs: ## Write docs/settings.md from the flags, and docs/schema.sql and the columns in docs/sql.md from the migrations.
	go test -vet=off ./internal/cli ./migrations -run 'TestSettingsReference|TestSchemaFileIsCurrent|TestColumnsPageIsCurrent' -args -update

dist: ## Build the release archives, with checksums, in dist/.
	@scripts/dist.sh '$(DIST)' '$(or $(VERSION),dev)' '$(STAMP)' '$(PGO)' $(PLATFORMS)

chaos: setup ## Take 20,000 jobs through 30 faults.
	go test -tags full -run TestFullChaos -count=1 -v -timeout 60m ./e2e -args -chaos.jobs=20000 -chaos.faults=30

bench: setup ## Measure against the rivals, on the saved pages in PAGES=.
	$(if $(PAGES),,$(error give the folder of saved pages: make bench PAGES=DIR))
	@scripts/setup.sh dnsmasq $(if $(filter -alone,$(FLAGS)),,node python uv)
	pages=$$(cd '$(PAGES)' && pwd) && cd bench && GOWORK=off go run . -pages "$$pages" -pgo $(PGO) $(FLAGS)

pgo: ## Write the profile for release builds, from the saved pages in PAGES=.
	$(MAKE) bench FLAGS='-only pages,small,named -shrink 2 -alone -pgo off -profile ../$(PGO)'
