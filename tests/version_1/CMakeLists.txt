# What users and plugin writers have of version 1, against today's host, SDK and kernels. See remake.sh.

raysplit_add_plugin(tiny NO_SDK plugins/example/tiny.c)
raysplit_add_plugin(example plugins/example/backend.c plugins/example/entry.c)
target_link_libraries(raysplit_tiny PRIVATE m)
foreach(target raysplit_tiny raysplit_example)
  target_include_directories(${target} BEFORE PRIVATE include)
  target_compile_options(${target} PRIVATE -O1 -Dalways_inline=unused -fno-sanitize=all) # Quick to build.
endforeach()

raysplit_add_test(version_1.files files_test.c test_program)
target_compile_definitions(version_1.files PRIVATE OLD_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(version_1.files raysplit_tiny raysplit_example)
raysplit_add_test(version_1.checkpoints checkpoints_test.c test_program)

# These only compile.
if(CLANG_PROGRAM AND NOT RAYSPLIT_SANITIZE)
  add_test(NAME version_1.headers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare_headers.py)
  add_test(NAME version_1.entry_file COMMAND ${CLANG_PROGRAM} -x cl -cl-std=CL1.2 -Xclang -finclude-default-header
    -fsyntax-only -I${CMAKE_CURRENT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/plugins/opencl/entry.cl)
endif()
