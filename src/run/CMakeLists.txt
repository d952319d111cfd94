find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
fluvia_layer(PUBLIC fluvia_comm PRIVATE hdf5::hdf5 nlohmann_json::nlohmann_json ZLIB::ZLIB)
