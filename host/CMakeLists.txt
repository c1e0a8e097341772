# Everything but main() is a library, so that tests can call it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(raysplit_host STATIC ${sources})
target_include_directories(raysplit_host PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(raysplit_host PUBLIC raysplit_abi Threads::Threads ${CMAKE_DL_LIBS} m)
raysplit_strict(raysplit_host)
