raysplit_bundle_plugin(cpu backend.c)
# Embree's worker threads outlive its device, so the library must never be unloaded.
target_link_options(raysplit_cpu PRIVATE LINKER:-z,nodelete)

# Compiles the kernels for one instruction set, as the table rs_cpu_kernels_NAME.
function(raysplit_cpu_kernels name)
  add_library(cpu_kernels_${name} OBJECT entry.c)
  target_link_libraries(cpu_kernels_${name} PRIVATE raysplit_sdk)
  target_compile_definitions(cpu_kernels_${name} PRIVATE RS_CPU_KERNELS=rs_cpu_kernels_${name})
  target_compile_options(cpu_kernels_${name} PRIVATE
    $<$<CONFIG:Release>:-O3> -fno-math-errno -fno-trapping-math ${ARGN}
    # Otherwise gcc copies a path through memory, in wider pieces than it has just stored, which stalls.
    $<$<C_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=512>)
  raysplit_strict(cpu_kernels_${name})
  target_link_libraries(raysplit_cpu PRIVATE cpu_kernels_${name})
endfunction()

raysplit_cpu_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  # Without -mno-fma, gcc fuses some operations in a loop's vector body and not in its tail.
  raysplit_cpu_kernels(avx2 -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt -mno-fma)
  target_compile_definitions(raysplit_cpu PRIVATE RAYSPLIT_AVX2)
endif()

option(RAYSPLIT_USE_EMBREE "Trace rays on the CPU with Embree, if it is found" ON)
foreach(version 4 3)
  find_path(EMBREE${version}_INCLUDE_DIR embree${version}/rtcore.h)
  find_library(EMBREE${version}_LIBRARY embree${version})
  if(RAYSPLIT_USE_EMBREE AND EMBREE${version}_INCLUDE_DIR AND EMBREE${version}_LIBRARY)
    target_sources(raysplit_cpu PRIVATE embree.c)
    target_compile_definitions(raysplit_cpu PRIVATE RAYSPLIT_EMBREE=${version})
    target_include_directories(raysplit_cpu SYSTEM PRIVATE ${EMBREE${version}_INCLUDE_DIR})
    target_link_libraries(raysplit_cpu PRIVATE ${EMBREE${version}_LIBRARY})
    return()
  endif()
endforeach()
message(STATUS "Embree is left out: the CPU plugin will use the portable BVH")
