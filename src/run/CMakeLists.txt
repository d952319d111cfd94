find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
fluvia_layer(PUBLIC fluvia_comm fluvia_formats PRIVATE hdf5::hdf5 nlohmann_json::nlohmann_json ZLIB::ZLIB)

# The report.
find_file(FLUVIA_CHART_JS chart.min.js REQUIRED PATHS /usr/share PATH_SUFFIXES javascript/chart.js
          DOC "The minified bundle of Chart.js 3 or 4, which reports carry")
file(GLOB page CONFIGURE_DEPENDS report/page/*)
configure_file(${FLUVIA_CHART_JS} chart.min.js COPYONLY)
fluvia_embed(FUNCTION fluvia::run::report::assets HEADER run/report/assets.hpp
             ROOT ${CMAKE_CURRENT_SOURCE_DIR}/report/page FILES ${page} ${CMAKE_CURRENT_BINARY_DIR}/chart.min.js)

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.*)
list(FILTER examples INCLUDE REGEX "/(reservoir|flood|ode|cfd|mhd)/[^/]+$")
fluvia_embed(FUNCTION fluvia::run::example_files HEADER run/examples.hpp ROOT ${PROJECT_SOURCE_DIR}/examples FILES ${examples})
