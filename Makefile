# The commands that people type. CMake does the building. CONTRIBUTING.md says what each target costs.

# Third parties' reference cases and their runner, which are no part of the project.
SHARED ?= ../shared
ACCEPT := $(SHARED)/accept
# The test programs that have suites for every device.
DEVICE_TESTS := $(sort $(shell grep -rl '^FLUVIA_ON_EVERY_DEVICE' tests | cut -d/ -f2 | sed 's/$$/_tests/'))
# The layers that the solvers share.
CORE := comm device expr formats kernel linalg run
CTEST := ctest --parallel $$(nproc)
PYTEST := "$$(tools/venv)/bin/pytest" --numprocesses $$(nproc) --dist loadfile

# Tests run side by side, where threads that spin would starve each other.
quick test test-devices test-sanitized check-sanitized: export OMP_WAIT_POLICY = passive

.PHONY: build demo everything wheel conda docs pictures reference quick test test-devices test-sanitized lint validate accept bench bundle clean \
        shared-cases check-full check-cases check-devices check-examples check-files check-install \
        check-fluids check-reservoir check-multigrid check-promises check-sanitized check-tutorials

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

# A manylinux wheel, in build/dist.
wheel:
	tools/install build python
	tools/toolchain hdf5 "$$(tools/venv)/bin/python" tools/wheel

# A conda package with MPI, in build-conda. It takes rattler-build.
conda:
	rattler-build build --no-build-id --recipe packaging/conda --channel conda-forge --output-dir build-conda

# The manual as a site, in build/site. A broken link or anchor fails, as does a page that mkdocs.yml lacks.
docs:
	tools/install python
	rm -rf build/manual && mkdir -p build/manual && cp -r README.md CHANGELOG.md CONTRIBUTING.md docs build/manual
	"$$(tools/venv)/bin/mkdocs" build

pictures: everything
	PATH="$$PWD/build:$$PATH" PYTHONPATH="$$PWD/build/python" "$$(tools/venv)/bin/python" tools/pictures

# The pages of docs/reference that come from tables in the code. `test` fails if they are out of date.
reference: build/build.ninja
	cmake --build --preset release --target reservoir_tests
	FLUVIA_WRITE_REFERENCE=1 build/tests/reservoir_tests --gtest_filter='ReferencePages.*'

# The tests that need no kernel, and one solver's on the cpu device: for the reservoir, its decks of oil and water.
SOLVER := reservoir
QUICK := expr formats kernel run $(SOLVER)
quick: build/build.ninja
	cmake --build --preset release --target $(QUICK:%=%_tests)
	FLUVIA_TEST_DEVICES=cpu $(CTEST) --preset release --label-regex quick -R "^($$(echo $(QUICK) | tr ' ' '|'))_quick$$"

test: everything
	$(CTEST) --preset release --label-exclude 'devices|quick'
	$(PYTEST) -m 'not slow and not devices'

# PoCL, Oclgrind, and the compilers of NVIDIA and AMD on the modules that the C++ tests record. With RECORDED set,
# those of the last `make test` serve.
test-devices: everything
	$(CTEST) --preset release --label-regex devices $(if $(RECORDED),--fixture-exclude-any '.*')
	$(PYTEST) -m devices

# The core's tests, under the address and undefined-behaviour sanitizers.
SUITES := $(CORE)
test-sanitized:
	tools/install build test
	cmake --preset sanitize
	cmake --build --preset sanitize --target $(SUITES:%=%_tests)
	$(CTEST) --preset sanitize -R "^($$(echo $(SUITES) | tr ' ' '|'))$$"

# Those of the solvers and the parsers too, and then the Python tests that run the program.
check-sanitized: everything
	$(MAKE) test-sanitized SUITES='$(CORE) cfd flood fuzz mhd ode reservoir'
	cmake --build --preset sanitize --target fluvia
	FLUVIA=build-sanitize/fluvia FLUVIA_CXX=clang++-14 $(PYTEST) -m 'not slow and not caps_memory and not devices' \
	  --ignore tests/python --ignore tests/install --ignore tests/standin

lint: build/build.ninja
	tools/install python test lint
	tools/format --check
	tools/check-layers
	tools/tidy
	bin="$$(tools/venv)/bin" && "$$bin/ruff" check && "$$bin/ruff" format --check && "$$bin/mypy"
	$(MAKE) docs

