file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(raysplit_sdk STATIC ${sources} ${PROJECT_SOURCE_DIR}/common/threads.c)
add_library(raysplit::sdk ALIAS raysplit_sdk)
target_include_directories(raysplit_sdk PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(raysplit_sdk PUBLIC raysplit_abi Threads::Threads m)
target_compile_options(raysplit_sdk PRIVATE -fno-math-errno)
raysplit_strict(raysplit_sdk)
