# Sets `result` to one translation unit for each folder of source files, from the calling folder down. Most of a
# file's compile time is its headers', which a unit parses once. So a folder's anonymous names must not clash.
# CMake's own unity files would name the sources by their whole paths, and ccache would not serve a second clone.
function(fluvia_units result)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${root} *.cpp)
  if(NOT FLUVIA_UNITS)
    list(TRANSFORM sources PREPEND ${root}/)
    set(${result} ${sources} PARENT_SCOPE)
    return()
  endif()
  set(units "")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    string(REPLACE / _ unit ${folder})
    list(APPEND units ${unit})
    string(APPEND text_of_${unit} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES units)
  foreach(unit ${units})
    file(CONFIGURE OUTPUT unit_${unit}.cpp CONTENT "${text_of_${unit}}")
  endforeach()
  list(TRANSFORM units REPLACE ".+" "${CMAKE_CURRENT_BINARY_DIR}/unit_\\0.cpp")
  set(${result} ${units} PARENT_SCOPE)
endfunction()

# Makes the library fluvia_<folder> from every source file below the calling folder.
function(fluvia_layer)
  cmake_parse_arguments(LAYER "" "" "PUBLIC;PRIVATE" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  fluvia_units(sources)
  add_library(fluvia_${name} STATIC ${sources})
  # The Python module is a shared library.
  target_compile_options(fluvia_${name} PRIVATE -fPIC -fno-semantic-interposition)
  target_include_directories(fluvia_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(fluvia_${name} PUBLIC ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
endfunction()

# Copies the text of FILES into the calling folder's library. See EmbedFiles.cmake.
function(fluvia_embed)
  cmake_parse_arguments(EMBED "" "FUNCTION;HEADER;ROOT" "FILES" ${ARGN})
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  cmake_path(GET EMBED_HEADER STEM stem)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedFiles.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}_text.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${EMBED_FUNCTION} -DHEADER=${EMBED_HEADER} -DROOT=${EMBED_ROOT}
            "-DFILES=${EMBED_FILES}" -DOUTPUT=${output} -P ${script}
    DEPENDS ${EMBED_FILES} ${script}
    COMMENT "Embedding the files of ${EMBED_FUNCTION}"
    VERBATIM)
  target_sources(fluvia_${name} PRIVATE ${output})
endfunction()

# Makes the test program <folder>_tests from every source file below the calling folder, and links it with
# the other arguments. `make quick` runs those of its tests that match the filter after QUICK, or else all.
function(fluvia_tests)
  cmake_parse_arguments(TESTS "" QUICK "" ${ARGN})
  if(NOT TESTS_QUICK)
    set(TESTS_QUICK *)
  endif()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  fluvia_units(sources)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE fluvia_test_support ${TESTS_UNPARSED_ARGUMENTS})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  # tests/cross waits for the modules that this test runs.
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FLUVIA_RECORD_MODULES=${FLUVIA_MODULES_DIR}
                                          FIXTURES_SETUP modules DEPENDS cross_forget)
  add_test(NAME ${name}_quick COMMAND ${name}_tests --gtest_brief=1 --gtest_filter=${TESTS_QUICK})
  set_tests_properties(${name}_quick PROPERTIES LABELS quick)
  fluvia_test_on(pocl opencl ${name} "Devices/*")
endfunction()

# Adds the test <layer>_<toolchain>: the tests of a layer that match `filter`, on `device`.
function(fluvia_test_on toolchain device layer filter)
  add_test(NAME ${layer}_${toolchain} COMMAND ${PROJECT_SOURCE_DIR}/tools/toolchain ${toolchain}
                                              $<TARGET_FILE:${layer}_tests> --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${layer}_${toolchain} PROPERTIES ENVIRONMENT FLUVIA_TEST_DEVICES=${device}
                                                        SKIP_RETURN_CODE 77 LABELS devices)
endfunction()

# Adds each folder below the calling one that has build rules.
function(fluvia_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
