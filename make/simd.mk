# The assembly kernels. `make generate` rewrites the amd64 ones.
ARM64_PACKAGES = ./internal/simd ./kernel ./internal/kmeans ./lae

.PHONY: check-generated test-arm64

# Regenerates in a copy, whose underscore hides it from ./...
check-generated:
	rm -rf build/_simd && mkdir -p build && cp -R internal/simd build/_simd && rm build/_simd/avx*
	go generate ./build/_simd
	diff -ru internal/simd build/_simd

test-arm64:
	command -v qemu-aarch64 >/dev/null || scripts/install.sh qemu-user
	GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go vet $(ARM64_PACKAGES)
	GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go test -exec qemu-aarch64 $(ARM64_PACKAGES)
