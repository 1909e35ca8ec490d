#include "core/input/byte_stream.h"

#include <fcntl.h>
#include <unicode/ucnv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <new>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

// Reads standard input if it has no file.
class FileSource : public ByteSource {
 public:
  explicit FileSource(std::optional<File> file) : file_(std::move(file)) {}

  absl::StatusOr<size_t> Read(absl::Span<char> buffer) override {
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(file_ ? file_->descriptor() : STDIN_FILENO,
                                buffer.data(), buffer.size()));
    if (count < 0) return absl::ErrnoToStatus(errno, "cannot read it");
    return count;
  }

 private:
  std::optional<File> file_;
};

class GzipSource : public ByteSource {
 public:
  explicit GzipSource(ByteStream packed) : packed_(std::move(packed)) {
    constexpr int kGzipHeader = 16;
    if (inflateInit2(&state_, MAX_WBITS + kGzipHeader) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  GzipSource(const GzipSource&) = delete;
  GzipSource& operator=(const GzipSource&) = delete;
  ~GzipSource() override { inflateEnd(&state_); }

  absl::StatusOr<size_t> Read(absl::Span<char> buffer) override {
    state_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    state_.avail_out = buffer.size();
    while (state_.avail_out == buffer.size()) {
      if (packed_.window().empty()) RETURN_IF_ERROR(packed_.Extend());
      const absl::string_view input = packed_.window();
      if (input.empty() && between_members_) return 0;
      if (between_members_ && input[0] == '\0') {
        // Tapes and some archivers pad a file to a whole block.
        packed_.Consume(std::min(input.find_first_not_of('\0'), input.size()));
      } else {
        RETURN_IF_ERROR(Inflate());
      }
    }
    const size_t count = buffer.size() - state_.avail_out;
    unpacked_bytes_ += count;
    if (unpacked_bytes_ > kFreeBytes + kMaxRatio * packed_bytes_) {
      return absl::InvalidArgumentError(absl::StrCat(
          "it unpacks to over ", kMaxRatio,
          " times its size; if that is right, pipe it through gunzip"));
    }
    return count;
  }

 private:
  // Prose packs about 3 to 1, and deflate at most 1,000 to 1.
  static constexpr size_t kMaxRatio = 200;
  static constexpr size_t kFreeBytes = 64'000'000;

  absl::Status Inflate() {
    const absl::string_view input = packed_.window();
    state_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
    state_.avail_in = input.size();
    const int result = inflate(&state_, Z_NO_FLUSH);
    packed_.Consume(input.size() - state_.avail_in);
    packed_bytes_ += input.size() - state_.avail_in;
    between_members_ = result == Z_STREAM_END;
    if (between_members_) inflateReset(&state_);
    if (result == Z_OK || between_members_) return absl::OkStatus();
    return absl::InvalidArgumentError(
        absl::StrCat("the gzip data is damaged: ",
                     state_.msg != nullptr ? state_.msg : "it ends too soon"));
  }

  ByteStream packed_;
  z_stream state_ = {};
  bool between_members_ = false;
  size_t packed_bytes_ = 0;
  size_t unpacked_bytes_ = 0;
};

absl::StatusOr<icu::LocalUConverterPointer> OpenConverter(const char* name) {
  UErrorCode error = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(name, &error));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr,
                      nullptr, nullptr, &error);
  if (U_SUCCESS(error)) return converter;
  return absl::InvalidArgumentError(absl::StrCat(
      "there is no encoding ", Quoted(name),
      "; try windows-1252, latin1, utf-16le, shift_jis or gb18030"));
}

class ConvertingSource : public ByteSource {
 public:
  ConvertingSource(ByteStream encoded, icu::LocalUConverterPointer from,
                   icu::LocalUConverterPointer to)
      : encoded_(std::move(encoded)),
        from_(std::move(from)),
        to_(std::move(to)) {}

