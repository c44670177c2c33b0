# The command beside its peers, and every feature through every interface. Each prints Markdown tables.
BENCH_ENV = $(eval BENCH_ENV := $(or $(shell scripts/python-env.sh bench),$(error The benchmark tools are missing)))$(BENCH_ENV)
# Further arguments for a script, such as SCRIPTFLAGS=--help.
SCRIPTFLAGS =

.PHONY: bench-peers bench-quality bench-scaling bench-sweep gnu-time

bench-peers bench-quality bench-scaling: PYTHON = $(BENCH_ENV)/bin/python
# The sweep builds on python/bench.py.
bench-sweep: PYTHON = PYTHONPATH='$(CURDIR)/python/src:$(CURDIR)/python' $(BENCH_ENV)/bin/python

bench: bench-peers

bench-peers: build gnu-time
	$(PYTHON) -B bench/peers.py $(SCRIPTFLAGS)

# DATA lists folders of labelled sets, whose formats SCRIPTFLAGS=--help gives.
bench-quality: build
	$(PYTHON) -B bench/quality.py $(DATA) $(SCRIPTFLAGS)

bench-scaling: build gnu-time
	@mkdir -p build
	$(PYTHON) -B bench/scaling.py --plot build/scaling.png $(SCRIPTFLAGS)

bench-sweep: build build/c/bench gnu-time
	go build -tags '$(TAGS)' -o build/c/ ./cmd/libascfast/internal/baseline
	$(PYTHON_IN_TREE) bench/sweep.py $(SCRIPTFLAGS)

gnu-time:
	@env time -f '' true 2>/dev/null || scripts/install.sh time
