add_library(fuzz_targets STATIC targets.cpp)
target_link_libraries(fuzz_targets PUBLIC fluvia_base PRIVATE fluvia_cfd fluvia_flood fluvia_mhd fluvia_reservoir)

add_executable(fuzz_tests mutations_test.cpp)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets fluvia_test_support)
set_target_properties(fuzz_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_test(NAME fuzz COMMAND fuzz_tests --gtest_brief=1)

# tools/fuzz runs this.
add_library(fuzzer_entry OBJECT fuzzer.cpp)
target_link_libraries(fuzzer_entry PUBLIC fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
  add_executable(fuzzer EXCLUDE_FROM_ALL)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
