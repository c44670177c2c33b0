# The assembly kernels. `make generate` rewrites the amd64 ones.
ARM64_PACKAGES = ./internal/simd ./kernel ./kmeans ./lae

.PHONY: check-generated test-arm64

check-generated:
	@mkdir -p build
	go run -C internal/simd/gen . -out '$(CURDIR)/build/kernels_amd64.txt'
	diff -u -I '^// Code generated' internal/simd/kernels_amd64.s build/kernels_amd64.txt

test-arm64:
	command -v qemu-aarch64 >/dev/null || scripts/install.sh qemu-user
	GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go vet $(ARM64_PACKAGES)
	GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go test -exec qemu-aarch64 $(ARM64_PACKAGES)
