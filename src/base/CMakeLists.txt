find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
fluvia_layer(PUBLIC fmt::fmt PRIVATE OpenMP::OpenMP_CXX)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS FLUVIA_VERSION="${PROJECT_VERSION}")
