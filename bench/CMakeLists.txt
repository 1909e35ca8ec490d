add_executable(distance_sweep distance_sweep.cc
               ${PROJECT_SOURCE_DIR}/tests/core/distance/sample_texts.cc)
target_link_libraries(distance_sweep PRIVATE docdyn::distance hwy::hwy)

add_executable(feed feed.cc)
target_link_libraries(feed PRIVATE docdyn::client docdyn::coordinator
                                   docdyn::program docdyn::worker)

add_executable(link_evidence link_evidence.cc)
target_link_libraries(link_evidence PRIVATE docdyn::lineage)

add_executable(ordering_trials ordering_trials.cc)
target_link_libraries(ordering_trials PRIVATE docdyn::ordering docdyn::text
                                              absl::str_format)
