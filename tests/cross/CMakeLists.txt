# These tests compile, for processors that are not at hand, the modules that the other tests have run.
fluvia_units(sources)
add_executable(cross_tests ${sources})
target_link_libraries(cross_tests PRIVATE fluvia_test_support fluvia_reservoir)
target_compile_definitions(cross_tests PRIVATE FLUVIA_MODULES_DIR="${FLUVIA_MODULES_DIR}")
set_target_properties(cross_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

set(toolchain ${PROJECT_SOURCE_DIR}/tools/toolchain)
add_test(NAME cross_forget COMMAND ${CMAKE_COMMAND} -E rm -rf ${FLUVIA_MODULES_DIR})
add_test(NAME cross_coverage COMMAND cross_tests --gtest_filter=Coverage.*)
add_test(NAME cross_nvidia COMMAND ${toolchain} nvrtc $<TARGET_FILE:cross_tests> --gtest_filter=Nvidia.*)
add_test(NAME cross_amd COMMAND ${toolchain} hip $<TARGET_FILE:cross_tests> --gtest_filter=Amd.*)
set_tests_properties(cross_coverage cross_nvidia cross_amd PROPERTIES FIXTURES_REQUIRED "no_modules;modules"
                                                                      SKIP_RETURN_CODE 77)
set_tests_properties(cross_nvidia cross_amd PROPERTIES LABELS devices)
set_tests_properties(cross_forget PROPERTIES FIXTURES_SETUP no_modules)
