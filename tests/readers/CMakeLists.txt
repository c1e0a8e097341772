# Each NAME_test.py is skipped unless its reader is there. It makes its files with the format's own library.

function(raysplit_add_reader_test name program python)
  set(run "test -x '${RAYSPLIT_TEST_READERS}/${program}' || exit 77; exec '${python}' -B -m unittest ${name}_test")
  add_test(NAME readers.${name} COMMAND sh -c "${run}"
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(readers.${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77 ENVIRONMENT
    "${test_environment};RENDER=$<TARGET_FILE:render>;COMPRESS_LAS=${RAYSPLIT_TEST_READERS}/compress_las")
endfunction()

if(TARGET reader_laz)
  add_executable(compress_las compress_las.c)
  add_dependencies(readers compress_las)
  target_include_directories(compress_las SYSTEM PRIVATE ${LASZIP_INCLUDE_DIR})
  target_link_libraries(compress_las PRIVATE $<TARGET_PROPERTY:reader_laz,LINK_LIBRARIES>)
  set_target_properties(compress_las PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/readers)
endif()

raysplit_add_reader_test(laz laz python3)
raysplit_add_reader_test(draco draco python3)
raysplit_add_reader_test(vdb vdb /usr/bin/python3) # The system's has OpenVDB's module.
foreach(name usd e57)
  raysplit_add_reader_test(${name} python/bin/python3 ${RAYSPLIT_TEST_READERS}/python/bin/python3)
endforeach()
