#include "core/input/date_order.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/document/calendar.h"

namespace docdyn {
namespace {

// Splits the start of `text` into three numbers and returns their separator; or
// '\0' if they are not a day and a month, in some order, and then a year.
char SplitNumericDate(absl::string_view text,
                      std::array<absl::string_view, 3>& numbers) {
  char separator = '\0';
  for (size_t i = 0; i < 2; ++i) {
    numbers[i] = LeadingDigits(text);
    text.remove_prefix(numbers[i].size());
    if (numbers[i].empty() || numbers[i].size() > 2 || text.empty() ||
        !absl::StrContains("/.-_ ", text[0]) ||
        (i == 1 && text[0] != separator)) {
      return '\0';
    }
    separator = text[0];
    text = absl::StripLeadingAsciiWhitespace(text.substr(1));
  }
  numbers[2] = LeadingDigits(text);
  return numbers[2].size() == 2 || numbers[2].size() == 4 ? separator : '\0';
}

}  // namespace

absl::Status DateOrderEvidence::Add(absl::string_view text) {
  if (LeadingDigits(text).size() >= 4) {
    if (iso_.proof.empty() && text.size() >= 10 && text[4] == '-' &&
        text[7] == '-' && text.substr(5, 2) != text.substr(8, 2)) {
      (text.substr(8, 2) > "12" ? iso_.proof : iso_.doubtful) =
          std::string(text);
    }
    return absl::OkStatus();
  }
  for (size_t at = 0; at < text.size();
       at += LeadingDigits(text.substr(at)).size() + 1) {
    std::array<absl::string_view, 3> numbers;
    const char separator = SplitNumericDate(text.substr(at), numbers);
    // Further on, "10.05.30" is a clock.
    if (separator != '\0' && (at == 0 || numbers[2].size() == 4)) {
      RETURN_IF_ERROR(AddDate(text, numbers, separator));
    }
  }
  return absl::OkStatus();
}

absl::Status DateOrderEvidence::AddDate(
    absl::string_view text, const std::array<absl::string_view, 3>& numbers,
    char separator) {
  int padding = kUnseen;
  for (size_t i = 0; i < 2; ++i) {
    if (numbers[i].size() == 2 && numbers[i][0] != '0') continue;
    const int shown = numbers[i].size() == 1 ? kBare : kPadded;
    paddings_[i] |= shown;
    padding = std::max(padding, shown);
  }
  const int first = ValueOfDigits(numbers[0]);
  const int second = ValueOfDigits(numbers[1]);
  if (first == second || first == 0 || second == 0 ||
      std::min(first, second) > 12) {
    return absl::OkStatus();
  }
  Examples& examples = spellings_[{separator, numbers[2].size(), padding}];
  const bool is_proof = std::max(first, second) > 12 && numbers[2].size() == 4;
  std::string& example = is_proof ? examples.proof : examples.doubtful;
  if (example.empty()) example = std::string(text);
  if (!is_proof) return absl::OkStatus();
  const DateOrder order =
      first > 12 ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  if (order_ == DateOrder::kUnknown) {
    order_ = order;
    proof_ = std::string(text);
  }
  if (order == order_) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(text), " and ", Quoted(proof_),
                   " have the day and the month in opposite orders"));
}

absl::Status DateOrderEvidence::CheckSpellings() const {
  const bool mixes_paddings =
      std::ranges::count(paddings_, kPadded | kBare) != 0;
  for (const auto& [spelling, examples] : spellings_) {
    if (examples.doubtful.empty()) continue;
    const auto vouches = [&, wanted = spelling](const auto& other) {
      const auto [separator, year_digits, padding] = other.first;
      return !other.second.proof.empty() && separator == std::get<0>(wanted) &&
             year_digits == std::get<1>(wanted) &&
             (!mixes_paddings || padding == std::get<2>(wanted) ||
              std::get<2>(wanted) == kUnseen);
    };
    if (std::ranges::any_of(spellings_, vouches)) continue;
    return absl::InvalidArgumentError(absl::StrCat(
        "cannot tell the day from the month in ", Quoted(examples.doubtful),
        ", since the column mixes spellings; if its order is that of ",
        Quoted(proof_), " say --date-order ",
        order_ == DateOrder::kDayFirst ? "dmy" : "mdy",
        ", or else write the dates alike"));
  }
  return absl::OkStatus();
}

absl::Status DateOrderEvidence::CheckHalfConverted() const {
  const auto has_doubt = [](const auto& spelling) {
    return !spelling.second.doubtful.empty();
  };
  if (proof_.empty() || iso_.doubtful.empty() || !iso_.proof.empty() ||
      std::ranges::any_of(spellings_, has_doubt)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "a spreadsheet may have swapped the day and the month in ",
      Quoted(iso_.doubtful), ", as it left only dates like ", Quoted(proof_),
      " alone; import the column as text, or if the dates are right say "
      "--date-order ",
      order_ == DateOrder::kDayFirst ? "dmy" : "mdy"));
}

void YearSpanEvidence::Add(absl::string_view text) {
  if (text.size() > 7 || LeadingDigits(text).size() != 4 || text.size() < 6 ||
      !absl::StrContains("-/", text[4]) || !IsDigits(text.substr(5))) {
    return;
  }
  const int tail = ValueOfDigits(text.substr(5));
  const bool is_short = text.size() == 6;
  const bool is_next_year =
      tail == (ValueOfDigits(text.substr(0, 4)) + 1) % (is_short ? 10 : 100);
  if (tail < 1 || tail > 12) {
    suggests_spans_ = true;
  } else if (!is_next_year) {
    has_month_ = true;
  } else {
    if (doubtful_.empty()) doubtful_ = std::string(text);
    suggests_spans_ |= is_short || text != doubtful_;
  }
}

absl::Status YearSpanEvidence::Check() const {
  if (doubtful_.empty() || has_month_ || !suggests_spans_)
    return absl::OkStatus();
  const int year = ValueOfDigits(doubtful_.substr(0, 4));
  return absl::InvalidArgumentError(absl::StrCat(
      Quoted(doubtful_), " may be a month or two years; write years like ",
      year, "/", year + 1, ", or if all are months say --time-format %Y",
      doubtful_.substr(4, 1), "%m"));
}

}  // namespace docdyn
