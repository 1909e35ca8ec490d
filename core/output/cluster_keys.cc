#include "core/output/cluster_keys.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace docdyn {
namespace {

constexpr size_t kLongestKeyStem = 80;

// Windows opens a device for these, whatever extension follows.
bool IsDeviceName(absl::string_view name) {
  constexpr std::array<absl::string_view, 6> kDevices = {"con", "prn",  "aux",
                                                         "nul", "com#", "lpt#"};
  std::string pattern = absl::AsciiStrToLower(name);
  std::ranges::replace_if(pattern, absl::ascii_isdigit, '#');
  return std::ranges::find(kDevices, pattern) != kDevices.end();
}

}  // namespace

std::string ClusterKeys::Next(absl::string_view cluster_name) {
  std::string key;
  for (const char c : cluster_name) {
    if (key.size() == kLongestKeyStem) break;
    // A leading hyphen would make the file's name a flag.
    if (absl::ascii_isalnum(c) || (c == '-' && !key.empty())) {
      key += c;
    } else if (!key.ends_with('_')) {
      key += '_';
    }
  }
  if (key.empty() || IsDeviceName(key)) key += '_';
  if (taken_.contains(absl::AsciiStrToLower(key))) {
    absl::StrAppend(&key, "~", taken_.size());
  }
  taken_.insert(absl::AsciiStrToLower(key));
  return key;
}

}  // namespace docdyn
