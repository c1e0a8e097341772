# The meshes are committed, so that the scenes need no build; the target scene_meshes renews them.
add_executable(make_meshes make_meshes.c)
target_link_libraries(make_meshes PRIVATE raysplit_host)
raysplit_strict(make_meshes)
add_custom_target(scene_meshes COMMAND make_meshes WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/meshes)
