# Fluvia with Open MPI, from this checkout. `make conda` builds it, and runs the tests below.
package:
  name: fluvia
  version: 0.2.0

source:
  - path: ../..
  # conda-forge lacks these three, which are headers and JavaScript.
  - url: http://deb.debian.org/debian/pool/main/l/lbfgspp/liblbfgspp-dev_0.1.0-1_all.deb
    sha256: 7175c61eca5e5e751d4db2e4da9819d5915c668f9a528cd982085ceb7fa6b50e
    file_name: lbfgspp.deb
  - url: http://deb.debian.org/debian/pool/main/n/node-chart.js/libjs-chart.js_3.9.1+~0.2.1-2_all.deb
    sha256: 16456ab02ad662f480ae3f4d0769a069f69133d0a957821925bbdd648ae5390a
    file_name: chart.deb
  - url: http://deb.debian.org/debian/pool/main/t/three.js/libjs-three_111+dfsg1-3_all.deb
    sha256: 1d04680b4ed560b851c63e7691ffe3a37307ad0858ea4e50e92b6147e575df84
    file_name: three.deb

build:
  script:
    - mkdir debian && for package in *.deb; do bsdtar -xOf "$package" 'data.tar.*' | bsdtar -xf - -C debian; done
    - >-
      CMAKE_GENERATOR=Ninja $PYTHON -m pip install . --no-deps --no-build-isolation --verbose
      -C cmake.define.LBFGSPP_INCLUDE_DIR="$(dirname "$(find "$PWD/debian" -name LBFGSB.h)")"
      -C cmake.define.FLUVIA_CHART_JS="$(find "$PWD/debian" -type f -name chart.min.js)"
      -C cmake.define.FLUVIA_THREE_JS="$(find "$PWD/debian" -type f -name three.min.js)"
      -C cmake.define.FLUVIA_ORBIT_CONTROLS_JS="$(find "$PWD/debian" -path '*/js/controls/OrbitControls.js')"
      -C cmake.define.wxWidgets_CONFIG_EXECUTABLE="$PREFIX/bin/wx-config"

requirements:
  build:
    - gxx_linux-64 12.*
    - sysroot_linux-64 2.28.*
    - cmake
    - libarchive
    - ninja
    - pkg-config
  host:
    - cli11
    - eigen 3.*
    - fmt 9.*
    - hdf5 1.14.* nompi*
    - hypre 2.* mpi_openmpi*
    - libdeflate
    - liblzma-devel
    - metis ==5.1.0
    - nanobind
    - nlohmann_json
    - openmpi
    - pip
    - pugixml
    - python 3.12.*
    - scikit-build-core
    - tomlplusplus
    - udunits2
    - wxwidgets 3.2.*
    - zlib
  run:
    - gxx  # For the kernels.
    - sysroot_linux-64 >=2.28
    - h5py
    - libgdal-core
    - matplotlib-base
    - numpy
    - pandas
    - python
    - tomli-w

tests:
  - python:
      imports: [fluvia]
      pip_check: false  # GDAL comes from conda, not with rasterio.
  - script:
      env:
        OMPI_ALLOW_RUN_AS_ROOT: "1"
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: "1"
      content:
        - fluvia example oil-field && fluvia example valley
        - mpirun --oversubscribe -np 2 fluvia reservoir oil-field/DEMO.DATA --threads 1 --out two >two.log
        - grep "of 2 ranks" two.log
        - fluvia reservoir oil-field/DEMO.DATA --out one
        - fluvia flood valley/valley.toml --steps 20 --out flood && test -s flood/max_depth.tif
        - >-
          python -c "from fluvia.reservoir import Result;
          one, two = (Result(out).summary['FOPT'].iloc[-1] for out in ('one', 'two'));
          assert abs(two / one - 1) < 1e-3"

about:
  license: MIT
  license_file: LICENSE
  summary: Simulates reservoirs, floods, batches of ODEs, compressible flow and plasmas, on CPUs and GPUs
