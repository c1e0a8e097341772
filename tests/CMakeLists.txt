pkg_check_modules(CRITERION IMPORTED_TARGET criterion)
pkg_check_modules(CJSON IMPORTED_TARGET libcjson)
pkg_check_modules(STB IMPORTED_TARGET stb)
find_library(TINYEXR_LIBRARY tinyexr)
if(NOT CRITERION_FOUND OR NOT CJSON_FOUND OR NOT STB_FOUND OR NOT TINYEXR_LIBRARY)
  message(STATUS "Criterion, cJSON, stb or tinyexr was not found: the tests are left out")
  return()
endif()

set(RAYSPLIT_TEST_CACHE ${PROJECT_BINARY_DIR}/test-cache CACHE PATH "Where the tests keep compiled kernels")
set(RAYSPLIT_TEST_READERS ${PROJECT_BINARY_DIR}/readers CACHE PATH "The readers that the tests use")

# Criterion exits with 0 after a sanitizer's report, unless the sanitizer aborts. PoCL would otherwise compile
# each kernel a second time, for its size of work group.
# gcc 12's LeakSanitizer guesses the bounds of a loaded library's thread-local storage, now and then wrongly, and then
# crashes at exit. It finds that storage without the guess too.
set(test_environment ASAN_OPTIONS=abort_on_error=1:intercept_tls_get_addr=0
  UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1
  LSAN_OPTIONS=print_suppressions=0:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.txt
  XDG_CACHE_HOME=${RAYSPLIT_TEST_CACHE} POCL_WORK_GROUP_SPECIALIZATION=0 RAYSPLIT_READERS=${RAYSPLIT_TEST_READERS})

# The sanitizers cannot see into OpenCL's kernels, so under them a test on that device would repeat its twin on the CPU.
if(RAYSPLIT_SANITIZE)
  set(test_filter --filter "*/!(*_on_opencl)")
endif()

# Makes a Criterion program, and a ctest test of it.
function(raysplit_add_test name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE PkgConfig::CRITERION ${ARGN})
  add_test(NAME ${name} COMMAND ${name} --jobs 1 ${test_filter})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 600)
endfunction()

# The same for each *_test.c in a folder.
function(raysplit_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.c)
  foreach(source IN LISTS sources)
    get_filename_component(stem ${source} NAME_WE)
    string(REGEX REPLACE "_test$" "" stem ${stem})
    string(REPLACE "/" "." name ${folder}/${stem})
    raysplit_add_test(${name} ${source} ${ARGN})
  endforeach()
endfunction()

raysplit_add_tests(unit/host raysplit_host)
target_link_libraries(unit.host.image_write PRIVATE PkgConfig::STB ${TINYEXR_LIBRARY})
raysplit_add_tests(unit/sdk raysplit_sdk)
raysplit_add_tests(unit/kernel raysplit_sdk)

# Tests that link test_program run build/render as a user would.
add_library(test_program STATIC support/program.c)
target_link_libraries(test_program PUBLIC raysplit_host PkgConfig::CRITERION PkgConfig::CJSON)
target_compile_definitions(test_program PUBLIC
  RENDER_PROGRAM="$<TARGET_FILE:render>" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
  PLUGIN_FOLDER="${PROJECT_BINARY_DIR}/plugins")
add_dependencies(test_program render raysplit_cpu)
add_subdirectory(cli)
raysplit_add_tests(cli test_program)
raysplit_add_tests(render test_program)
add_subdirectory(library)
add_subdirectory(python)
add_subdirectory(readers)
add_subdirectory(devices)
add_subdirectory(install)
add_subdirectory(version_1)

# Each C file of tests/bench is a program, bench.NAME, that is built only on request.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.c)
foreach(source IN LISTS benchmarks)
  get_filename_component(stem ${source} NAME_WE)
  add_executable(bench.${stem} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench.${stem} PRIVATE raysplit_host raysplit_sdk)
endforeach()

add_subdirectory(fuzz)
