# Only Go and make are needed, except for lint and generate.
GO ?= go
TESTFLAGS ?=

.PHONY: build demo test lint generate

# build puts the command in bin/.
build:
	$(GO) build -o bin/ ./cmd/paretogen

# demo runs the supply-chain study, or resumes it, and asks for a trade-off.
demo: build
	bin/paretogen run examples/supplychain/instance1.yaml --out bin/supplychain.db
	bin/paretogen query bin/supplychain.db --best time --at-most unused=0.05

# go test shows no reason for a skip, so the first line gives it. PARETOGEN_PYTHON names the interpreter.
test:
	@sh examples/plugin-python/python.sh -c '' || echo "The tests of Python plugins need these, and are skipped unless PARETOGEN_PYTHON is set."
	$(GO) test $(TESTFLAGS) ./...

# lint needs golangci-lint, ruff and mypy on the PATH; .ci/run installs them.
lint:
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet ./...
	golangci-lint run
	ruff check .
	mypy --strict plugins/python/paretogen_plugin
	for file in $$(git ls-files '*.py' ':!plugins/python/paretogen_plugin'); do mypy --strict "$$file" || exit 1; done

# generate rewrites the plugin protocol's code. Use protoc 3.21: Python code from
# a newer one does not load in the oldest protobuf that the SDK supports.
generate:
	protoc -I paretogen_plugin=plugins/protocol paretogen_plugin/model.proto \
		--plugin=protoc-gen-go="$$($(GO) tool -n protoc-gen-go)" --go_out=. --go_opt=module=$$($(GO) list -m) \
		--plugin=protoc-gen-go-grpc="$$($(GO) tool -n protoc-gen-go-grpc)" --go-grpc_out=. --go-grpc_opt=module=$$($(GO) list -m) \
		--python_out=plugins/python --pyi_out=plugins/python
