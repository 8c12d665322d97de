# Each target first installs the Debian packages that it needs and that are missing.
# Rust itself comes from rustup.

# The architectures for `make deb`.
ARCH ?= arm64 amd64

.PHONY: help demo test lint deb build-tools

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' Makefile | awk -F'|' '{ printf "make %-12s %s\n", $$1, $$2 }'

demo: build-tools ## Build cubebot and solve a simulated cube
	cargo run --release --locked -- demo

test: build-tools ## Run the tests
	cargo test --locked

lint: build-tools ## Check the Rust code, the scripts and the unit
	.ci/lint

deb: ## Build Debian packages into target/debian; ARCH=arm64 builds one
	packaging/build-deb $(ARCH)

# libclang reads the V4L2 headers for nokhwa.
build-tools:
	@packaging/need-packages gcc libc6-dev libclang-dev
