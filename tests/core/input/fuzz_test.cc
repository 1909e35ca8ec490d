#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/input/text_stream.h"
#include "tests/core/input/reading.h"

namespace docdyn {
namespace {

std::string RandomParts(const Lines& parts, size_t count,
                        std::mt19937& random) {
  std::string text;
  for (size_t i = 0; i < count; ++i) text += parts[random() % parts.size()];
  return text;
}

// Long enough that records straddle the reader's window at many places.
TEST(FuzzTest, WhatIsWrittenIsReadBack) {
  const Lines parts = {"a",  "é", "🙂", "\"", "\\", ",", ";",  "\t",
                       "\n", " ", "{",  "]",  "<",  "&", "NaN"};
  std::mt19937 random(1);
  std::string csv = "id;text\r\n";
  std::string json;
  std::string sgml;
  Lines expected;
  for (int id = 0; id < 20000; ++id) {
    const size_t length = random() % (id % 2000 == 0 ? 100000 : 20);
    const std::string text =
        absl::StrCat("(", RandomParts(parts, length, random), ")");
    expected.push_back(absl::StrCat("all|", id, "||", text));
    absl::StrAppend(&csv, id, ";\"",
                    absl::StrReplaceAll(text, {{"\"", "\"\""}}), "\"\r\n");
    absl::StrAppend(
        &json, R"({"id":)", id, R"(,"text":")",
        absl::StrReplaceAll(
            text,
            {{"\"", "\\\""}, {"\\", "\\\\"}, {"\n", "\\n"}, {"\t", "\\t"}}),
        "\"}\n");
    absl::StrAppend(&sgml, "<DOC><DOCNO>", id, "</DOCNO><TEXT>",
                    absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}}),
                    "</TEXT></DOC>\n");
  }
  std::ranges::sort(expected);
  EXPECT_TRUE(Outline(ReadSaved("a.csv", csv)) == expected);
  EXPECT_TRUE(Outline(ReadSaved("a.jsonl", json)) == expected);
  EXPECT_TRUE(Outline(ReadSaved("a.sgm.gz", Gzip(sgml))) == expected);
}

std::string Damage(std::string bytes, std::mt19937& random) {
  const Lines parts = {"\"", "\\", ",", "\t",   "\r",  "\n", "{",
                       "}",  "[",  "<", ">",    "&#",  ";",  "=",
                       "'",  "/",  "9", "\xC3", {'\0'}};
  for (int edits = 1 + random() % 4; edits > 0; --edits) {
    const size_t place = random() % (bytes.size() + 1);
    const size_t removed = random() % 20 == 0 ? bytes.size() : random() % 3;
    bytes.replace(place, removed,
                  random() % 4 == 0 ? bytes.substr(random() % (place + 1), 20)
                                    : RandomParts(parts, random() % 3, random));
  }
  return bytes;
}

// Returns whether the file was accepted.
bool ExpectSoundOutcome(const Path& path) {
  const ReadResult documents = ReadAll({path});
  if (!documents.ok()) {
    EXPECT_THAT(std::string(documents.status().message()),
                testing::StartsWith(path));
    return false;
  }
  for (const Document& document : *documents) {
    EXPECT_TRUE(!document.cluster.empty() && !document.metadata.id.empty() &&
                IsValidUtf8(document.text));
    for (const auto& [name, value] : document.metadata.extra) {
      EXPECT_TRUE(IsValidUtf8(name) && IsValidUtf8(value));
    }
  }
  return true;
}

TEST(FuzzTest, DamagedFilesGiveSoundDocumentsOrNameTheFile) {
  const std::string table =
      "Title\nid,date,text,n\n1,18/04/2002,\"é "
      "\"\"b\"\"\n\",2\n2,01/02/2002,c,\n";
  const std::pair<Path, std::string> seeds[] = {
      {"a.csv", table},
      {"a.gz", Gzip(table)},
      {"a.tsv", absl::StrReplaceAll(table, {{",", "\t"}})},
      {"a.json",
       R"([{"id": 1, "m": {"a": [1, NaN]}, "text": "é\"\u00e9"}, {"text": ""}])"},
      {"a.sgm",
       "<DOC id='APW19990101.1'><DATE_TIME>01/02/1999</DATE_TIME><TEXT><P>é "
       "&#233;&lt;</TEXT></DOC><REUTERS NEWID=1><DATE>6-MAR-1987 15:21</DATE>"
       "<TEXT><BODY>&#3;a</BODY></TEXT></REUTERS>"}};
  const TempFolder folder;
  std::mt19937 random(1);
  int accepted = 0;
  for (int trial = 0; trial < 10000 && !HasFailure(); ++trial) {
    const auto& [name, seed] = seeds[trial % std::size(seeds)];
    SCOPED_TRACE(trial);
    const Path path = folder.Write(name, Damage(seed, random));
    accepted += ExpectSoundOutcome(path) ? 1 : 0;
    std::filesystem::remove(path);
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace docdyn
