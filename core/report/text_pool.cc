#include "core/report/text_pool.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace docdyn {
namespace {

// The length of the first line or sentence of `text`. A rough cut will do: it
// decides only how much is shared.
size_t PieceLength(absl::string_view text) {
  constexpr size_t kShortestPiece = 24;
  constexpr absl::string_view kWideStop = "。";
  for (size_t at = kShortestPiece; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n' || (c == ' ' && text[at - 1] == '.') ||
        (c == kWideStop.back() && text.substr(at - 2, 3) == kWideStop)) {
      return at + 1;
    }
  }
  return text.size();
}

}  // namespace

uint32_t TextPool::AddEntry(Json entry) {
  entries_.push_back(std::move(entry));
  const auto [found, added] =
      numbers_.emplace(entries_.back().text(), numbers_.size());
  if (added) {
    bytes_ += entries_.back().text().size() + 1;
  } else {
    entries_.pop_back();
  }
  return found->second;
}

std::optional<Json> TextPool::AddText(absl::string_view text,
                                      absl::Span<const PassageStart> passages,
                                      size_t most_bytes) {
  const size_t entries_before = entries_.size();
  const size_t bytes_before = bytes_;
  std::vector<uint32_t> runs;
  const auto append = [&](uint32_t number) {
    if (runs.empty() || runs[runs.size() - 2] + runs.back() != number) {
      runs.insert(runs.end(), {number, 0});
    }
    ++runs.back();
  };
  size_t done = 0;
  for (size_t i = 0; i < passages.size(); ++i) {
    const size_t end = i + 1 < passages.size()
                           ? std::clamp(passages[i + 1].byte, done, text.size())
                           : text.size();
    append(AddEntry(Json::Array(text.substr(done, end - done),
                                passages[i].passage, passages[i].worded_in)));
    done = end;
  }
  while (done < text.size() && bytes_ <= most_bytes) {
    const size_t length = PieceLength(text.substr(done));
    append(Add(text.substr(done, length)));
    done += length;
  }
  Json json = Json::Array();
  for (const uint32_t number : runs) json.Push(number);
  bytes_ += json.text().size();
  if (bytes_ <= most_bytes) return json;

  for (; entries_.size() > entries_before; entries_.pop_back())
    numbers_.erase(entries_.back().text());
  bytes_ = bytes_before;
  return std::nullopt;
}

Json TextPool::ToJson() const {
  Json json = Json::Array();
  for (const Json& entry : entries_) json.Push(entry);
  return json;
}

}  // namespace docdyn