  absl::StatusOr<size_t> Read(absl::Span<char> buffer) override {
    char* output = buffer.data();
    while (output == buffer.data() && !is_done_) {
      if (encoded_.window().empty()) RETURN_IF_ERROR(encoded_.Extend());
      // After a failure, one more round drains the text that came before it.
      const absl::string_view window = has_failed_ ? "" : encoded_.window();
      const bool is_last = has_failed_ || encoded_.at_end();
      const char* input = window.data();
      UErrorCode error = U_ZERO_ERROR;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &output, buffer.end(),
                     &input, window.end(), pivot_.data(), &pivot_read_,
                     &pivot_write_, pivot_.data() + pivot_.size(),
                     /*reset=*/false, /*flush=*/is_last, &error);
      encoded_.Consume(input - window.data());
      if (error == U_BUFFER_OVERFLOW_ERROR) break;
      if (U_FAILURE(error) && !std::exchange(has_failed_, true)) {
        ucnv_resetToUnicode(from_.getAlias());
      } else {
        is_done_ = is_last;
      }
    }
    if (output == buffer.data() && std::exchange(has_failed_, false)) {
      *output++ = '\xFF';
    }
    return output - buffer.data();
  }

 private:
  ByteStream encoded_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_ = {};
  UChar* pivot_read_ = pivot_.data();
  UChar* pivot_write_ = pivot_.data();
  bool has_failed_ = false;
  bool is_done_ = false;
};

}  // namespace

ByteStream::ByteStream(std::unique_ptr<ByteSource> source)
    : source_(std::move(source)) {}

absl::Status ByteStream::Extend() {
  constexpr size_t kLeastBytes = 1 << 16;
  if (at_end_) return absl::OkStatus();
  const absl::string_view kept = window();
  const size_t wanted = kept.size() + std::max(kept.size(), kLeastBytes);
  if (buffer_.size() < wanted + kPadding) {
    LargeBuffer<char> larger(wanted + kLeastBytes + kPadding);
    kept.copy(larger.data(), kept.size());
    buffer_ = std::move(larger);
  } else {
    std::memmove(buffer_.data(), kept.data(), kept.size());
  }
  begin_ = 0;
  end_ = kept.size();
  while (end_ < wanted && !at_end_) {
    ASSIGN_OR_RETURN(const size_t count,
                     source_->Read({buffer_.data() + end_, wanted - end_}));
    end_ += count;
    at_end_ = count == 0;
  }
  std::memset(buffer_.data() + end_, 0, kPadding);
  return absl::OkStatus();
}

absl::StatusOr<ByteStream> OpenAsUtf8(const Path& path,
                                      const std::string& encoding) {
  std::optional<File> file;
  if (path != "-") {
    ASSIGN_OR_RETURN(file, File::Open(path, O_RDONLY));
  }
  ByteStream stream(std::make_unique<FileSource>(std::move(file)));
  RETURN_IF_ERROR(stream.Extend());
  if (absl::StartsWith(stream.window(), "\x1F\x8B")) {
    stream = ByteStream(std::make_unique<GzipSource>(std::move(stream)));
    RETURN_IF_ERROR(stream.Extend());
  }
  UErrorCode error = U_ZERO_ERROR;
  const char* marked = ucnv_detectUnicodeSignature(
      stream.window().data(), stream.window().size(), nullptr, &error);
  const std::string name = marked != nullptr ? marked : encoding;
  if (name.empty() || name == "UTF-8") return stream;
  ASSIGN_OR_RETURN(auto from, OpenConverter(name.c_str()));
  ASSIGN_OR_RETURN(auto to, OpenConverter("UTF-8"));
  return ByteStream(std::make_unique<ConvertingSource>(
      std::move(stream), std::move(from), std::move(to)));
}

absl::Status CheckEncoding(const std::string& name) {
  return OpenConverter(name.c_str()).status();
}

}  // namespace docdyn
