fluvia_layer(PUBLIC fluvia_base)

find_package(tomlplusplus REQUIRED)
find_package(pugixml REQUIRED)
target_link_libraries(fluvia_formats PUBLIC fluvia_expr PRIVATE tomlplusplus::tomlplusplus pugixml::pugixml)
find_package(ZLIB REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
target_link_libraries(fluvia_formats PRIVATE ZLIB::ZLIB ${DEFLATE_LIBRARY} ${CMAKE_DL_LIBS})
