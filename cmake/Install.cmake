# The program, and the layers as one shared library, so that a user's build needs none of their dependencies.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_library(fluvia_library SHARED)
add_library(fluvia::fluvia ALIAS fluvia_library)
foreach(solver reservoir flood ode cfd mhd)
  target_sources(fluvia_library PRIVATE $<TARGET_OBJECTS:fluvia_${solver}>)
  target_link_libraries(fluvia_library PRIVATE fluvia_${solver})
endforeach()
target_sources(fluvia_library PRIVATE $<TARGET_OBJECTS:fluvia_base> $<TARGET_OBJECTS:fluvia_run>)
target_include_directories(fluvia_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(fluvia_library PUBLIC cxx_std_20)
set_target_properties(fluvia_library PROPERTIES OUTPUT_NAME fluvia EXPORT_NAME fluvia VERSION ${PROJECT_VERSION}
                                                SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/fluvia)
write_basic_package_version_file(fluvia-config-version.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS fluvia)
install(TARGETS fluvia_library EXPORT fluvia-config)
install(DIRECTORY include/fluvia TYPE INCLUDE)
install(EXPORT fluvia-config NAMESPACE fluvia:: DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/fluvia-config-version.cmake DESTINATION ${package})
