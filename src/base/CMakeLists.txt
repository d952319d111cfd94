find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
fluvia_layer(PUBLIC fmt::fmt PRIVATE OpenMP::OpenMP_CXX)
target_compile_definitions(fluvia_base PRIVATE FLUVIA_VERSION="${PROJECT_VERSION}")
