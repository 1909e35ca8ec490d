# Fails if one of SOURCES includes a header from a later folder of LAYERS, or
# from a program's folder other than its own. Otherwise it writes STAMP.
cmake_minimum_required(VERSION 3.25)

foreach(source IN LISTS SOURCES)
  string(REGEX MATCH "^(core/)?[a-z_]+" own ${source})
  list(FIND LAYERS ${own} own_place)
  file(STRINGS ${source} includes REGEX "^#include \"")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^#include \"((core/)?[a-z_]+).*" "\\1" used ${include})
    list(FIND LAYERS ${used} used_place)
    if(used_place GREATER own_place OR
       (used IN_LIST PROGRAMS AND NOT used STREQUAL own))
      message(SEND_ERROR "${source} may not use ${used}: ${include}")
      set(failed TRUE)
    endif()
  endforeach()
endforeach()
if(NOT failed)
  file(TOUCH ${STAMP})
endif()
