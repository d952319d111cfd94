cmake_minimum_required(VERSION 3.22)
project(fluvia VERSION 0.2.0 LANGUAGES C CXX)

option(FLUVIA_TESTS "Build the tests and benchmarks" ON)
option(FLUVIA_MPI "Run on several ranks, if MPI, METIS and hypre are found" ON)
option(FLUVIA_PYTHON "Build the Python module" OFF)
option(FLUVIA_UNITS "Compile each folder as one unit, which is quicker unless one file has changed" ON)
option(FLUVIA_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# The hot code is in kernels, which are compiled at run time with their own options.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_NOHASHDIR=1 CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-sign-compare
                    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
                    $<$<BOOL:${FLUVIA_WERROR}>:-Werror>)

include(cmake/Layers.cmake)
add_subdirectory(src)
if(FLUVIA_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()
if(FLUVIA_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
