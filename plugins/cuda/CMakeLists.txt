option(RAYSPLIT_USE_CUDA "Build the CUDA plugin, if the CUDA Toolkit is found" ON)
set(RAYSPLIT_CUDA_ARCHITECTURES native CACHE STRING
  "GPUs to embed machine code for, such as 86;90, 'native' or 'common'; the driver compiles PTX for the others")
if(RAYSPLIT_USE_CUDA)
  find_package(CUDAToolkit 11.8 QUIET)
endif()
if(NOT RAYSPLIT_USE_CUDA OR NOT CUDAToolkit_FOUND)
  message(STATUS "The CUDA plugin is left out: it needs RAYSPLIT_USE_CUDA and the CUDA Toolkit, 11.8 or later")
  return()
endif()

# The kernels use nothing newer than Turing and CUDA 11.8, whose PTX has the version 7.8. So one PTX serves every
# GPU and every driver from there on.
set(oldest 75)
set(oldest_driver 11080)
set(ptx_version 7.8)
include(Architectures.cmake)
cuda_architectures(architectures "${RAYSPLIT_CUDA_ARCHITECTURES}" ${oldest})
message(STATUS "The CUDA plugin has PTX, and machine code for: ${architectures}")
list(JOIN architectures , machine_codes)
list(TRANSFORM architectures PREPEND -gencode=arch=compute_${oldest},code=sm_)

# Without -fmad=false, fused multiply-adds would open cracks between triangles that share an edge. Divisions that must be
# exact say so, with rs_exact_divide().
set(ptx ${CMAKE_CURRENT_BINARY_DIR}/kernels.ptx)
set(lowered_ptx ${CMAKE_CURRENT_BINARY_DIR}/lowered.ptx)
set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE} -fmad=false -prec-div=false -prec-sqrt=false -diag-suppress=177,550
  -I${PROJECT_SOURCE_DIR} $<$<BOOL:${RAYSPLIT_WERROR}>:-Werror=all-warnings>)
add_custom_command(OUTPUT ${ptx}
  COMMAND ${nvcc} -ptx -arch=compute_${oldest} ${CMAKE_CURRENT_SOURCE_DIR}/entry.cu -o ${ptx}
  DEPENDS entry.cu compat.h ${kernel_sources} COMMAND_EXPAND_LISTS VERBATIM)
add_custom_command(OUTPUT ${lowered_ptx}
  COMMAND ${CMAKE_COMMAND} -DPTXAS=${CUDAToolkit_BIN_DIR}/ptxas -DARCHITECTURE=compute_${oldest} -DVERSION=${ptx_version}
          -DINPUT=${ptx} -DOUTPUT=${lowered_ptx} -P ${CMAKE_CURRENT_SOURCE_DIR}/LowerPtx.cmake
  DEPENDS ${ptx} LowerPtx.cmake VERBATIM)
add_custom_command(OUTPUT ${fatbin} COMMAND ${nvcc} -fatbin ${architectures} ${ptx} -o ${fatbin}
  DEPENDS ${ptx} COMMAND_EXPAND_LISTS VERBATIM)

set(RAYSPLIT_CUDA_KERNELS ${CMAKE_CURRENT_BINARY_DIR} CACHE PATH
  "Where the compiled kernels lie; another build's plugins/cuda folder spares compiling them again")

raysplit_bundle_plugin(cuda backend.c devices.c driver.c stream.c)
raysplit_embed(raysplit_cuda cuda_machine_code ${RAYSPLIT_CUDA_KERNELS}/kernels.fatbin)
raysplit_embed(raysplit_cuda cuda_ptx ${RAYSPLIT_CUDA_KERNELS}/lowered.ptx)
target_include_directories(raysplit_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(raysplit_cuda PRIVATE
  RAYSPLIT_CUDA_ARCHITECTURES=${machine_codes} RAYSPLIT_CUDA_OLDEST=${oldest}
  RAYSPLIT_CUDA_OLDEST_DRIVER=${oldest_driver})
target_link_libraries(raysplit_cuda PRIVATE ${CMAKE_DL_LIBS})

# Prints each kernel's registers and spills on an H100.
add_custom_target(cuda_registers
  COMMAND ${nvcc} -fatbin -gencode=arch=compute_${oldest},code=sm_90 --resource-usage ${ptx} -o registers.fatbin
  DEPENDS ${ptx} COMMAND_EXPAND_LISTS VERBATIM)

# Each version of ptxas allocates registers in its own way, so this holds only that of docs/devices.md to its figures.
if(CUDAToolkit_VERSION MATCHES "^13\\.0\\." AND NOT RAYSPLIT_SANITIZE)
  add_test(NAME kernels.cuda_spills COMMAND ${CUDAToolkit_BIN_DIR}/ptxas -arch=sm_90 --warn-on-spills --warning-as-error
    --entry rs_shade_lean,rs_shade_product ${ptx} -o spills.cubin)
endif()
