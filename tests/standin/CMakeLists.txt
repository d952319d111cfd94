# A stand-in for NVIDIA's driver that runs kernels on the CPU; see docs/devices.md. It switches stacks in x86-64 assembly.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()
find_package(nlohmann_json REQUIRED)
fluvia_units(sources)
add_library(standin SHARED ${sources})
target_include_directories(standin PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(standin PRIVATE fluvia_base nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(standin PRIVATE STANDIN_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(standin PRIVATE -O2)
target_link_options(standin PRIVATE -Wl,-Bsymbolic -Wl,--exclude-libs,ALL)
# It is not named libcuda.so.1, which NVRTC would find and ask for more than it has.
set_target_properties(standin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
