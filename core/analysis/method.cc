#include "core/analysis/method.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/distance/all_pairs.h"
#include "core/distance/matrix.h"
#include "core/text/token_corpus.h"

namespace docdyn {
namespace {

// In the order of Method::Kind.
constexpr std::array<absl::string_view, 7> kKindNames = {
    "tree", "oov", "1gram", "3gram", "distance", "length", "walk"};
constexpr absl::string_view kSummaryPrefix = "tree-summ";

std::vector<Method> DefaultMethods() {
  std::vector<Method> methods(kKindNames.size());
  for (size_t i = 0; i < methods.size(); ++i) {
    methods[i].kind = static_cast<Method::Kind>(i);
  }
  return methods;
}

// The valid name that is fewest edits from `name`; empty if none is close.
std::string NearestMethodName(absl::string_view name) {
  std::vector<std::string> names = {absl::AsciiStrToLower(name.substr(0, 32)),
                                    "paper", "all"};
  for (const std::vector<Method>& set : {DefaultMethods(), PaperMethods()}) {
    for (const Method method : set) names.push_back(MethodName(method));
  }
  TokenCorpus spellings;
  for (const std::string& each : names) {
    std::vector<Token> letters;
    for (const unsigned char letter : each) letters.push_back(letter);
    spellings.Add(letters);
  }
  const DistanceMatrix edits = AllPairsDistances(spellings);
  size_t nearest = 1;
  for (size_t i = 2; i < names.size(); ++i) {
    if (edits.At(0, i) < edits.At(0, nearest)) nearest = i;
  }
  return edits.At(0, nearest) <= names[nearest].size() / 2 ? names[nearest]
                                                           : "";
}

absl::Status UnknownMethod(absl::string_view name) {
  const std::string nearest = NearestMethodName(name);
  return absl::InvalidArgumentError(absl::StrCat(
      "unknown method ", Quoted(name),
      nearest.empty() ? "." : absl::StrCat("; did you mean ", nearest, "?"),
      " The methods are ", absl::StrJoin(kKindNames, ", "), " and ",
      kSummaryPrefix, "N for N from 1; paper and all stand for several"));
}

}  // namespace

std::string MethodName(Method method) {
  if (method.sentences > 0) {
    return absl::StrCat(kSummaryPrefix, method.sentences);
  }
  return std::string(kKindNames[static_cast<size_t>(method.kind)]);
}

absl::StatusOr<Method> ParseMethod(absl::string_view name) {
  if (const auto* found = std::ranges::find(kKindNames, name);
      found != kKindNames.end()) {
    return Method{static_cast<Method::Kind>(found - kKindNames.begin())};
  }
  if (Method summary; absl::SimpleAtoi(absl::StripPrefix(name, kSummaryPrefix),
                                       &summary.sentences) &&
                      MethodName(summary) == name) {
    return summary;
  }
  return UnknownMethod(name);
}

std::vector<Method> PaperMethods() {
  using enum Method::Kind;
  return {{kTree},    {kTree, 1}, {kTree, 2}, {kTree, 3},
          {kTree, 4}, {kTree, 5}, {kTree, 6}, {kTree, 8},
          {kOov},     {k1Gram},   {k3Gram}};
}

absl::StatusOr<std::vector<Method>> ParseMethods(
    absl::Span<const std::string> names) {
  if (names.empty()) return DefaultMethods();
  std::set<Method> methods;
  const auto add = [&](const std::vector<Method>& more) {
    methods.insert(more.begin(), more.end());
  };
  for (const std::string& name : names) {
    if (name == "paper" || name == "all") {
      add(PaperMethods());
      if (name == "all") add(DefaultMethods());
    } else {
      ASSIGN_OR_RETURN(const Method method, ParseMethod(name));
      methods.insert(method);
    }
  }
  return std::vector<Method>(methods.begin(), methods.end());
}

}  // namespace docdyn
