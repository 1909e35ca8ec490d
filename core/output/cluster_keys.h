#ifndef DOCDYN_CORE_OUTPUT_CLUSTER_KEYS_H_
#define DOCDYN_CORE_OUTPUT_CLUSTER_KEYS_H_

#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"

namespace docdyn {

// Gives each cluster of a study the name of its files and of its HDF5 group. A
// key is short, has only ASCII letters, digits, '-', '_' and '~', and differs
// from every other in more than case. A plain name is its own key.
class ClusterKeys {
 public:
  std::string Next(absl::string_view cluster_name);

 private:
  absl::flat_hash_set<std::string> taken_;  // In lower case.
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_OUTPUT_CLUSTER_KEYS_H_
