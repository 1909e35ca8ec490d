#include "core/output/study.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace docdyn {

std::vector<std::string> DocumentIds(const ClusterResult& result) {
  std::vector<std::string> ids;
  ids.reserve(result.documents.size());
  for (const DocumentResult& document : result.documents) {
    ids.push_back(document.metadata.id);
  }
  return ids;
}

std::vector<uint32_t> TimelineOrder(const ClusterResult& result) {
  std::vector<uint32_t> order(result.documents.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](uint32_t index) {
    const DocumentResult& document = result.documents[index];
    return std::tie(document.placement.position, document.metadata.id);
  });
  return order;
}

}  // namespace docdyn
