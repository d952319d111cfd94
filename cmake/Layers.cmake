# Makes the library fluvia_<folder> from every source file below the calling folder.
function(fluvia_layer)
  cmake_parse_arguments(LAYER "" "" "PUBLIC;PRIVATE" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(fluvia_${name} STATIC ${sources})
  target_include_directories(fluvia_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(fluvia_${name} PUBLIC ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
endfunction()

# Makes the test program <folder>_tests from every source file below the calling folder.
function(fluvia_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE fluvia_test_support ${ARGN})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  # tests/cross waits for the modules that this test runs.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FLUVIA_RECORD_MODULES=${FLUVIA_MODULES_DIR}
                                          FIXTURES_SETUP modules DEPENDS cross_forget)
  fluvia_test_on(pocl opencl ${name} "Devices/*")
endfunction()

# Adds the test <layer>_<toolchain>: the tests of a layer that match `filter`, on `device`.
function(fluvia_test_on toolchain device layer filter)
  add_test(NAME ${layer}_${toolchain} COMMAND ${PROJECT_SOURCE_DIR}/tools/toolchain ${toolchain}
                                              $<TARGET_FILE:${layer}_tests> --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${layer}_${toolchain} PROPERTIES ENVIRONMENT FLUVIA_TEST_DEVICES=${device}
                                                        SKIP_RETURN_CODE 77)
endfunction()

# Adds each folder below the calling one that has build rules.
function(fluvia_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
