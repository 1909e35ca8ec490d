#include "core/ordering/written_dates.h"

#include <numeric>
#include <string>
#include <vector>

#include "core/text/tokenizer.h"
#include "tests/core/ordering/versions.h"
#include "tests/support/support.h"

namespace docdyn {
namespace {

WrittenDates WrittenIn(const std::vector<absl::string_view>& texts) {
  const TokenizedTexts tokens = Tokenize(texts, Tokenizer::kWords);
  std::vector<TokenSpan> spans(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    spans[tokens.source_index[i]] = tokens.corpus[i];
  }
  return FindWrittenDates(spans, tokens.words, IgnoreProgress).value();
}

TEST(FindWrittenDates, OrdersThemInManyLanguagesAndForms) {
  const std::vector<std::vector<absl::string_view>> stories = {
      {"as of 28 November", "on Dec. 3rd 12 more", "by the 9th of January"},
      {"March 4, 1999", "in February 2003", "2 January 2011"},
      {"am 30. Januar", "am 2. März", "am 1. Mai"},
      {"el 9 de mayo de 2019", "el 1 de enero de 2020",
       "el 3 de abril de 2021"},
      {"на 27 февраля", "на 3 марта", "на 1 апреля"},
      {"截至1月30日24时", "截至2月3日24时", "截至2月11日24时"},
      {"2019年12月5日", "2020年1月9日", "2021年1月3日"},
      {"1월 30일 기준", "2월 3일 기준", "2월 11일 기준"},
      {"2019-12-05", "2020-01-09", "2020-02-03"},
      {"05.12.2019", "09.01.2020", "03.02.2020"},
      {"12/05/2019", "01/19/2020", "02/03/2020"}};
  for (const auto& texts : stories) {
    const std::vector<float> ranks = WrittenIn(texts).date;
    EXPECT_EQ(TauWithOrder({ranks.begin(), ranks.end()}), 1) << texts[0];
  }
}

TEST(FindWrittenDates, TakesNoOrdinaryWordForAMonth) {
  // They are short for August and October in Spanish and Portuguese.
  const WrittenDates written =
      WrittenIn({"3 ago in June", "5 out of 6", "it may"});
  EXPECT_THAT(written.date, testing::Each(0));
}

TEST(FindWrittenDates, NotesWeekdaysMonthsAndYears) {
  const WrittenDates written =
      WrittenIn({"dimanche, lundi en 1990", "mardi, en février 1985", "rien"});
  EXPECT_THAT(written.weekdays, testing::ElementsAre(0b11, 0b100, 0));
  EXPECT_THAT(written.months, testing::ElementsAre(0, 0b10, 0));
  EXPECT_THAT(written.year,
              testing::ElementsAre(testing::Gt(0), testing::Lt(0), 0));
}

}  // namespace
}  // namespace docdyn
