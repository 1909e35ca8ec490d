#ifndef DOCDYN_CORE_ANALYSIS_COPYING_H_
#define DOCDYN_CORE_ANALYSIS_COPYING_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/analysis/cluster_result.h"
#include "core/analysis/corpus_tables.h"

namespace docdyn {

// Counts, over a study, the documents whose parent is of another source.
class CopyingTally {
 public:
  void Add(const ClusterResult& result);
  std::vector<SourceCopying> Rows() const;

 private:
  struct Source {
    std::string name;
    size_t documents = 0;
  };
  // Sources are numbered, since a study may have millions of these.
  struct Copy {
    uint32_t source;
    uint32_t copier;
    uint32_t cluster;
    double hours;  // NaN without both dates.
  };

  uint32_t NumberOf(const std::string& source);

  absl::flat_hash_map<std::string, uint32_t> numbers_;
  std::vector<Source> sources_;
  std::vector<Copy> copies_;
  uint32_t clusters_ = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_COPYING_H_
