# The target check_opencl holds the kernels to OpenCL C 1.2 without doubles, in a second. It needs only clang.
find_program(CLANG_PROGRAM clang)
if(CLANG_PROGRAM)
  set(check ${CLANG_PROGRAM} -x cl -cl-std=CL1.2 --target=spir64 -Xclang -finclude-default-header
    -Xclang -cl-ext=-all,+cl_khr_int64_base_atomics -fsyntax-only -Wall -Wno-missing-braces -Wno-unused-function
    -Wno-unused-const-variable -Werror -I${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/entry.cl)
  add_custom_target(check_opencl COMMAND ${check} VERBATIM)
  add_test(NAME kernels.opencl_c COMMAND ${check} -DRS_ATOMICS_64 -DRS_ITEMS_IN_RUNS)
  add_test(NAME kernels.opencl_c_for_gpus COMMAND ${check} -DRS_ATOMICS_64 -DRS_ON_GPU)
  add_test(NAME kernels.address_spaces
    COMMAND ${PROJECT_SOURCE_DIR}/tests/devices/address_spaces.sh ${CLANG_PROGRAM} ${PROJECT_SOURCE_DIR})
endif()

option(RAYSPLIT_USE_OPENCL "Build the OpenCL plugin, if OpenCL's headers and loader are found" ON)
if(RAYSPLIT_USE_OPENCL)
  find_package(OpenCL 1.2 QUIET)
endif()
if(NOT RAYSPLIT_USE_OPENCL OR NOT OpenCL_FOUND)
  message(STATUS "The OpenCL plugin is left out: it needs RAYSPLIT_USE_OPENCL and OpenCL's headers and loader")
  return()
endif()

set(source ${CMAKE_CURRENT_BINARY_DIR}/kernels.cl)
add_custom_command(OUTPUT ${source}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DINPUT=plugins/opencl/entry.cl -DOUTPUT=${source}
          -P ${PROJECT_SOURCE_DIR}/cmake/Flatten.cmake
  DEPENDS entry.cl box_test.h compat.h ${kernel_sources} ${PROJECT_SOURCE_DIR}/cmake/Flatten.cmake VERBATIM)

pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
raysplit_bundle_plugin(opencl backend.c cache.c devices.c program.c speed.c status.c stream.c)
raysplit_embed(raysplit_opencl opencl_source ${source})
target_link_libraries(raysplit_opencl PRIVATE OpenCL::OpenCL PkgConfig::XXHASH)
