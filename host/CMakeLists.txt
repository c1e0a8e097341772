# Everything but main() is a library, so that tests can call it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(raysplit_host STATIC ${sources})
target_include_directories(raysplit_host PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(raysplit_host PUBLIC raysplit_abi Threads::Threads ${CMAKE_DL_LIBS} m)
raysplit_strict(raysplit_host)

pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
target_link_libraries(raysplit_host PRIVATE PkgConfig::INIH)

add_executable(render EXCLUDE_FROM_ALL cli/main.c)
target_compile_definitions(render PRIVATE RAYSPLIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(render PRIVATE raysplit_host)
set_target_properties(render PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
raysplit_strict(render)
