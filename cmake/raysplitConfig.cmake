# find_package(raysplit) gives raysplit::library, raysplit::abi, raysplit::sdk, raysplit::render, the functions of
# RaysplitPlugin.cmake, and these folders:
#   raysplit_KERNEL_ROOT   holds kernel_src/, for a device's own compiler
#   raysplit_PLUGIN_DIR    where render finds plugins without being told
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/raysplitTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/RaysplitPlugin.cmake)
get_filename_component(raysplit_KERNEL_ROOT ${CMAKE_CURRENT_LIST_DIR}/../../../include/raysplit/sdk ABSOLUTE)
get_filename_component(raysplit_PLUGIN_DIR ${CMAKE_CURRENT_LIST_DIR}/../../raysplit ABSOLUTE)
