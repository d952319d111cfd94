find_package(fmt REQUIRED)
fluvia_layer(PUBLIC fmt::fmt)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS FLUVIA_VERSION="${PROJECT_VERSION}")
