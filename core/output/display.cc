#include "core/output/display.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace docdyn {

std::string Shortened(absl::string_view text, size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  const auto character_start = [&](size_t at) {
    while (at > 0 && U8_IS_TRAIL(text[at])) --at;
    return at;
  };
  return absl::StrCat(
      text.substr(0, character_start(bytes / 3)), "…",
      text.substr(character_start(text.size() - bytes * 2 / 3)));
}

std::string RampColor(double share) {
  // It stops short of the pale yellow, which is lost on white.
  constexpr std::array<uint32_t, 8> kStops = {0x440154, 0x472d7b, 0x3b528b,
                                              0x2c728e, 0x21918c, 0x28ae80,
                                              0x5ec962, 0xc2df23};
  const double place = share * (kStops.size() - 1);
  const size_t stop = std::min<size_t>(place, kStops.size() - 2);
  const auto channel = [&](int shift) {
    return std::lround(std::lerp(kStops[stop] >> shift & 0xFF,
                                 kStops[stop + 1] >> shift & 0xFF,
                                 place - stop));
  };
  return absl::StrFormat("#%02x%02x%02x", channel(16), channel(8), channel(0));
}

TimeColors::TimeColors(size_t documents)
    : of_document(documents, RampColor(0.4)) {}

TimeColors::TimeColors(const ClusterResult& result) {
  std::vector<absl::Time> times;
  for (const DocumentResult& document : result.documents) {
    if (document.time) times.push_back(document.time->start);
  }
  std::ranges::sort(times);
  times.erase(std::ranges::unique(times).begin(), times.end());

  if (times.size() < 2 &&
      (result.documents.empty() || result.documents.front().position == 0)) {
    *this = TimeColors(result.documents.size());
    return;
  }
  if (times.size() < 2) {
    first_label = "first in the timeline";
    last_label = "last";
    const double steps = std::max<size_t>(result.documents.size(), 2) - 1;
    for (const DocumentResult& document : result.documents) {
      const double share = (document.position - 1.0) / steps;
      of_document.push_back(RampColor(std::clamp(share, 0.0, 1.0)));
    }
    return;
  }

  first_label = FormatTimestamp(*result.FirstTime());
  last_label = FormatTimestamp(*result.LastTime());
  for (const DocumentResult& document : result.documents) {
    std::string& color = of_document.emplace_back();
    if (const auto& time = document.time) {
      const double rank =
          std::ranges::lower_bound(times, time->start) - times.begin();
      color = RampColor(rank / (times.size() - 1));
    }
  }
}

}  // namespace docdyn
