# The same targets serve ctest, which damages their seeds in fixed ways, and libFuzzer. See docs/formats.md.
add_library(fuzz_targets STATIC targets.c model_checks.c)
target_link_libraries(fuzz_targets PUBLIC raysplit_host)
target_compile_definitions(fuzz_targets PUBLIC SEED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

add_executable(fuzz.properties properties_test.c)
target_link_libraries(fuzz.properties PRIVATE fuzz_targets PkgConfig::CRITERION)
add_test(NAME fuzz.properties COMMAND fuzz.properties --jobs 1)
set_tests_properties(fuzz.properties PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 600)

if(RAYSPLIT_SANITIZE MATCHES "fuzzer-no-link")
  # Readers then pass over checksums, which would stop nearly every mutation at the door.
  target_compile_definitions(raysplit_host PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  add_executable(fuzzer fuzzer.c)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
