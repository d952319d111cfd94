find_package(Eigen3 REQUIRED NO_MODULE)
find_package(HDF5 REQUIRED COMPONENTS C)
fluvia_layer(PUBLIC fluvia_run fluvia_formats fluvia_expr fluvia_linalg PRIVATE Eigen3::Eigen hdf5::hdf5)
