# A script that joins a source file and all that it includes in quotes, for a compiler that runs later and has
# no files to read. Each header comes once, at its first mention, so none may be included under a condition.
#   cmake -DROOT=folder -DINPUT=path/below/root -DOUTPUT=file -P Flatten.cmake

cmake_minimum_required(VERSION 3.20)

function(flatten path)
  get_property(seen GLOBAL PROPERTY seen_${path} SET)
  if(seen)
    return()
  endif()
  set_property(GLOBAL PROPERTY seen_${path} TRUE)
  file(READ ${ROOT}/${path} rest)
  set(line 1)
  while(TRUE)
    file(APPEND ${OUTPUT}.part "#line ${line} \"${path}\"\n")
    if(NOT rest MATCHES "\n#include \"([^\"]+)\"[^\n]*\n")
      break()
    endif()
    set(header ${CMAKE_MATCH_1})
    string(LENGTH "${CMAKE_MATCH_0}" length)
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(SUBSTRING "${rest}" 0 ${start} before)
    file(APPEND ${OUTPUT}.part "${before}\n")
    flatten(${header})
    # The rest starts with the line break of the include's own line.
    math(EXPR start "${start} + ${length} - 1")
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(REGEX REPLACE "[^\n]" "" breaks "${before}")
    string(LENGTH "${breaks}" count)
    math(EXPR line "${line} + ${count} + 1")
  endwhile()
  file(APPEND ${OUTPUT}.part "${rest}\n")
endfunction()

file(WRITE ${OUTPUT}.part "")
flatten(${INPUT})
file(RENAME ${OUTPUT}.part ${OUTPUT})
