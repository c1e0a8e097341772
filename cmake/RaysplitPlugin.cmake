# Building a device plugin. The bundled plugins use this file, and the installed package brings it to others.

# raysplit_add_plugin(NAME [NO_SDK] SOURCE...)
# Makes the target raysplit_NAME and the file raysplit_NAME.so, which exports rs_plugin_entry and nothing else.
# With NO_SDK it sees raysplit/device.h alone.
function(raysplit_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin NO_SDK "" "")
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
  add_library(raysplit_${name} MODULE ${plugin_UNPARSED_ARGUMENTS})
  if(plugin_NO_SDK)
    target_link_libraries(raysplit_${name} PRIVATE raysplit::abi)
  else()
    target_link_libraries(raysplit_${name} PRIVATE raysplit::sdk)
  endif()
  target_link_options(raysplit_${name} PRIVATE LINKER:--version-script=${exports})
  set_target_properties(raysplit_${name} PROPERTIES PREFIX "" LINK_DEPENDS ${exports})
endfunction()

# raysplit_embed(TARGET SYMBOL FILE)
# Gives the target a file's bytes, aligned to 16 and followed by a zero, as `extern const char SYMBOL[]`.
function(raysplit_embed target symbol file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
__asm__(".pushsection .rodata\n.balign 16\n.globl @symbol@\n.hidden @symbol@\n"
        "@symbol@:\n.incbin \"@file@\"\n.byte 0\n.popsection");
]] @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${source})
endfunction()
