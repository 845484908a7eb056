# A front door to CMake. Each target but gpu-check first installs the Debian packages it lacks.

BUILD ?= build
CMAKE_FLAGS ?=
PREFIX ?= /usr/local
STRESS_COUNT ?= 100000
FUZZ_SECONDS ?= 60
FUZZ_HARNESSES ?= preprocessor parser ir ptx
FUZZ_CC ?= clang-14
JOBS ?= $(shell nproc)
MAKEFLAGS += --no-print-directory

.PHONY: all run install deb test lint bench stress fuzz gpu-check clean test-packages
.NOTPARALLEL:

all:
	@scripts/install-packages build
	cmake -B $(BUILD) $(CMAKE_FLAGS)
	cmake --build $(BUILD) --parallel $(JOBS)

run: all
	@scripts/run-example $(BUILD) examples/mandelbrot.c

install: all
	DESTDIR="$(DESTDIR)" cmake --install $(BUILD) --prefix "$(PREFIX)"

deb: all
	@scripts/install-packages deb
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

test-packages:
	@scripts/install-packages build test deb

test: test-packages all
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

lint:
	@scripts/install-packages build test lint
	cmake -B $(BUILD) $(CMAKE_FLAGS)
	@scripts/lint $(BUILD)

bench: all
	@scripts/install-packages bench
	python3 -B bench/compare.py --heddle $(BUILD)/bin/heddle $(BENCH_FLAGS)
	python3 -B bench/beside_cc.py --heddle $(BUILD)/bin/heddle
	python3 -B bench/guards.py --heddle $(BUILD)/bin/heddle
	python3 -B bench/beside_glsl.py --build $(BUILD)
	python3 -B bench/beside_nvcc.py --build $(BUILD)
	-python3 -B bench/compile_scaling.py --build $(BUILD)

# Without glibc's caches for each thread, the size of the heap is exact.
stress: all
	cmake -B $(BUILD)/threads $(CMAKE_FLAGS) -DHEDDLE_SANITIZE_THREADS=ON
	cmake --build $(BUILD)/threads --parallel $(JOBS) --target compile-stress
	for build in $(BUILD) $(BUILD)/threads; do for way in heddle nvrtc; do \
	    GLIBC_TUNABLES=glibc.malloc.tcache_count=0 \
	        $$build/tests/compile-stress $$way $(STRESS_COUNT) 1 || exit; \
	done; done

fuzz: all
	@scripts/install-packages fuzz
	cmake -B $(BUILD)/fuzzing -DCMAKE_C_COMPILER=$(FUZZ_CC) -DHEDDLE_FUZZ=ON -DHEDDLE_WERROR=OFF
	cmake --build $(BUILD)/fuzzing --parallel $(JOBS) --target $(FUZZ_HARNESSES:%=fuzz-%)
	python3 -B fuzz/run.py --build $(BUILD) --fuzz-build $(BUILD)/fuzzing \
	    --seconds $(FUZZ_SECONDS) $(FUZZ_HARNESSES)

# It installs nothing, and takes a build that is already there as it is, since that may have been
# made on another machine.
gpu-check:
	@test -x $(BUILD)/bin/heddle || { cmake -B $(BUILD) $(CMAKE_FLAGS) && cmake --build $(BUILD) --parallel $(JOBS); }
	python3 -B tests/tools/gpu_check.py --build $(BUILD) $(GPU_CHECK_FLAGS)

clean:
	rm -rf $(BUILD)
