# Every device against the CPU plugin, and each back end's own tests.

# A device that is absent, or a plugin that was not built, shows as skipped.
function(raysplit_needs_device test)
  set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "nothing to check"
    ENVIRONMENT "${test_environment}" TIMEOUT 1800)
endfunction()

# Of a GPU's plugin the sanitizers see only the host side, all of which these checks use.
if(RAYSPLIT_SANITIZE)
  set(opencl_checks backend table blocks.short film feature.plain streaming bits.max_allocation)
  list(TRANSFORM opencl_checks PREPEND "--only;")
  set(cuda_checks ${opencl_checks})
endif()
foreach(device cpu opencl cuda)
  add_test(NAME conformance.${device} COMMAND render conformance --device ${device} --threads 2 ${${device}_checks})
  raysplit_needs_device(conformance.${device})
endforeach()
set_tests_properties(conformance.opencl PROPERTIES COST 1000)

# The CPU plugin, with the fault that RAYSPLIT_FAULT names.
add_library(faulty_plugin MODULE faulty_plugin.c)
target_link_libraries(faulty_plugin PRIVATE raysplit_abi ${CMAKE_DL_LIBS})
target_compile_definitions(faulty_plugin PRIVATE SOUND_PLUGIN="$<TARGET_FILE:raysplit_cpu>")
set_target_properties(faulty_plugin PROPERTIES PREFIX "" OUTPUT_NAME raysplit_faulty)
raysplit_add_test(devices.conformance conformance_test.c test_program)
target_compile_definitions(devices.conformance PRIVATE FAULTY_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(devices.conformance faulty_plugin)

# A back end with the fault that RAYSPLIT_FAULT names. It has a folder of its own, which `--device auto` does not see.
raysplit_add_plugin(planted planted_backend.c ${PROJECT_SOURCE_DIR}/plugins/example/intersector.c)
set_target_properties(raysplit_planted PROPERTIES LIBRARY_OUTPUT_DIRECTORY planted)
raysplit_add_test(devices.blame blame_test.c test_program)
target_compile_definitions(devices.blame PRIVATE PLANTED_FOLDER="$<TARGET_FILE_DIR:raysplit_planted>")
add_dependencies(devices.blame raysplit_planted)

if(TARGET raysplit_opencl)
  raysplit_add_test(devices.opencl opencl_test.c test_program)
  add_dependencies(devices.opencl raysplit_opencl)
  raysplit_needs_device(devices.opencl)
  raysplit_add_test(devices.ranking ranking_test.c raysplit_sdk)
  target_include_directories(devices.ranking SYSTEM PRIVATE ${OpenCL_INCLUDE_DIR})
  target_sources(devices.ranking PRIVATE ${PROJECT_SOURCE_DIR}/plugins/opencl/speed.c)
  # Oclgrind and AddressSanitizer must each be the first library of a process.
  if(NOT RAYSPLIT_SANITIZE)
    add_test(NAME devices.oclgrind COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh $<TARGET_FILE:render>)
    raysplit_needs_device(devices.oclgrind)
    set_tests_properties(devices.oclgrind PROPERTIES COST 700)
  endif()
endif()

if(TARGET raysplit_cuda)
  # The test links the stand-in, so the plugin finds a libcuda.so.1 already loaded, whatever is installed.
  add_library(cuda_stand_in SHARED cuda_stand_in/driver.c cuda_stand_in/kernels.c)
  target_link_libraries(cuda_stand_in PRIVATE cpu_code_baseline raysplit_sdk)
  target_include_directories(cuda_stand_in SYSTEM PUBLIC $<TARGET_PROPERTY:raysplit_cuda,INTERFACE_INCLUDE_DIRECTORIES>)
  set_target_properties(cuda_stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY cuda_stand_in)
  raysplit_add_test(devices.cuda cuda_test.c test_program cuda_stand_in)
  add_dependencies(devices.cuda raysplit_cuda)
endif()
