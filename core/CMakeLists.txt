# Each module depends only on those before it.
set(modules base document text grouping distance tree lm summary stats lineage ordering trace analysis input output report)
foreach(module IN LISTS modules)
  add_subdirectory(${module})
endforeach()
