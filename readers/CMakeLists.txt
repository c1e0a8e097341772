# The programs that host/base/readers.h runs. One whose library is not found is left out.

add_custom_target(readers)

# Those in Python need no build. The script `add` gives them an interpreter with their libraries.
set(python_readers ${PROJECT_SOURCE_DIR}/python/raysplit/readers)
configure_file(add add COPYONLY)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/raysplit)
file(CREATE_LINK ${python_readers} ${CMAKE_CURRENT_BINARY_DIR}/raysplit/readers SYMBOLIC)
install(PROGRAMS add DESTINATION lib/raysplit/readers)
install(DIRECTORY ${python_readers} DESTINATION lib/raysplit/readers/raysplit PATTERN __pycache__ EXCLUDE)

# The sanitizers cannot see into the libraries, and cannot run under the readers' limit on memory.
option(RAYSPLIT_USE_READERS "Build the readers in C and C++ whose libraries are found" ON)
if(NOT RAYSPLIT_USE_READERS OR RAYSPLIT_SANITIZE)
  return()
endif()

function(raysplit_reader name source headers)
  add_executable(reader_${name} ${source})
  add_dependencies(readers reader_${name})
  target_include_directories(reader_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(reader_${name} SYSTEM PRIVATE ${headers})
  target_link_libraries(reader_${name} PRIVATE ${ARGN})
  target_compile_options(reader_${name} PRIVATE -Wshadow $<$<BOOL:${RAYSPLIT_WERROR}>:-Werror>)
  target_link_options(reader_${name} PRIVATE LINKER:--disable-new-dtags)
  set_target_properties(reader_${name} PROPERTIES OUTPUT_NAME ${name} CXX_STANDARD 17
    INSTALL_RPATH "$ORIGIN;$ORIGIN/../runtime" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS reader_${name} DESTINATION lib/raysplit/readers)
endfunction()

# Few distributions have LASzip, so a copy of it lies beside its reader. It runs on the system's C++ runtime.
find_path(LASZIP_INCLUDE_DIR laszip/laszip_api.h HINTS ${PROJECT_SOURCE_DIR}/build/conda/include)
find_library(LASZIP_LIBRARY liblaszip.so.8 HINTS ${PROJECT_SOURCE_DIR}/build/conda/lib)
if(LASZIP_INCLUDE_DIR AND LASZIP_LIBRARY)
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/liblaszip.so.8)
  configure_file(${LASZIP_LIBRARY} ${copy} COPYONLY)
  install(FILES ${copy} DESTINATION lib/raysplit/readers)
  install(FILES laszip.txt DESTINATION share/doc/raysplit/licences RENAME laszip)
  raysplit_reader(laz laz.c ${LASZIP_INCLUDE_DIR} ${copy})
else()
  message(STATUS "LAZ is left out: it needs LASzip 3.4 or later")
endif()

find_path(DRACO_INCLUDE_DIR draco/compression/decode.h)
find_library(DRACO_LIBRARY draco)
if(DRACO_INCLUDE_DIR AND DRACO_LIBRARY)
  enable_language(CXX)
  raysplit_reader(draco draco.cpp ${DRACO_INCLUDE_DIR} ${DRACO_LIBRARY})
else()
  message(STATUS "Draco is left out: it needs libdraco")
endif()

find_path(OPENVDB_INCLUDE_DIR openvdb/openvdb.h)
find_library(OPENVDB_LIBRARY openvdb)
find_library(TBB_LIBRARY tbb)
pkg_check_modules(IMATH IMPORTED_TARGET Imath)
if(OPENVDB_INCLUDE_DIR AND OPENVDB_LIBRARY AND TBB_LIBRARY AND IMATH_FOUND)
  enable_language(CXX)
  raysplit_reader(vdb vdb.cpp ${OPENVDB_INCLUDE_DIR} ${OPENVDB_LIBRARY} ${TBB_LIBRARY} PkgConfig::IMATH)
else()
  message(STATUS "OpenVDB is left out: it needs libopenvdb, TBB and Imath")
endif()

# The libraries do the work, and their headers are slow to optimise.
set(CMAKE_CXX_FLAGS_RELEASE -O1)
