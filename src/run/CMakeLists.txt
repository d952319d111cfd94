find_package(HDF5 REQUIRED COMPONENTS C)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
fluvia_layer(PUBLIC fluvia_comm fluvia_formats PRIVATE hdf5::hdf5 nlohmann_json::nlohmann_json ZLIB::ZLIB)

# The report.
find_file(FLUVIA_CHART_JS chart.min.js REQUIRED PATHS /usr/share PATH_SUFFIXES javascript/chart.js
          DOC "The minified bundle of Chart.js 3 or 4, which reports carry")
find_file(FLUVIA_THREE_JS three.min.js REQUIRED PATHS /usr/share PATH_SUFFIXES javascript/three
          DOC "The minified bundle of three.js r111, which reports with a 3D view carry")
find_file(FLUVIA_ORBIT_CONTROLS_JS OrbitControls.js REQUIRED PATHS /usr/share
          PATH_SUFFIXES javascript/three/examples/js/controls DOC "The controls of that release of three.js")
file(GLOB page CONFIGURE_DEPENDS report/page/*)
configure_file(${FLUVIA_CHART_JS} chart.min.js COPYONLY)
configure_file(${FLUVIA_THREE_JS} three.min.js COPYONLY)
configure_file(${FLUVIA_ORBIT_CONTROLS_JS} OrbitControls.js COPYONLY)
set(libraries chart.min.js three.min.js OrbitControls.js)
list(TRANSFORM libraries PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
fluvia_embed(FUNCTION fluvia::run::report::assets HEADER run/report/assets.hpp
             ROOT ${CMAKE_CURRENT_SOURCE_DIR}/report/page FILES ${page} ${libraries})

file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.*)
list(FILTER examples INCLUDE REGEX "/(reservoir|flood|ode|cfd|mhd)/[^/]+$")
fluvia_embed(FUNCTION fluvia::run::example_files HEADER run/examples.hpp ROOT ${PROJECT_SOURCE_DIR}/examples FILES ${examples})
