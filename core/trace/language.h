#ifndef DOCDYN_CORE_TRACE_LANGUAGE_H_
#define DOCDYN_CORE_TRACE_LANGUAGE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/string_view.h"
#include "core/trace/cluster_text.h"

namespace docdyn::tracing {

// Whether a word of this value multiplies what precedes it, as "hundred" does.
bool IsScale(double number);

// What ICU's locale data says of a language. All words are folded.
class Language {
 public:
  // The language whose everyday words for times and lists `text` uses most.
  // Number words alone would mislead: "to" and "fire" are Danish for 2 and 4.
  // Thread-safe.
  static const Language& Of(const ClusterText& text);

  explicit Language(const char* locale);

  // The value of a word that is wholly a number, even a compound one.
  std::optional<double> NumberOf(absl::string_view word) const;
  bool IsMonth(absl::string_view word) const { return months_.contains(word); }
  // Such as "hours" or "year".
  bool IsUnitOfTime(absl::string_view word) const;
  bool IsAnd(absl::string_view word) const { return ands_.contains(word); }
  bool IsOr(absl::string_view word) const { return ors_.contains(word); }
  bool has_decimal_comma() const { return has_decimal_comma_; }

 private:
  void LearnNumbers(const char* locale);
  void AddNumberPart(absl::string_view spelling, double value);

  absl::flat_hash_map<std::string, double> number_parts_;
  absl::flat_hash_set<std::string> number_starts_;  // Prefixes of those.
  absl::flat_hash_set<std::string> months_;
  std::vector<std::string> units_of_time_;
  absl::flat_hash_set<std::string> ands_;
  absl::flat_hash_set<std::string> ors_;
  bool has_decimal_comma_ = false;
};

}  // namespace docdyn::tracing

#endif  // DOCDYN_CORE_TRACE_LANGUAGE_H_
