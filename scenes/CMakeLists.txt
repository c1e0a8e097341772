foreach(generator make_meshes make_island make_smoke make_garden)
  add_executable(${generator} ${generator}.c)
  target_link_libraries(${generator} PRIVATE raysplit_host)
  raysplit_strict(${generator})
endforeach()

# The meshes are committed, so that the scenes need no build; the target scene_meshes renews them.
add_custom_target(scene_meshes COMMAND make_meshes WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/meshes)

# The gallery's grid, voxels and splats are too large to commit. The target gallery renews its pictures.
set(gallery ${CMAKE_CURRENT_SOURCE_DIR}/gallery)
add_custom_command(OUTPUT ${gallery}/island.vox COMMAND make_island ${gallery}/island.vox DEPENDS make_island)
add_custom_command(OUTPUT ${gallery}/smoke.nrrd COMMAND make_smoke ${gallery}/smoke.nrrd DEPENDS make_smoke)
add_custom_command(OUTPUT ${gallery}/garden.splat COMMAND make_garden ${gallery}/garden.splat DEPENDS make_garden)
add_custom_target(gallery_inputs DEPENDS ${gallery}/island.vox ${gallery}/smoke.nrrd ${gallery}/garden.splat)
foreach(picture hero.jpg room.jpg materials.jpg smoke.jpg subsurface.jpg voxels.jpg splats.jpg shadow_catcher.png)
  get_filename_component(stem ${picture} NAME_WE)
  list(APPEND renders COMMAND render ${gallery}/${stem}.ini -o ${PROJECT_SOURCE_DIR}/docs/images/${picture})
endforeach()
add_custom_target(gallery ${renders} USES_TERMINAL)
add_dependencies(gallery gallery_inputs raysplit_cpu)
