# The C library, laid out as a prefix that can be copied anywhere.
LIB_PREFIX = build/libascfast
LIB_FLAGS = $$(PKG_CONFIG_PATH=$(LIB_PREFIX)/lib/pkgconfig pkg-config --cflags --libs ascfast) -Wl,-rpath,'$(abspath $(LIB_PREFIX))/lib'
C_BUILD = $(CC) -std=c11 -O2 -Wall -Wextra -Werror -pedantic -pthread
C_TESTS = $(patsubst cmd/libascfast/ctest/%.c,build/c/%,$(wildcard cmd/libascfast/ctest/*_test.c))

.PHONY: lib test-c

# Reading TAGS runs the set-up, which installs OpenBLAS where it may.
lib:
	@: $(TAGS)
	scripts/build-lib.sh $(LIB_PREFIX)

build/c/%: cmd/libascfast/ctest/%.c lib
	@mkdir -p build/c
	@command -v pkg-config >/dev/null || scripts/install.sh pkg-config
	$(C_BUILD) -D_XOPEN_SOURCE=700 $< $(LIB_FLAGS) -lm -o $@

test-c: $(C_TESTS)
	$(C_BUILD) cmd/libascfast/example/rings.c $(LIB_FLAGS) -lm -o build/c/rings
	cd build/c && for program in rings $(notdir $(C_TESTS)); do echo $$program && ./$$program || exit; done