# The analytic and classic cases of the manual, with their errors.
validate: everything
	"$$(tools/venv)/bin/pytest" --capture=no tests/validation

shared-cases:
	@test -x $(ACCEPT) || { echo "There are no reference cases in $(SHARED); set SHARED to their folder" >&2; exit 1; }

# The quick reference cases, a solver to a core.
accept: shared-cases build
	grep -v '^#' tools/reference-cases.txt | xargs -n 1 -P $$(nproc) $(ACCEPT) build/fluvia --quick --threads 1

bench: build
	tools/install python bench
	if [ -x $(ACCEPT) ]; then $(ACCEPT) --unpack build/cases 'reservoir/*'; fi
	bench/all.sh build/cases

# An archive that tests and times a device on another host; see docs/devices.md.
bundle: build/build.ninja
	cmake --build --preset release --target fluvia $(DEVICE_TESTS)
	tools/bundle build/fluvia-bundle.tar.gz $(DEVICE_TESTS)

check-full: check-fluids check-reservoir check-tutorials check-devices check-cases check-promises check-install check-sanitized lint check-files

check-cases: shared-cases build check-multigrid
	grep -v '^#' tools/reference-cases.txt | xargs $(ACCEPT) build/fluvia

# Runs that the last release has stopped, and a program that follows its manual.
check-promises: shared-cases everything
	"$$(tools/venv)/bin/python" $(SHARED)/stored/try build/fluvia
	PYTHONPATH=$$PWD/build/python "$$(tools/venv)/bin/python" $(SHARED)/stored/documented.py --program $$PWD/build/fluvia

# clang-tidy on each file alone, which also shows an include that only a neighbour in its unit supplies.
check-files:
	tools/install build test lint
	cmake --preset debug
	tools/tidy --build build-debug

# The exact solutions of cfd and mhd that each need kernels of their own, and the river on the DEM's cells.
check-fluids: everything
	$(PYTEST) -m slow tests/cfd tests/mhd tests/flood

# The combinations of reservoir models and their gradients, which each need kernels of their own.
check-reservoir: everything
	$(PYTEST) -m slow tests/reservoir

check-tutorials: everything
	$(PYTEST) -m slow tests/python/test_tutorials.py

# From git into a fresh environment, and the manylinux wheel into a system without a compiler.
check-install: everything wheel
	tools/install packaging
	"$$(tools/venv)/bin/pytest" --capture=no -m slow tests/install

# The long examples, to their end, and the manual's commands. `test` runs the examples' first steps.
check-examples: everything
	"$$(tools/venv)/bin/pytest" -m slow tests/run tests/python

# Every GPU architecture, on the modules that `test` has recorded; then SYCL, and whole cases on OpenCL and
# on the stand-in for NVIDIA's driver.
check-devices: shared-cases test
	$(MAKE) test-devices RECORDED=1
	tools/toolchain nvrtc build/tests/cross_tests --gtest_filter='EveryNvidiaCard.*'
	tools/toolchain hip build/tests/cross_tests --gtest_filter='EveryAmdCard.*'
	for tests in $(DEVICE_TESTS); do \
	  FLUVIA_TEST_DEVICES=sycl tools/toolchain sycl build/tests/$$tests --gtest_filter='Devices/*' || exit; \
	done
	tools/toolchain pocl $(ACCEPT) build/fluvia 'reservoir/spe1_*' reservoir/spe9 'flood/dam_break_*' --device opencl
	tools/toolchain sycl $(ACCEPT) build/fluvia reservoir/spe1_case2 --device sycl
	FLUVIA_CUDA_DRIVER=$$PWD/build/libstandin.so tools/toolchain nvrtc $(ACCEPT) build/fluvia --device cuda \
	  reservoir/spe10_layers84_85 flood/dam_break_wet ode/rober_sweep cfd/sod_entropy_filter mhd/brio_wu

# Our multigrid against hypre's, on pressure matrices of SPE10.
check-multigrid: shared-cases build
	cmake --build --preset release --target amg_against_hypre
	$(ACCEPT) --unpack build/cases reservoir/spe10_layers84_85
	build/bench/amg_against_hypre build/cases/reservoir/spe10_layers84_85/SPE10_L84_85.DATA

clean:
	rm -rf build build-conda build-debug build-manylinux build-sanitize build-wheel
