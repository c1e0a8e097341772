# Two plugins as a third party would build them: this project sees only an installed raysplit.
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=/where/raysplit/is && cmake --build build
#   render conformance --device example --plugin-path build
cmake_minimum_required(VERSION 3.20)
project(raysplit_example LANGUAGES C)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(raysplit REQUIRED)

raysplit_add_plugin(example backend.c entry.c groups.c intersector.c)
raysplit_add_plugin(tiny NO_SDK tiny.c)
target_link_libraries(raysplit_tiny PRIVATE m)
