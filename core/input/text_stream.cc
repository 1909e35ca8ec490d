#include "core/input/text_stream.h"

#include <simdjson.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/text/icu_support.h"

namespace docdyn {
namespace {

constexpr absl::string_view kByteOrderMark = "\uFEFF";

// Files that people may take for inputs, by their first bytes.
constexpr std::pair<absl::string_view, absl::string_view> kForeignFormats[] = {
    {"PK\x03\x04",
     "a zip, Word or Excel file; unpack it, or save it as text or CSV"},
    {"\xD0\xCF\x11\xE0", "a Word or Excel file; save it as text or CSV"},
    {"%PDF-", "a PDF file; save it as text"},
    {"{\\rtf1", "an RTF file; save it as plain text"},
    {"\x89PNG", "an image, not a file of documents"},
    {"\xFF\xD8\xFF", "an image, not a file of documents"},
    {"PAR1\x15", "a Parquet file; save it as JSON Lines or CSV"},
    {"\x89HDF", "an HDF5 file, not a file of documents"},
    {"\x28\xB5\x2F\xFD", "packed with zstd; pipe it through zstdcat"},
    {"\xFD\x37zXZ", "packed with xz; pipe it through xzcat"},
    {"BZh91AY", "packed with bzip2; pipe it through bzcat"}};

size_t ValidPrefixSize(absl::string_view text) {
  for (absl::string_view rest = text; !rest.empty();) {
    const absl::string_view before = rest;
    if (TakeCharacter(rest) == 0xFFFD && !absl::StartsWith(before, "\uFFFD")) {
      return text.size() - before.size();
    }
  }
  return text.size();
}

// A quoted cell may hold the other kind, so the first line decides.
char LineEndOf(absl::string_view text) {
  const size_t end = text.find_first_of("\r\n");
  return end == absl::string_view::npos || text.substr(end, 2) == "\r\n"
             ? '\n'
             : text[end];
}

}  // namespace

TextStream::TextStream(ByteStream bytes, Path path, std::string name,
                       std::string encoding)
    : bytes_(std::move(bytes)),
      path_(std::move(path)),
      name_(std::move(name)),
      encoding_(std::move(encoding)),
      line_end_(LineEndOf(bytes_.window())) {}

absl::StatusOr<TextStream> TextStream::Open(const Path& path,
                                            const std::string& encoding) {
  std::string name = DisplayName(path);
  absl::StatusOr<ByteStream> bytes = OpenAsUtf8(path, encoding);
  RETURN_IF_ERROR(WithContext(bytes.status(), name));
  if (bytes->window().empty()) {
    RETURN_IF_ERROR(WithContext(bytes->Extend(), name));
  }
  const absl::string_view start = bytes->window();
  for (const auto& [magic, advice] : kForeignFormats) {
    if (absl::StartsWith(start, magic)) {
      return absl::InvalidArgumentError(absl::StrCat(name, " is ", advice));
    }
  }
  if (absl::StrContains(start.substr(0, 4), '\0') ||
      (start.size() > 262 &&
       start.substr(257, 6) == absl::string_view("ustar\0", 6))) {
    return absl::InvalidArgumentError(absl::StrCat(
        name, " is not text; if it is UTF-16, say --encoding utf-16le"));
  }
  if (absl::StartsWith(start, kByteOrderMark)) {
    bytes->Consume(kByteOrderMark.size());
  }
  TextStream stream(*std::move(bytes), path, std::move(name), encoding);
  RETURN_IF_ERROR(stream.Validate());
  return stream;
}

absl::Status TextStream::Extend() {
  if (size_ > kMaxRecordBytes) {
    return Error(absl::StrCat(
        "this document goes on for over ", FormatBytes(kMaxRecordBytes),
        ", and a text may have at most ", FormatBytes(kMaxTextBytes),
        "; is a quote, bracket or tag left open?"));
  }
  RETURN_IF_ERROR(WithContext(bytes_.Extend(), Place()));
  return Validate();
}

absl::Status TextStream::Validate() {
  absl::string_view fresh = bytes_.window().substr(size_);
  if (!at_end()) {
    size_t whole = fresh.size();
    U8_TRUNCATE_IF_INCOMPLETE(reinterpret_cast<const uint8_t*>(fresh.data()), 0,
                              whole);
    fresh = fresh.substr(0, whole);
  }
  if (IsValidUtf8(fresh)) {
    size_ += fresh.size();
    return absl::OkStatus();
  }
  size_ += ValidPrefixSize(fresh);
  Consume(size_);
  return Error(absl::StrCat(
      "the bytes are not valid ", encoding_.empty() ? "UTF-8" : encoding_,
      "; name the file's encoding with --encoding, such as windows-1252"));
}

void TextStream::Consume(size_t bytes) {
  const absl::string_view passed = window().substr(0, bytes);
  for (size_t end = passed.find(line_end_); end != absl::string_view::npos;
       end = passed.find(line_end_, end + 1)) {
    ++line_;
  }
  bytes_.Consume(bytes);
  size_ -= bytes;
}

absl::StatusOr<bool> TextStream::SkipWhiteSpace() {
  while (true) {
    Consume(size_ - absl::StripLeadingAsciiWhitespace(window()).size());
    if (absl::StartsWith(window(), kByteOrderMark)) {  // Of a joined file.
      Consume(kByteOrderMark.size());
    } else if (size_ > 0 || at_end()) {
      return size_ > 0;
    } else {
      RETURN_IF_ERROR(Extend());
    }
  }
}

absl::StatusOr<std::string> TextStream::ReadAll() {
  while (!at_end()) RETURN_IF_ERROR(Extend());
  std::string text;
  AppendWithPlainLineEnds(window(), text);
  return text;
}

std::string TextStream::Place() const {
  return absl::StrCat(name_, " line ", line_);
}

absl::Status TextStream::Error(absl::string_view cause) const {
  return WithContext(absl::InvalidArgumentError(cause), Place());
}

std::string DisplayName(const Path& path) {
  const std::string& name = path.native();
  if (name == "-") return "standard input";
  if (!IsValidUtf8(name)) return absl::StrCat("\"", absl::CEscape(name), "\"");
  return std::ranges::any_of(name, absl::ascii_iscntrl) ? Quoted(name) : name;
}

bool IsValidUtf8(absl::string_view text) {
  return simdjson::validate_utf8(text.data(), text.size());
}

void AppendWithPlainLineEnds(absl::string_view text, std::string& result) {
  for (size_t end = text.find('\r'); end != absl::string_view::npos;
       end = text.find('\r')) {
    result.append(text.data(), end);
    text.remove_prefix(end + 1);
    if (!absl::StartsWith(text, "\n")) result += '\n';
  }
  result.append(text.data(), text.size());
}

}  // namespace docdyn
