# Packages for users. DIST_TARGETS narrows the pure-Go archives, as in DIST_TARGETS=linux/arm64.
DIST_TARGETS =

# PyPI's tools for building and checking a wheel.
WHEEL_TOOLS = build/wheel-tools

.PHONY: wheel dist test-packages

$(WHEEL_TOOLS)/bin/auditwheel:
	$(PYTHON) -m venv $(WHEEL_TOOLS)
	$(WHEEL_TOOLS)/bin/pip install -q 'build>=1.2' 'auditwheel>=6'

# Makes the source archive, and the wheel from that.
wheel: $(WHEEL_TOOLS)/bin/auditwheel
	rm -f dist/ascfast-*.whl
	CC=$$(scripts/release-cc.sh) && export CC && $(WHEEL_TOOLS)/bin/python -m build --outdir dist python

dist:
	scripts/dist.sh $(DIST_TARGETS)

test-packages: wheel dist
	scripts/test-packages.sh $(abspath $(WHEEL_TOOLS))
