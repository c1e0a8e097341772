option(RAYSPLIT_USE_CUDA "Build the CUDA plugin, if the CUDA Toolkit is found" ON)
set(RAYSPLIT_CUDA_ARCHITECTURES 90 CACHE STRING
  "GPUs to embed machine code for, such as 86;90, or 'common'; the driver compiles PTX for the others")
if(RAYSPLIT_USE_CUDA)
  find_package(CUDAToolkit 11.8 QUIET)
endif()
if(NOT RAYSPLIT_USE_CUDA OR NOT CUDAToolkit_FOUND)
  message(STATUS "The CUDA plugin is left out: it needs RAYSPLIT_USE_CUDA and the CUDA Toolkit, 11.8 or later")
  return()
endif()

# The kernels use nothing newer than Turing, so one PTX serves every GPU from there on.
set(oldest 75)
set(architectures ${RAYSPLIT_CUDA_ARCHITECTURES})
if(architectures STREQUAL "common")
  execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "sm_(75|80|86|89|90|100|120)\n" architectures "${known}")
  list(TRANSFORM architectures REPLACE "[^0-9]" "")
endif()
list(JOIN architectures , machine_codes)
list(TRANSFORM architectures PREPEND -gencode=arch=compute_${oldest},code=sm_)

# Without -fmad=false, fused multiply-adds would open cracks between triangles that share an edge. Divisions that must be
# exact say so, with rs_exact_divide().
set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin -fmad=false -prec-div=false -prec-sqrt=false
  -diag-suppress=177,550 -I${PROJECT_SOURCE_DIR}
  $<$<BOOL:${RAYSPLIT_WERROR}>:-Werror=all-warnings> ${CMAKE_CURRENT_SOURCE_DIR}/entry.cu)
add_custom_command(OUTPUT ${fatbin}
  COMMAND ${nvcc} ${architectures} -gencode=arch=compute_${oldest},code=compute_${oldest} -o ${fatbin}
  DEPENDS entry.cu compat.h ${kernel_sources} COMMAND_EXPAND_LISTS VERBATIM)

raysplit_bundle_plugin(cuda backend.c devices.c driver.c stream.c)
raysplit_embed(raysplit_cuda cuda_kernels ${fatbin})
target_include_directories(raysplit_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(raysplit_cuda PRIVATE
  RAYSPLIT_CUDA_ARCHITECTURES=${machine_codes} RAYSPLIT_CUDA_OLDEST=${oldest})
target_link_libraries(raysplit_cuda PRIVATE ${CMAKE_DL_LIBS})

# Prints each kernel's registers and spills on an H100.
add_custom_target(cuda_registers
  COMMAND ${nvcc} -gencode=arch=compute_${oldest},code=sm_90 --resource-usage -o registers.fatbin
  COMMAND_EXPAND_LISTS VERBATIM)
