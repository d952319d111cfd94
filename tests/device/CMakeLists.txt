fluvia_tests()

# Oclgrind prints what it finds, and lets the program go on.
fluvia_test_on(oclgrind opencl device "Devices/*")
set_tests_properties(device_oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "Kernel: ;Oclgrind - ;OCLGRIND FATAL")
add_test(NAME device_planted_race COMMAND ${PROJECT_SOURCE_DIR}/tools/toolchain oclgrind $<TARGET_FILE:device_tests>
                                          --gtest_also_run_disabled_tests --gtest_filter=PlantedRace.*)
set_tests_properties(device_planted_race PROPERTIES PASS_REGULAR_EXPRESSION "data race.*Kernel: " SKIP_RETURN_CODE 77
                                                    LABELS devices)
