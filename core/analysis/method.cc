#include "core/analysis/method.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "core/analysis/stage.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/base/suggestion.h"

namespace docdyn {
namespace {

constexpr absl::string_view kSummarySuffix = "-summ";

std::vector<Method> DefaultMethods() {
  std::vector<Method> methods;
  for (const Stage* stage : Stages()) {
    for (const MethodKind& kind : stage->methods) methods.push_back({&kind});
  }
  std::ranges::sort(methods);
  return methods;
}

absl::Status UnknownMethod(absl::string_view name) {
  std::vector<std::string> names = {"paper", "all"};
  for (const std::vector<Method>& set : {DefaultMethods(), PaperMethods()}) {
    for (const Method method : set) names.push_back(MethodName(method));
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(name), " is not a method (", ListMethodNames(), ")",
                   DidYouMean(name, names)));
}

}  // namespace

std::string MethodName(Method method) {
  if (method.sentences == 0) return std::string(method.kind->name);
  return absl::StrCat(method.kind->name, kSummarySuffix, method.sentences);
}

absl::StatusOr<Method> ParseMethod(absl::string_view name) {
  for (Method method : DefaultMethods()) {
    const std::string prefix = absl::StrCat(method.kind->name, kSummarySuffix);
    if (method.kind->name == name ||
        (method.kind->fits_tree &&
         absl::SimpleAtoi(absl::StripPrefix(name, prefix), &method.sentences) &&
         method.sentences > 0 && MethodName(method) == name)) {
      return method;
    }
  }
  return UnknownMethod(name);
}

std::vector<Method> PaperMethods() {
  return *ParseMethods({"tree", "tree-summ1", "tree-summ2", "tree-summ3",
                        "tree-summ4", "tree-summ5", "tree-summ6", "tree-summ8",
                        "oov", "1gram", "3gram"});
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

std::string ListMethodNames() {
  std::string names;
  for (const Method method : DefaultMethods()) {
    absl::StrAppend(&names, method.kind->name, ", ");
    if (method.kind->fits_tree) {
      absl::StrAppend(&names, method.kind->name, kSummarySuffix, "N, ");
    }
  }
  return names + "paper, all";
}

}  // namespace docdyn
