PREFIX ?= /usr/local
GO ?= go
DISTRO = jazzy
SEEDS = 1000000
FUZZTIME = 1m
PACKAGES = deb $(if $(AMENT_PREFIX_PATH),ros) linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
GOLANGCI_LINT_VERSION := v2.12.2

export PATH := $(CURDIR)/.tools/bin:$(PATH)
lint: PATH := $(CURDIR)/.tools/linters/bin:$(PATH)

# Fast DDS 3 has another library name and API. This is asked anew for each recipe, since deps may have just installed it.
GIVEN_GOFLAGS := $(shell $(GO) env GOFLAGS)
FASTDDS_TAG = $(shell $(CXX) $(CGO_CPPFLAGS) -E -x c++ -include fastdds/config.hpp /dev/null >/dev/null 2>&1 && echo -tags=fastdds3)
export GOFLAGS = $(strip $(FASTDDS_TAG) $(GIVEN_GOFLAGS))
# -tags replaces any in GOFLAGS. With -trimpath, a plugin from another module would not load.
TWIN_FLAGS = -trimpath=false -tags=$(patsubst -tags=%,%,$(lastword $(filter -tags=%,$(GOFLAGS)))),goplugins

COMMIT = $(shell test -e .git && git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null)
STAMP = -X=github.com/bt-navigator/bt_navigator/pkg/app.commit=$(COMMIT)

.PHONY: build docs simulator demo patrol warehouse install package test test-ros soak fuzz lint bench deps clean

## build: bin/bt_navigator, on Fast DDS, and the twin that it turns into to load Go plugins
build: deps
	$(GO) build -ldflags=$(STAMP) -o bin/bt_navigator ./cmd/bt_navigator
	$(GO) build -ldflags=$(STAMP) $(TWIN_FLAGS) -o bin/bt_navigator-goplugins ./cmd/bt_navigator

## simulator: bin/bt_simulator, a small robot to try trees on
simulator: deps
	$(GO) build -o bin/bt_simulator ./cmd/bt_simulator

## demo: the navigator drives the simulated robot past an obstacle, as DISTRO
demo: simulator
	@bin/bt_simulator demo --distro $(DISTRO)

## patrol: the tree in examples/patrol, on the simulated robot
patrol: build simulator
	bin/bt_simulator --distro $(DISTRO) --battery 0.42 -- \
		bin/bt_navigator run examples/patrol/patrol.xml --nodes examples/patrol/nodes.yaml --live

## warehouse: examples/warehouse, on the simulated robot
warehouse: build simulator
	bin/bt_simulator --distro $(DISTRO) --battery 0.48 --web --nodes examples/warehouse/nodes.yaml -- \
		bin/bt_navigator run examples/warehouse/dispatch.xml --nodes examples/warehouse/dispatch.yaml

## install: the program, its twin, the trees and the schemas, under PREFIX
install: build
	install -D -m 755 -t "$(DESTDIR)$(PREFIX)/bin" bin/bt_navigator bin/bt_navigator-goplugins
	find trees schemas -name '*.xml' -o -name '*.yaml' -o -name '*.json' | while read -r file; do \
		install -D -m 644 "$$file" "$(DESTDIR)$(PREFIX)/share/bt_navigator/$$file"; done

## package: PACKAGES, in dist/; see docs/deploying.md
package:
	GO="$(GO)" COMMIT=$(COMMIT) STAMP=$(STAMP) packaging/build $(PACKAGES)

## test: every test that needs no ROS install, with the race detector
test: deps
	scripts/loopback $(GO) test -race ./...

## test-ros: both builds, installed by colcon, against the sourced ROS 2 install
test-ros:
	test/ros/run

## soak: the long tests of docs/guarantees.md: each rule removed, 100,000 goals, 1,000 kills, and SEEDS simulations
soak: deps
	$(GO) test -v -timeout 0 ./test/simulation -run TestRemovingAnyRule -mutate
	scripts/loopback $(GO) test -v -timeout 0 ./test/soak -goals 100000
	scripts/loopback $(GO) test -v -timeout 0 ./test/faults -idle 60 -kills 1000
	$(GO) test -v -timeout 0 ./test/simulation -run TestSeeds -seeds $(SEEDS)

## fuzz: every fuzz target, for FUZZTIME each
fuzz: deps
	grep -ro --include='*_test.go' '^func Fuzz[[:alnum:]_]*' . | sort | while IFS=': ' read -r file _ target; do \
		$(GO) test -C "$$(dirname "$$file")" -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) || exit 1; done

## lint: gofmt, go vet and golangci-lint; ruff and mypy for Python; cppcheck for C and C++
lint: deps
	@for linter in ruff mypy cppcheck; do command -v $$linter >/dev/null || { echo "make lint needs $$linter on PATH"; exit 1; }; done
	ruff check --no-cache .
	mypy $$(git ls-files '*.py')
	cppcheck --quiet --error-exitcode=1 --enable=warning,performance,portability $$(git ls-files '*.c' '*.cpp')
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "gofmt would change:" $$unformatted; exit 1; }
	$(GO) vet ./...
	@command -v golangci-lint >/dev/null || { echo "Installing golangci-lint $(GOLANGCI_LINT_VERSION) in .tools/"; \
		GOBIN="$(CURDIR)/.tools/bin" $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION); }
	golangci-lint run ./...

## bench: the engine's benchmarks
bench:
	$(GO) test -run - -bench . -benchmem ./test/bench

## docs: the node reference, from the registry
docs: deps
	page=$$(ROS_DISTRO= $(GO) run ./cmd/bt_navigator nodes --markdown) && printf '%s\n' "$$page" > docs/nodes.md

## deps: the system packages and Go modules that the build needs
deps:
	@scripts/install-packages g++ 'libfastrtps-dev|libfastdds-dev'
	@$(GO) mod download

clean:
	rm -rf bin dist .tools
