# Finds Open Image Denoise 2, and links raysplit_host with it.
#
# Few distributions have it, so the build and the installed tree bring a copy of its own libraries. They run on the
# system's C++ runtime and TBB. Those of a conda prefix stay behind, since they clash with the ones that drivers load.

option(RAYSPLIT_USE_OIDN "Denoise with Open Image Denoise, if it is found" ON)
set(RAYSPLIT_OIDN_PREFIX ${PROJECT_SOURCE_DIR}/build/conda CACHE PATH "Where to look for it before the system's folders")
find_path(OIDN_INCLUDE_DIR OpenImageDenoise/oidn.h HINTS ${RAYSPLIT_OIDN_PREFIX}/include)
find_library(OIDN_LIBRARY libOpenImageDenoise.so.2 HINTS ${RAYSPLIT_OIDN_PREFIX}/lib)
if(NOT (RAYSPLIT_USE_OIDN AND OIDN_INCLUDE_DIR AND OIDN_LIBRARY))
  message(STATUS "Open Image Denoise is left out, so no picture will be denoised: see docs/film.md")
  return()
endif()

get_filename_component(folder ${OIDN_LIBRARY} DIRECTORY)
file(GLOB libraries ${folder}/libOpenImageDenoise.so.* ${folder}/libOpenImageDenoise_core.so.*
  ${folder}/libOpenImageDenoise_device_cpu.so.*)
file(GLOB licences ${OIDN_INCLUDE_DIR}/../share/doc/OpenImageDenoise/*.txt)
file(COPY ${libraries} DESTINATION ${PROJECT_BINARY_DIR}/raysplit/runtime)
install(FILES ${libraries} DESTINATION lib/raysplit/runtime)
install(FILES ${licences} DESTINATION share/doc/raysplit/licences/openimagedenoise)

set_source_files_properties(film/denoiser.c PROPERTIES
  COMPILE_DEFINITIONS RAYSPLIT_OIDN COMPILE_OPTIONS "-isystem;${OIDN_INCLUDE_DIR}")
target_link_libraries(raysplit_host PRIVATE ${PROJECT_BINARY_DIR}/raysplit/runtime/libOpenImageDenoise.so.2)
