docdyn_test(ordering
  SOURCES chronology_test.cc direction_test.cc features_test.cc figures_test.cc
          fragments_test.cc hints_test.cc known_dates_test.cc laplacian_test.cc
          neighbours_test.cc time_scale_test.cc versions.cc
          written_dates_test.cc
  LIBRARIES docdyn::distance docdyn::ordering docdyn::stats docdyn::text)
