# The target check_opencl holds the kernels to OpenCL C 1.2 without doubles, in a second. It needs only clang.
find_program(CLANG_PROGRAM clang)
if(CLANG_PROGRAM)
  set(check ${CLANG_PROGRAM} -x cl -cl-std=CL1.2 --target=spir64 -Xclang -finclude-default-header
    -Xclang -cl-ext=-all,+cl_khr_int64_base_atomics -fsyntax-only -Wall -Wno-missing-braces -Wno-unused-function
    -Wno-unused-const-variable -Werror -I${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/entry.cl)
  add_custom_target(check_opencl COMMAND ${check} VERBATIM)
  add_test(NAME kernels.opencl_c COMMAND ${check} -DRS_ATOMICS_64)
endif()
