# Only Go and make are needed, except for lint.
GO ?= go
TESTFLAGS ?=

.PHONY: build demo test lint

# build puts the command in bin/.
build:
	$(GO) build -o bin/ ./cmd/paretogen

# demo runs the supply-chain study, or resumes it, and asks for a trade-off.
demo: build
	bin/paretogen run examples/supplychain/instance1.yaml --out bin/supplychain.db
	bin/paretogen query bin/supplychain.db --best time --at-most unused=0.05

test:
	$(GO) test $(TESTFLAGS) ./...

# lint needs golangci-lint, ruff and mypy on the PATH; .ci/run installs them.
lint:
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet ./...
	golangci-lint run
	ruff check .
	for file in $$(git ls-files '*.py'); do mypy --strict "$$file" || exit 1; done
