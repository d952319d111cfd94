find_package(Eigen3 REQUIRED NO_MODULE)
fluvia_layer(PUBLIC fluvia_run fluvia_formats fluvia_expr PRIVATE Eigen3::Eigen)
