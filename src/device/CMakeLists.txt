find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(ZLIB REQUIRED)
fluvia_layer(PUBLIC fluvia_base PRIVATE OpenMP::OpenMP_CXX ZLIB::ZLIB ${CMAKE_DL_LIBS})

# Device code is every header in a folder named kernel, kernels or physics.
set(root ${PROJECT_SOURCE_DIR}/src)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
list(FILTER headers INCLUDE REGEX "(^|/)(kernels?|physics)/")
list(TRANSFORM headers PREPEND ${root}/ OUTPUT_VARIABLE header_files)
set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedHeaders.cmake)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DHEADERS=${headers}" -DOUTPUT=${embedded} -P ${script}
  DEPENDS ${header_files} ${script}
  COMMENT "Embedding kernel headers"
  VERBATIM)
target_sources(fluvia_device PRIVATE ${embedded})
