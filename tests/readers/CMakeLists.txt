# Each NAME_test.py runs if its reader is there. It makes its files with the format's own library.

function(raysplit_add_reader_test name python)
  if(NOT TARGET reader_${name} AND NOT EXISTS ${RAYSPLIT_TEST_READERS}/${name})
    message(STATUS "The test of the reader '${name}' is left out")
    return()
  endif()
  add_test(NAME readers.${name} COMMAND ${python} -B -m unittest ${name}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(readers.${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "${test_environment};RENDER=$<TARGET_FILE:render>;COMPRESS_LAS=${RAYSPLIT_TEST_READERS}/compress_las")
endfunction()

if(TARGET reader_laz)
  add_executable(compress_las compress_las.c)
  add_dependencies(readers compress_las)
  target_include_directories(compress_las SYSTEM PRIVATE ${LASZIP_INCLUDE_DIR})
  target_link_libraries(compress_las PRIVATE $<TARGET_PROPERTY:reader_laz,LINK_LIBRARIES>)
  set_target_properties(compress_las PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/readers)
endif()

raysplit_add_reader_test(laz python3)
raysplit_add_reader_test(draco python3)
raysplit_add_reader_test(vdb /usr/bin/python3) # The system's has OpenVDB's module.
