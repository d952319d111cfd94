find_package(GTest REQUIRED)
# Tests spend their time in the library and in kernels; optimising them would only slow the build.
add_compile_options(-O0)
set(FLUVIA_MODULES_DIR ${PROJECT_BINARY_DIR}/modules)
fluvia_add_folders()
