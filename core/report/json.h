#ifndef DOCDYN_CORE_REPORT_JSON_H_
#define DOCDYN_CORE_REPORT_JSON_H_

#include <concepts>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "core/document/timestamp.h"

namespace docdyn {

// Builds JSON that is safe inside a script element: it never holds '<'. Numbers
// keep six significant digits, and those that are not finite become null.
class Json {
 public:
  static Json Object() { return Json('{', '}'); }

  template <typename... Values>
  static Json Array(const Values&... values) {
    Json array('[', ']');
    (array.Push(values), ...);
    return array;
  }

  template <typename Value>
  Json& Push(const Value& value) {
    const char closer = Reopen();
    Write(value);
    text_ += closer;
    return *this;
  }

  template <typename Value>
  Json& Set(absl::string_view key, const Value& value) {
    const char closer = Reopen();
    Write(key);
    text_ += ':';
    Write(value);
    text_ += closer;
    return *this;
  }

  static Json String(absl::string_view text);

  const std::string& text() const { return text_; }

 private:
  Json() = default;
  Json(char opener, char closer) : text_{opener, closer} {}

  // Makes way for another element, and returns the bracket that it removed.
  char Reopen();

  void Write(absl::string_view text);
  void Write(double number);
  // [as ISO 8601, its start and its length in seconds, seconds east of UTC]
  void Write(const Timestamp& time);
  void Write(std::monostate /*empty*/) { text_ += "null"; }
  template <typename... Types>
  void Write(const std::variant<Types...>& value) {
    std::visit([this](const auto& content) { this->Write(content); }, value);
  }
  void Write(const Json& json) { text_ += json.text_; }
  void Write(std::integral auto number) { absl::StrAppend(&text_, number); }
  template <typename T>
  void Write(const std::optional<T>& value) {
    value ? Write(*value) : void(text_ += "null");
  }
  template <typename T>
  void Write(const std::vector<T>& values) {
    text_ += "[]";
    for (const T& value : values) Push(value);
  }

  std::string text_;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_REPORT_JSON_H_
