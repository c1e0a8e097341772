# Build it against an installed raysplit:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/embed pyramid.exr
cmake_minimum_required(VERSION 3.20)
project(embed LANGUAGES C)
find_package(raysplit REQUIRED)
add_executable(embed embed.c)
target_link_libraries(embed PRIVATE raysplit::library)
