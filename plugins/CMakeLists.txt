include(${PROJECT_SOURCE_DIR}/cmake/RaysplitPlugin.cmake)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernel_src/*.h ${PROJECT_SOURCE_DIR}/common/*.h)

add_library(raysplit_abi INTERFACE)
add_library(raysplit::abi ALIAS raysplit_abi)
target_include_directories(raysplit_abi INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

# A plugin that comes with raysplit, and lies where render looks for it.
function(raysplit_bundle_plugin name)
  raysplit_add_plugin(${name} ${ARGN})
  raysplit_strict(raysplit_${name})
  set_target_properties(raysplit_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
  install(TARGETS raysplit_${name} LIBRARY DESTINATION lib/raysplit)
endfunction()

add_subdirectory(sdk)
add_subdirectory(cpu)
add_subdirectory(opencl)
add_subdirectory(cuda)
