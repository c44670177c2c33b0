# The first target that needs TAGS runs the set-up, which installs OpenBLAS where it may.
# `make build TAGS=` skips that and builds the Go backend alone.
TAGS = $(eval TAGS := $(shell scripts/setup.sh))$(TAGS)
# Tests and libraries link OpenBLAS dynamically.
DYNAMIC_TAGS = $(filter openblas,$(TAGS))
# Further flags for `go test -bench`, such as BENCHFLAGS='-bench Fit -count 10'.
BENCHFLAGS =

.PHONY: build demo test lint bench generate clean

build:
	go build -tags '$(TAGS)' -ldflags '-s -w' -o bin/ ./cmd/ascfast

demo: build
	@mkdir -p build
	bin/ascfast gen spirals -n 300000 -o build/demo.csv
	bin/ascfast cluster build/demo.csv --label-column class -o build/demo-labels.csv --plot build/demo.png
	@echo 'The picture is build/demo.png.'

test:
	go test -tags '$(DYNAMIC_TAGS)' ./...

lint:
	scripts/lint.sh '$(TAGS)'

# One package at a time, so that benchmarks do not compete for cores.
bench:
	go test -tags '$(DYNAMIC_TAGS)' -p 1 -timeout 0 -run '^$$' -bench . -benchtime 200ms $(BENCHFLAGS) ./...

generate:
	go generate ./...

clean:
	rm -rf bin build dist

include $(sort $(wildcard make/*.mk))
