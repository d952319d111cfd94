find_package(nlohmann_json REQUIRED)
fluvia_layer(PUBLIC fluvia_formats fluvia_run PRIVATE nlohmann_json::nlohmann_json)
