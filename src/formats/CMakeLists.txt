fluvia_layer(PUBLIC fluvia_base)

find_package(tomlplusplus REQUIRED)
find_package(pugixml REQUIRED)
target_link_libraries(fluvia_formats PUBLIC fluvia_expr PRIVATE tomlplusplus::tomlplusplus pugixml::pugixml)
find_package(ZLIB REQUIRED)
target_link_libraries(fluvia_formats PRIVATE ZLIB::ZLIB ${CMAKE_DL_LIBS})
