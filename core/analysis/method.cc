#include "core/analysis/method.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/base/suggestion.h"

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

absl::Status UnknownMethod(absl::string_view name) {
  std::vector<std::string> names = {"paper", "all"};
  for (const std::vector<Method>& set : {DefaultMethods(), PaperMethods()}) {
    for (const Method method : set) names.push_back(MethodName(method));
  }
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(name), " is not a method (", absl::StrJoin(kKindNames, ", "), ", ",
      kSummaryPrefix, "N, paper, all)", DidYouMean(name, names)));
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
