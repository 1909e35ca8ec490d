# Sets `variable` to the given files of page/, one after another.
function(read_page_files variable)
  foreach(name IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
    file(READ page/${name} contents)
    string(APPEND joined "${contents}")
  endforeach()
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

read_page_files(page_html page.html)
read_page_files(page_style page.css)
read_page_files(page_script elements.js address.js format.js data.js diff.js
                table.js figure.js story.js reader.js facts.js timeline.js
                heat_map.js methods.js cluster.js study.js main.js)
configure_file(page_assets.h.in include/core/report/page_assets.h @ONLY)

docdyn_library(report
  SOURCES cluster_data.cc findings.cc json.cc report.cc score_tables.cc
          terminal_text.cc text_pool.cc
  PUBLIC docdyn::output)
target_include_directories(docdyn_report
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
