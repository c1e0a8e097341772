# The language, warnings and sanitizers that every target shares.

option(RAYSPLIT_WERROR "Treat compiler warnings in the product's source as errors" OFF)
set(RAYSPLIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Assertions guard invariants outside the kernels, and stay on.
set(CMAKE_C_FLAGS_RELEASE "-O2")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -ffp-contract=off)
if(RAYSPLIT_SANITIZE)
  add_compile_options(-fsanitize=${RAYSPLIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${RAYSPLIT_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Holds a target of the product, not a test, to the stricter warnings.
function(raysplit_strict target)
  target_compile_options(${target} PRIVATE
    -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 -Wundef
    $<$<BOOL:${RAYSPLIT_WERROR}>:-Werror>)
endfunction()
