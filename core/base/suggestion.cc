#include "core/base/suggestion.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace docdyn {
namespace {

// Dice's coefficient over letters and neighbouring pairs of letters, which
// forgives swapped letters and a name cut short alike.
double Likeness(absl::string_view a, absl::string_view b) {
  size_t shared = 0;
  size_t total = 0;
  for (const size_t width : {1, 2}) {
    for (const auto& [from, in] : {std::pair(a, b), std::pair(b, a)}) {
      for (size_t at = 0; at + width <= from.size(); ++at, ++total) {
        shared += in.find(from.substr(at, width)) != absl::string_view::npos;
      }
    }
  }
  return static_cast<double>(shared) / std::max<size_t>(total, 1);
}

absl::string_view WithoutDashes(absl::string_view flag) {
  return flag.substr(std::min(flag.find_first_not_of('-'), flag.size()));
}

}  // namespace

std::string DidYouMean(absl::string_view word,
                       absl::Span<const std::string> names) {
  const std::string typed = absl::AsciiStrToLower(WithoutDashes(word));
  std::string suggestion;
  double best = 0.55;
  for (const std::string& name : names) {
    const double likeness = Likeness(typed, WithoutDashes(name));
    if (likeness > best) {
      best = likeness;
      suggestion = absl::StrCat("; did you mean ", name, "?");
    }
  }
  return suggestion;
}

}  // namespace docdyn
