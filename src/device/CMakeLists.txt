find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
fluvia_layer(PUBLIC fluvia_base PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB ${CMAKE_DL_LIBS})

# Device code is every header in a folder named kernel, kernels or physics.
set(root ${PROJECT_SOURCE_DIR}/src)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
list(FILTER headers INCLUDE REGEX "(^|/)(kernels?|physics)/")
list(TRANSFORM headers PREPEND ${root}/)
fluvia_embed(FUNCTION fluvia::device::embedded_headers HEADER device/embedded_headers.hpp ROOT ${root} FILES ${headers})
