# The front door. Each goal installs what is missing, builds, and then acts.

PRESET ?= default
BUILD := $(if $(filter default,$(PRESET)),build,build/$(PRESET))
JOBS ?= $(shell nproc)
TOOL := scripts/with-toolchain
# For `make fuzz`, as in: make fuzz TIME=8h TARGET=triton ARGS="--seed 1"
TIME ?= 1m
TARGET =
ARGS ?=

# Plain `triton`, `gluon`, `pallas` or `cutile` means the newest release that has it, in the Python that set-up makes.
ifneq ($(filter triton gluon,$(TARGET)),)
TARGET_SPEC := $(TARGET):$(shell scripts/cache-dir)/triton/bin/python
else ifeq ($(TARGET),pallas)
TARGET_SPEC := pallas:$(shell scripts/cache-dir)/jax/bin/python
else ifeq ($(TARGET),cutile)
TARGET_SPEC := cutile:$(shell scripts/cache-dir)/cutile/bin/python
else
TARGET_SPEC := $(value TARGET)
endif
TARGET_OPTION := $(if $(TARGET_SPEC),--target '$(subst ','\'',$(TARGET_SPEC))')

.PHONY: all configure fuzzers coverage fuzz test lint format dist wheel clean

all: configure
	$(TOOL) cmake --build --preset $(PRESET) -j $(JOBS) --target programs

configure:
	@scripts/setup build
	@scripts/configure $(PRESET) $(BUILD)

fuzzers: configure
	@scripts/setup fuzzers
	$(TOOL) cmake --build --preset $(PRESET) -j $(JOBS) --target fuzzers

coverage: fuzzers
	rm -rf $(BUILD)/coverage
	TILEFUZZ_BUILD="$(CURDIR)/$(BUILD)" scripts/coverage $(BUILD)/coverage --time $(TIME) $(ARGS)

fuzz: all
ifneq ($(filter triton gluon pallas cutile,$(TARGET)),)
	@scripts/setup $(subst gluon,triton,$(TARGET))
endif
	$(BUILD)/bin/tilefuzz fuzz --time $(TIME) $(TARGET_OPTION) $(ARGS)

test: configure
	@scripts/setup test
	$(TOOL) cmake --build --preset $(PRESET) -j $(JOBS)
	$(TOOL) ctest --preset $(PRESET) -j $(JOBS)

# clang-tidy needs the generated and precompiled headers.
lint: configure
	@scripts/setup lint
	$(TOOL) cmake --build --preset $(PRESET) -j $(JOBS)
	scripts/lint $(BUILD) $(JOBS)

format:
	@scripts/setup lint
	scripts/lint --fix

dist: all
	$(TOOL) cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/package
	mkdir -p dist
	mv $(BUILD)/package/*.tar.xz dist/
	@ls -l dist

wheel: PYTHON_BIN := $(shell scripts/cache-dir)/python/bin
wheel:
	@scripts/setup build
	@scripts/setup wheel
	rm -rf build-wheel/plain
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) $(TOOL) $(PYTHON_BIN)/pip wheel --no-deps -w build-wheel/plain .
	PATH="$(PYTHON_BIN):$$PATH" auditwheel repair -w dist build-wheel/plain/*.whl
	@ls -l dist

clean:
	rm -rf build build-wheel dist
