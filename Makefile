# The commands that people type. CMake does the building.
ACCEPT ?= ../shared/accept
# The test programs that have suites for every device.
DEVICE_TESTS := $(sort $(shell grep -rl '^FLUVIA_ON_EVERY_DEVICE' tests | cut -d/ -f2 | sed 's/$$/_tests/'))
# The layers that the solvers share.
CORE := comm device expr formats kernel linalg run

# Tests run side by side, where threads that spin would starve each other.
test test-sanitized check-sanitized: export OMP_WAIT_POLICY = passive

.PHONY: build demo everything pictures test lint test-sanitized accept bench bundle clean \
        check-full check-cases check-devices check-examples check-install check-multigrid check-sanitized

build/build.ninja:
	tools/install build
	cmake --preset release

build: build/build.ninja
	cmake --build --preset release --target fluvia

demo: build
	build/fluvia reservoir examples/reservoir/DEMO.DATA --out build/demo --force

# With the tests and the Python module.
everything:
	tools/install build python test
	cmake --preset release -DFLUVIA_PYTHON=ON -DPython_EXECUTABLE="$$(tools/venv)/bin/python" $(CMAKE_OPTIONS)
	cmake --build --preset release

pictures: everything
	PYTHONPATH=build/python "$$(tools/venv)/bin/python" tools/pictures

test: everything
	ctest --preset release --parallel $$(nproc)
	"$$(tools/venv)/bin/pytest"

# The core's tests, under the address and undefined-behaviour sanitizers.
SUITES := $(CORE)
test-sanitized:
	tools/install build test
	cmake --preset sanitize
	cmake --build --preset sanitize --target $(SUITES:%=%_tests)
	ctest --preset sanitize --parallel $$(nproc) -R "^($$(echo $(SUITES) | tr ' ' '|'))$$"

# Those of the solvers and the parsers too, and then the Python tests that run the program.
check-sanitized: everything
	$(MAKE) test-sanitized SUITES='$(CORE) cfd flood fuzz mhd ode reservoir'
	cmake --build --preset sanitize --target fluvia
	FLUVIA=build-sanitize/fluvia FLUVIA_CXX=clang++-14 "$$(tools/venv)/bin/pytest" -m 'not slow and not caps_memory' \
	  --ignore tests/python --ignore tests/install --ignore tests/device/test_races.py

lint: build/build.ninja
	tools/install python test lint
	tools/format --check
	tools/check-layers
	tools/tidy
	bin="$$(tools/venv)/bin" && "$$bin/ruff" check && "$$bin/ruff" format --check && "$$bin/mypy"

# The quick reference cases, where the folder of cases lies beside the project.
accept: build
	if [ -x $(ACCEPT) ]; then grep -v '^#' tools/reference-cases.txt | xargs $(ACCEPT) build/fluvia --quick; fi

bench: build
	tools/install python bench
	cmake --build --preset release --target roofline
	if [ -x $(ACCEPT) ]; then $(ACCEPT) --unpack build/cases 'reservoir/*'; fi
	bench/all.sh build/cases

# An archive that tests and times a device on another host; see docs/devices.md.
bundle: build/build.ninja
	cmake --build --preset release --target fluvia $(DEVICE_TESTS)
	tools/bundle build/fluvia-bundle.tar.gz $(DEVICE_TESTS)

check-full: test check-cases check-install check-devices check-sanitized lint

check-cases: build
	if [ -x $(ACCEPT) ]; then grep -v '^#' tools/reference-cases.txt | xargs $(ACCEPT) build/fluvia; fi
	if [ -x $(ACCEPT) ]; then $(MAKE) check-multigrid; fi

# From a wheel and from git, each into a fresh environment.
check-install: everything
	"$$(tools/venv)/bin/pytest" -m slow tests/install

# The long examples, to their end, and the manual's commands. `test` runs the examples' first steps.
check-examples: everything
	"$$(tools/venv)/bin/pytest" -m slow tests/run tests/python

# Every GPU architecture, on the modules that `test` has recorded; then SYCL, and whole cases on OpenCL.
check-devices: test
	tools/toolchain nvrtc build/tests/cross_tests --gtest_filter='EveryNvidiaCard.*'
	tools/toolchain hip build/tests/cross_tests --gtest_filter='EveryAmdCard.*'
	for tests in $(DEVICE_TESTS); do \
	  FLUVIA_TEST_DEVICES=sycl tools/toolchain sycl build/tests/$$tests --gtest_filter='Devices/*' || exit; \
	done
	if [ -x $(ACCEPT) ]; then \
	  tools/toolchain pocl $(ACCEPT) build/fluvia 'reservoir/spe1_*' reservoir/spe9 'flood/dam_break_*' --device opencl && \
	  tools/toolchain sycl $(ACCEPT) build/fluvia reservoir/spe1_case2 --device sycl; \
	fi

# Our multigrid against hypre's, on pressure matrices of SPE10.
check-multigrid: build
	cmake --build --preset release --target amg_against_hypre
	$(ACCEPT) --unpack build/cases reservoir/spe10_layers84_85
	build/bench/amg_against_hypre build/cases/reservoir/spe10_layers84_85/SPE10_L84_85.DATA

clean:
	rm -rf build build-debug build-sanitize build-wheel
