# The mock plugin, sound and with each fault that the loader must survive.
foreach(name mock long short newer absent foreign wrecked)
  add_library(mock_${name} MODULE mock_plugin.c)
  target_link_libraries(mock_${name} PRIVATE raysplit_abi)
  target_compile_definitions(mock_${name} PRIVATE MOCK_NAME="${name}")
  set_target_properties(mock_${name} PROPERTIES PREFIX "" OUTPUT_NAME raysplit_${name})
  add_dependencies(test_program mock_${name})
endforeach()
target_compile_definitions(mock_foreign PRIVATE rs_plugin_entry=some_other_entry)
target_compile_definitions(test_program INTERFACE MOCK_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")

# A real plugin that meets with a mishap on cue. It has a folder of its own, which `--device auto` does not see.
add_library(mock_mishap MODULE mishap_plugin.c)
target_link_libraries(mock_mishap PRIVATE raysplit_abi ${CMAKE_DL_LIBS})
set_target_properties(mock_mishap PROPERTIES PREFIX "" OUTPUT_NAME raysplit_mishap LIBRARY_OUTPUT_DIRECTORY mishap)
add_dependencies(test_program mock_mishap)
