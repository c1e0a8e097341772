add_library(raysplit_abi INTERFACE)
target_include_directories(raysplit_abi INTERFACE include)

add_subdirectory(sdk)
add_subdirectory(cpu)
