// Shows parents.py what FindParents weighs, under weights of its choosing.
//
// The input is a line with the weights of a LinkModel, and then clusters: a
// line with the number of texts, and a line for each, from early to late, with
// its time or "-", a space and the text. The output has a line of JSON for each
// text, in which texts are numbered as they were given.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "core/document/timestamp.h"
#include "core/lineage/parents.h"
#include "core/text/tokenizer.h"

namespace docdyn {
namespace {

using lineage::LinkEvidence;
using lineage::LinkModel;

LinkModel ReadModel() {
  LinkModel model;
  for (double& weight : model.choice) std::cin >> weight;
  for (double& weight : model.kinship) std::cin >> weight;
  for (double& weight : model.descent) std::cin >> weight;
  std::cin >> model.copy_confidence;
  return model;
}

std::string Describe(const std::optional<Parent>& parent,
                     const LinkEvidence& evidence,
                     const std::vector<uint32_t>& given) {
  const auto add_source = [&](std::string* text, const auto& source) {
    absl::StrAppend(text, "[", given[source.first], ",",
                    absl::StrJoin(source.second, ","), "]");
  };
  return absl::StrCat(
      R"({"parent":)", parent ? absl::StrCat(given[parent->index]) : "null",
      R"(,"confidence":)", parent ? parent->confidence : 0, R"(,"sources":[)",
      absl::StrJoin(evidence.sources, ",", add_source), R"(],"chosen":)",
      given[evidence.chosen], R"(,"kinship":[)",
      absl::StrJoin(evidence.kinship, ","), R"(],"descent":[)",
      absl::StrJoin(evidence.descent, ","), "]}\n");
}

void DescribeCluster(size_t size, const LinkModel& model) {
  std::vector<std::string> times(size);
  std::vector<std::string> texts(size);
  for (size_t i = 0; i < size; ++i)
    std::getline(std::cin >> times[i], texts[i]);
  const TokenizedTexts tokens =
      Tokenize(std::vector<absl::string_view>(texts.begin(), texts.end()),
               Tokenizer::kWords);
  std::vector<Appearance> appearances;
  appearances.reserve(size);
  for (const uint32_t i : tokens.source_index) {
    appearances.push_back({.position = i + 1, .root = i == 0});
    if (times[i] != "-") appearances.back().time = *ParseTimestamp(times[i]);
  }
  std::vector<LinkEvidence> evidence;
  const auto parents =
      FindParents(tokens.corpus, appearances, IgnoreProgress, model, &evidence)
          .value();
  std::vector<std::string> lines(size);
  for (size_t i = 0; i < size; ++i) {
    lines[tokens.source_index[i]] =
        Describe(parents[i], evidence[i], tokens.source_index);
  }
  for (const std::string& line : lines) std::cout << line;
}

}  // namespace
}  // namespace docdyn

int main() {
  std::ios::sync_with_stdio(false);
  const docdyn::lineage::LinkModel model = docdyn::ReadModel();
  for (size_t size = 0; std::cin >> size;) docdyn::DescribeCluster(size, model);
}
