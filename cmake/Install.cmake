# What is installed, and the .deb of it. Each part finds the others by relative paths, so the tree can be moved;
# that is why the folders are fixed, and are not those of GNUInstallDirs.

# The denoiser, and in the archive all other libraries, lie in raysplit/runtime: under lib/, or in the build folder.
# Unlike a RUNPATH, an RPATH also serves the plugins.
# It is set at build time, since the room that CMake would leave for it stands for the working directory.
set_target_properties(render PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/raysplit/runtime;$ORIGIN/raysplit/runtime"
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(raysplit_library PROPERTIES INSTALL_RPATH $ORIGIN/raysplit/runtime
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
target_link_options(render PRIVATE LINKER:--disable-new-dtags)
target_link_options(raysplit_library PRIVATE LINKER:--disable-new-dtags)
set_target_properties(raysplit_abi PROPERTIES EXPORT_NAME abi)
set_target_properties(raysplit_sdk PROPERTIES EXPORT_NAME sdk)
target_include_directories(raysplit_abi INTERFACE $<INSTALL_INTERFACE:include>)
target_include_directories(raysplit_sdk INTERFACE $<INSTALL_INTERFACE:include/raysplit/sdk>)
target_compile_options(raysplit_sdk INTERFACE $<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off>)
install(TARGETS render raysplit_library raysplit_abi raysplit_sdk EXPORT raysplit
  RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY host/include/ plugins/include/ plugins/sdk/include/ DESTINATION include)
install(DIRECTORY kernel_src common DESTINATION include/raysplit/sdk FILES_MATCHING PATTERN *.h)

# The archive and the wheel install this component after the rest.
install(CODE "execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/cmake/bundle_libraries.sh\" \"\${CMAKE_INSTALL_PREFIX}\"
  COMMAND_ERROR_IS_FATAL ANY)" COMPONENT libraries EXCLUDE_FROM_ALL)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(raysplitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT raysplit NAMESPACE raysplit:: FILE raysplitTargets.cmake DESTINATION lib/cmake/raysplit)
install(FILES cmake/raysplitConfig.cmake ${PROJECT_BINARY_DIR}/raysplitConfigVersion.cmake
  cmake/RaysplitPlugin.cmake cmake/Flatten.cmake cmake/plugin.map DESTINATION lib/cmake/raysplit)
configure_file(cmake/raysplit.pc.in raysplit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/raysplit.pc DESTINATION lib/pkgconfig)

install(DIRECTORY scenes configs plugins/example examples DESTINATION share/raysplit REGEX "scenes/.*\\.(c|txt|py)$" EXCLUDE)
# For the writers of plugins to read. The CMake files need this project's own.
install(DIRECTORY plugins/opencl plugins/cuda DESTINATION share/raysplit/plugins)
install(PROGRAMS tests/bench/check_gpu.sh DESTINATION bin RENAME raysplit-check-gpu)
install(DIRECTORY docs DESTINATION share/doc/raysplit)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/raysplit OPTIONAL)
install(FILES LICENSE DESTINATION share/doc/raysplit RENAME copyright)

# Installs what `render ARGUMENT...` prints.
function(raysplit_install_output path)
  get_filename_component(name ${path} NAME)
  get_filename_component(folder ${path} DIRECTORY)
  set(file ${PROJECT_BINARY_DIR}/printed/${name})
  add_custom_command(OUTPUT ${file} COMMAND render ${ARGN} > ${file} DEPENDS render)
  add_custom_target(printed_${name} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/printed)
  raysplit_install_output(share/man/man1/render.1 manual)
  raysplit_install_output(share/bash-completion/completions/render completion bash)
  raysplit_install_output(share/zsh/vendor-completions/_render completion zsh)
  raysplit_install_output(share/fish/vendor_completions.d/render.fish completion fish)
endif()

# dpkg-shlibdeps finds the libraries that are linked; those that are loaded by name are listed here.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The raysplit project")
set(CPACK_PACKAGE_DESCRIPTION "Renders scenes, models and voxel octrees larger than memory on CPUs and GPUs.
Includes the SDK with which to add a device.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libwebp7, libmeshoptimizer2d")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd, assimp-utils, openimageio-tools, python3-venv, cmake, gcc")
include(CPack)
