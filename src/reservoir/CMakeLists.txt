fluvia_layer(PUBLIC fluvia_expr fluvia_formats fluvia_linalg fluvia_run)

find_package(Eigen3 REQUIRED)
find_package(ZLIB REQUIRED)
find_path(LBFGSPP_INCLUDE_DIR LBFGSB.h REQUIRED)
target_include_directories(fluvia_reservoir SYSTEM PRIVATE ${LBFGSPP_INCLUDE_DIR})
target_link_libraries(fluvia_reservoir PRIVATE Eigen3::Eigen ZLIB::ZLIB)
