# Everything but main() is a static library, so that tests can call it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(raysplit_host STATIC ${sources} ${PROJECT_SOURCE_DIR}/common/threads.c)
target_include_directories(raysplit_host PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(raysplit_host PUBLIC raysplit_abi Threads::Threads ${CMAKE_DL_LIBS} m)
raysplit_strict(raysplit_host)

# libraysplit is the public calls, and whatever they need of the rest. `render` has the same code linked in.
file(GLOB public_calls CONFIGURE_DEPENDS library/*.c)
add_library(raysplit_library SHARED ${public_calls})
add_library(raysplit::library ALIAS raysplit_library)
target_link_libraries(raysplit_library PUBLIC raysplit_abi PRIVATE raysplit_host)
target_include_directories(raysplit_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_options(raysplit_library PRIVATE LINKER:-z,nodelete)
set_target_properties(raysplit_library PROPERTIES OUTPUT_NAME raysplit EXPORT_NAME library SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)
target_link_libraries(raysplit_host PRIVATE PkgConfig::INIH)

pkg_check_modules(HOST_LIBRARIES REQUIRED IMPORTED_TARGET libcjson libxxhash libzstd)
target_link_libraries(raysplit_host PUBLIC PkgConfig::HOST_LIBRARIES)

add_executable(render cli/main.c)
target_compile_definitions(render PRIVATE RAYSPLIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(render PRIVATE raysplit_host)
set_target_properties(render PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
raysplit_strict(render)

# Of OpenEXR only the C library is linked. The C++ one is loaded by name, for the files that need it.
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET libpng libjpeg libwebp zlib)
pkg_check_modules(OPENEXR REQUIRED OpenEXR>=3.1.3)
find_library(OPENEXR_CORE_LIBRARY OpenEXRCore HINTS ${OPENEXR_LIBDIR} REQUIRED)
file(REAL_PATH ${OPENEXR_CORE_LIBRARY} openexr_core_file)
string(REGEX REPLACE ".*/libOpenEXRCore(.*\\.so\\.[0-9]+).*" "libOpenEXR\\1" openexr_soname ${openexr_core_file})
target_compile_definitions(raysplit_host PRIVATE RAYSPLIT_OPENEXR_SONAME="${openexr_soname}")
target_include_directories(raysplit_host SYSTEM PUBLIC ${OPENEXR_INCLUDE_DIRS})
target_link_libraries(raysplit_host PUBLIC PkgConfig::IMAGE_CODECS ${OPENEXR_CORE_LIBRARY})

# meshoptimizer is C++ too, and is loaded by name likewise.
find_path(MESHOPT_INCLUDE_DIR meshoptimizer.h REQUIRED)
find_library(MESHOPT_LIBRARY meshoptimizer REQUIRED)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${MESHOPT_LIBRARY} OUTPUT_VARIABLE meshopt_headers)
if(NOT meshopt_headers MATCHES "SONAME +([^\n]+)")
  message(FATAL_ERROR "${MESHOPT_LIBRARY} is not a shared library")
endif()
target_compile_definitions(raysplit_host PUBLIC RAYSPLIT_MESHOPT_SONAME="${CMAKE_MATCH_1}")
target_include_directories(raysplit_host SYSTEM PUBLIC ${MESHOPT_INCLUDE_DIR})

include(${PROJECT_SOURCE_DIR}/cmake/Denoiser.cmake)
