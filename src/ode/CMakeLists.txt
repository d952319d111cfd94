find_package(HDF5 REQUIRED COMPONENTS C)
fluvia_layer(PUBLIC fluvia_run fluvia_formats fluvia_expr PRIVATE hdf5::hdf5)
