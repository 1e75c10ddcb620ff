# Every target does its own set-up. build and demo need only Go; the others also need the tools in
# internal/testtool/pins.txt, which tools/install-tool finds on PATH or installs from conda-forge.

GO ?= go
TESTFLAGS ?=

.PHONY: build demo test lint bench docs docs-check test-tools

build:
	$(GO) build -o bin/planproof ./tools/planproof

# The demo's estate has two flaws, so planproof must exit with 1.
demo: build
	@echo '$$ cd examples/ai-platform && planproof check plan.json'
	@cd examples/ai-platform && ../../bin/planproof check plan.json; \
	status=$$?; [ $$status -eq 1 ] || { echo "demo: planproof exited with $$status, not 1" >&2; exit 1; }

test: test-tools
	$(GO) test $(TESTFLAGS) ./...

lint:
	@unformatted=$$(gofmt -l .) && [ -z "$$unformatted" ] || { echo "run gofmt -w on:" $$unformatted >&2; exit 1; }
	$(GO) vet ./...
	$(GO) mod tidy -diff
	linter=$$(tools/install-tool golangci-lint) && "$$linter" run

bench: build test-tools
	$(GO) test -run '^$$' -bench . -benchmem ./...
	conftest=$$(tools/install-tool conftest) && $(GO) run ./tools/bench -conftest "$$conftest"

docs:
	tools/docs

docs-check:
	tools/docs --check

test-tools:
	@tools/install-tool terraform opentofu terraform-provider-null >/dev/null
