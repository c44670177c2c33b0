# Packages for users. DIST_TARGETS narrows the pure-Go archives, as in DIST_TARGETS=linux/arm64.
DIST_TARGETS =

.PHONY: dist test-packages

dist:
	scripts/dist.sh '$(TAGS)' $(DIST_TARGETS)

test-packages: wheel dist
	scripts/test-packages.sh $(PYTHON)
