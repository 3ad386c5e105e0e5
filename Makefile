# Only Go and make are needed, except for lint, generate and the Python package.
GO ?= go
PYTHON ?= python3
# Some packages mostly wait, so more run at once than two cores would get. lint runs vet.
TESTFLAGS ?= -p 4 -vet=off

.PHONY: studies studies-quick build dist demo test test-python lint lint-page generate cross bench-peers

# build puts the command in bin/.
build:
	$(GO) build -o bin/ ./cmd/paretogen

# dist writes a trimmed, static binary for each of PLATFORMS, such as "linux/arm64 windows/amd64", and a Python wheel that holds it.
# Go itself stamps the tag or commit that `paretogen version` prints.
PLATFORMS ?= $(shell $(GO) env GOHOSTOS)/$(shell $(GO) env GOHOSTARCH)
VERSION = $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
DIST ?= dist
dist:
	@command -v $(PYTHON) >/dev/null || echo "The wheels need $(PYTHON), and are left out."
	for target in $(PLATFORMS); do \
		os=$${target%/*} arch=$${target#*/}; folder=$(DIST)/paretogen-$(VERSION)-$$os-$$arch; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch $(GO) build -buildvcs=auto -trimpath -ldflags '-s -w' -o $$folder/ ./cmd/paretogen && cp LICENSE $$folder || exit 1; \
		! command -v $(PYTHON) >/dev/null || $(PYTHON) -B python/backend/paretogen_build.py $$target $$folder/paretogen* $(DIST) || exit 1; \
	done

# demo runs the supply-chain study, or resumes it, and asks for a trade-off.
demo: build
	bin/paretogen run examples/supplychain/instance1.yaml --out bin/supplychain.db
	bin/paretogen query bin/supplychain.db --best time --at-most unused=0.05

# go test shows no reason for a skip, so the first line gives it. PARETOGEN_PYTHON names the interpreter.
# Collecting garbage less often saves a tenth of the time.
test:
	@sh examples/plugin-python/python.sh -c '' || echo "The tests of Python plugins need these, and are skipped unless PARETOGEN_PYTHON is set."
	@command -v "$${PARETOGEN_CHROMIUM:-chromium}" >/dev/null || echo "The explorer's browser tests need chromium, and are skipped. Install it, or set PARETOGEN_CHROMIUM to it or to Chrome."
	GOGC=400 $(GO) test -timeout 30m $(TESTFLAGS) ./...

# test-python builds the wheel, and tests it as installed outside the checkout, with no Go on the PATH.
# It needs pip and pytest. The tests with NumPy, pandas, Optuna and pymoo are skipped where PYTHON lacks those.
test-python:
	work=$$(mktemp -d) && trap 'rm -rf "$$work"' EXIT && $(MAKE) dist DIST="$$work/dist" && \
	sh python/tests/installed.sh "$$(command -v $(PYTHON))" "$$work" $(PYTESTFLAGS)

# cross compiles every package for the other platforms, and tests the kernels' pure-Go path.
# Nothing is kept, so optimisation and debug information are left out.
cross:
	for target in linux/arm64 darwin/arm64 windows/amd64; do \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} $(GO) build -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' ./... || exit 1; \
	done
	$(GO) test -tags purego ./internal/linalg

# bench-peers needs python3 and micromamba. See bench/README.md.
ROWS ?=
REPEATS ?= 3
bench-peers: build
	$(GO) build -o bin/ ./bench/ours
	python3 bench/compare.py --repeats $(REPEATS) $(ROWS)

# studies repeats the published experiments with 5 seeds, two at a time, into bin/results. See examples/studies/README.md.
STUDIES = dvl3 dvl10 rfiea transfer autoencoder learners walkpull supplychain networks
compare = bin/paretogen compare examples/studies/comparisons/$$name.yaml --out bin/results/$$name
transfer_flags = -data searched,partial -trends=false
autoencoder_flags = -generations 1500 -optimum moved -data exact,searched,converged -models dae,invgp
learners_flags = -rows 2000 -queries 50 -problems dtlz2
walkpull_flags = -wishes 100 -models invgp,walkpull,walkpull-npp,auto
supplychain_flags = -population 100 -generations 5,30 -budget 100 -densify 100
networks_flags = -generations 150
rfiea_flags = -generations 150
studies: build
	$(GO) build -o bin/ ./examples/studies
	mkdir -p bin/results
	$(MAKE) -j2 $(STUDIES:%=study-%)

study-dvl3 study-dvl10: study-%:
	name=$*; $(compare) --seeds 5 --budgets 250,500 --algorithms 'nsga3,dvl-*' > bin/results/$*.md

study-%:
	bin/studies $* -seeds 5 $($*_flags) > bin/results/$*.md

# studies-quick only shows that each study runs: its figures mean little.
studies-quick: build
	$(GO) build -o bin/ ./examples/studies
	bin/studies supplychain -seeds 1 -population 50 -generations 5 -budget 50 -densify 20
	bin/studies networks -seeds 1 -generations 40 -queries 20
	bin/studies transfer -seeds 1 -objectives 4 -problems dtlz2a -shrink 2 -generations 100 -wishes 10 -data searched,converged
	bin/studies autoencoder -seeds 1 -rows 30 -queries 100 -wishes 2 -data noisy -optimum moved
	bin/studies walkpull -seeds 1 -queries 200 -wishes 10 -models invgp,walkpull,walkpull-npp,auto
	bin/studies learners -seeds 1 -rows 150 -queries 5 -objectives 3 -problems dtlz2
	bin/studies rfiea -seeds 1 -objectives 5 -generations 3
	for name in dvl3 dvl10; do \
		$(compare) --seeds 1 --budgets 250 --problems 'dtlz2*' --algorithms nsga3,dvl-linear-250 && \
		$(compare) --seeds 1 --budgets 50 --problems dtlz2-moved || exit 1; \
	done
	for name in rfiea5 rfiea8 rfiea10; do \
		$(compare) --seeds 1 --budgets 600 --problems wfg4 --algorithms nsga3,rfiea,immoea && \
		$(compare) --seeds 1 --budgets 60 --problems wfg4 || exit 1; \
	done

# lint needs golangci-lint, ruff and mypy on the PATH; .ci/run installs them.
lint: lint-page
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet ./...
	golangci-lint run
	ruff check .
	mypy --strict python/paretogen python/paretogen_plugin python/backend
	for file in $$(git ls-files '*.py' ':!python'); do mypy --strict "$$file" || exit 1; done

# lint-page checks the types and style of the explorer's script. It needs Node.js and npm.
lint-page:
	cd cmd/paretogen/internal/explorer && npm ci --no-audit --no-fund --ignore-scripts && npm run --silent lint

# generate rewrites the plugin protocol's code. Use protoc 3.21: Python code from
# a newer one does not load in the oldest protobuf that the SDK supports.
generate:
	protoc -I paretogen_plugin=plugins/protocol paretogen_plugin/model.proto \
		--plugin=protoc-gen-go="$$($(GO) tool -n protoc-gen-go)" --go_out=. --go_opt=module=$$($(GO) list -m) \
		--plugin=protoc-gen-go-grpc="$$($(GO) tool -n protoc-gen-go-grpc)" --go-grpc_out=. --go-grpc_opt=module=$$($(GO) list -m) \
		--python_out=python --pyi_out=python
