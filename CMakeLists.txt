cmake_minimum_required(VERSION 3.20)
project(raysplit VERSION 0.1.0 DESCRIPTION "An offline path tracer with device plugins" LANGUAGES C)

include(cmake/BuildSettings.cmake)
include(CTest)

add_subdirectory(plugins)
add_subdirectory(host)
add_subdirectory(readers)
add_subdirectory(scenes)
include(cmake/Install.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
