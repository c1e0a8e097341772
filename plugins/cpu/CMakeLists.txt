raysplit_bundle_plugin(cpu backend.c instructions.c)
# Embree's worker threads outlive its device, so the library must never be unloaded.
target_link_options(raysplit_cpu PRIVATE LINKER:-z,nodelete)

# Compiles sources for one instruction set; instructions.h says how they name what they export.
function(raysplit_cpu_code name)
  cmake_parse_arguments(PARSE_ARGV 1 code "" "" "SOURCES;FLAGS")
  add_library(cpu_code_${name} OBJECT ${code_SOURCES})
  target_link_libraries(cpu_code_${name} PRIVATE raysplit_sdk)
  target_compile_definitions(cpu_code_${name} PRIVATE RS_INSTRUCTIONS=${name})
  target_compile_options(cpu_code_${name} PRIVATE
    $<$<CONFIG:Release>:-O3> -fno-math-errno -fno-trapping-math -fopenmp-simd ${code_FLAGS}
    # Otherwise gcc copies a path through memory, in wider pieces than it has just stored, which stalls.
    $<$<C_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=512>
    # clang leaves some of the loops in lanes scalar, which costs time and nothing else.
    $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  raysplit_strict(cpu_code_${name})
  target_link_libraries(raysplit_cpu PRIVATE cpu_code_${name})
endfunction()

raysplit_cpu_code(baseline SOURCES entry.c large_triangles/first_pass.c)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  file(GLOB batched CONFIGURE_DEPENDS batch/*.c)
  # Without -mno-fma, gcc fuses some operations in a loop's vector body and not in its tail.
  raysplit_cpu_code(avx2 SOURCES entry.c large_triangles/first_pass.c ${batched}
    FLAGS -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt -mno-fma)
  set_source_files_properties(batch/intersect.c PROPERTIES COMPILE_OPTIONS -mfma)
  set(steps batch/evaluation.c batch/lighting.c)
  # A vertex has more fields than gcc would otherwise keep apart.
  set_property(SOURCE ${steps} APPEND PROPERTY COMPILE_OPTIONS
    "$<$<C_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=2048;--param=sra-max-propagations=1024>")
  # UBSan's checks, and those of scopes, come before the optimiser has dropped a vertex's unused words, and would take many
  # minutes to compile. The baseline kernels run the same steps with them.
  if(RAYSPLIT_SANITIZE MATCHES address)
    set_property(SOURCE ${steps} APPEND PROPERTY COMPILE_OPTIONS
      -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
  endif()
  # These two passes turn conditions into values, which gcc 12 cannot put into vectors.
  set_property(SOURCE ${steps} APPEND PROPERTY COMPILE_OPTIONS
    "$<$<C_COMPILER_ID:GNU>:-fno-tree-pre;-fno-thread-jumps>")
  raysplit_cpu_code(avx512 SOURCES batch/intersect.c batch/path_init.c batch/shade.c ${steps} large_triangles/first_pass.c
    FLAGS -mavx512f -mavx512vl -mavx512bw -mavx512dq -mprefer-vector-width=512 -mbmi -mbmi2 -mlzcnt -mpopcnt)
  target_compile_definitions(raysplit_cpu PRIVATE RAYSPLIT_AVX2)
endif()

option(RAYSPLIT_USE_EMBREE "Trace rays on the CPU with Embree, if it is found" ON)
foreach(version 4 3)
  find_path(EMBREE${version}_INCLUDE_DIR embree${version}/rtcore.h)
  find_library(EMBREE${version}_LIBRARY embree${version})
  if(RAYSPLIT_USE_EMBREE AND EMBREE${version}_INCLUDE_DIR AND EMBREE${version}_LIBRARY)
    target_sources(raysplit_cpu PRIVATE embree.c embree_scenes.c large_triangles/build.c)
    target_compile_definitions(raysplit_cpu PRIVATE RAYSPLIT_EMBREE=${version})
    target_include_directories(raysplit_cpu SYSTEM PRIVATE ${EMBREE${version}_INCLUDE_DIR})
    target_link_libraries(raysplit_cpu PRIVATE ${EMBREE${version}_LIBRARY})
    return()
  endif()
endforeach()
message(STATUS "Embree is left out: the CPU plugin will use the portable BVH")
