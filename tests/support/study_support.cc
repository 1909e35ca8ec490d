#include "tests/support/study_support.h"

#include <csignal>
#include <cstdlib>
#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "core/base/digest.h"

namespace docdyn {

std::vector<Document> Rewrites(const std::string& cluster, int count,
                               int words) {
  std::mt19937_64 random(Checksum(cluster));
  const auto any_word = [&] {
    return absl::StrCat("w", random() % (1 + random() % 2000),
                        random() % 12 == 0 ? ". The " : " ");
  };
  std::vector<std::string> text(words);
  for (std::string& word : text) word = any_word();
  std::vector<Document> documents;
  for (int index = 0; index < count; ++index) {
    Document& document = documents.emplace_back(Document{
        .cluster = cluster,
        .metadata = {.id = absl::StrCat("d", index),
                     .time = Timestamp{absl::FromUnixSeconds(1'000'000'000) +
                                       absl::Hours(index)}},
        .origin = absl::StrCat(cluster, " line ", index + 1)});
    for (const std::string& word : text) document.text += word;
    for (int edit = 0; edit <= words / 5; ++edit) {
      text[random() % words] = random() % 8 == 0 ? "" : any_word();
    }
  }
  return documents;
}

std::vector<Document> MixedStudy(int clusters, int large, int words) {
  std::vector<Document> documents = Rewrites("large", large, words);
  for (int cluster = 0; cluster < clusters; ++cluster) {
    for (Document& document :
         Rewrites(absl::StrCat("small-", cluster), 1 + cluster % 9, 40)) {
      documents.push_back(std::move(document));
    }
  }
  return documents;
}

DocumentMessages Messages(const std::vector<Document>& documents) {
  DocumentMessages messages;
  for (const Document& document : documents) messages.Add(ToProto(document));
  return messages;
}

std::string JsonLines(const std::vector<Document>& documents) {
  std::string lines;
  for (const Document& document : documents) {
    absl::StrAppendFormat(
        &lines, R"({"cluster": "%s", "id": "%s", "time": "%s", "text": "%s"})",
        document.cluster, document.metadata.id,
        FormatTimestamp(*document.metadata.time), document.text);
    lines += '\n';
  }
  return lines;
}

AnalysisOptions WithMethods(const std::vector<std::string>& names) {
  return {.methods = ParseMethods(names).value()};
}

std::map<std::string, std::string> FolderDigests(const Path& folder) {
  std::map<std::string, std::string> digests;
  const absl::StatusOr<std::vector<Path>> paths = ListFolderDeeply(folder);
  for (const Path& path : paths.value()) {
    if (std::filesystem::is_directory(path)) continue;
    digests[path.lexically_relative(folder)] = Digest(ReadFile(path).value());
  }
  return digests;
}

bool Eventually(absl::FunctionRef<bool()> condition) {
  const absl::Time deadline = absl::Now() + absl::Minutes(1);
  while (!condition()) {
    if (absl::Now() > deadline) return false;
    absl::SleepFor(absl::Milliseconds(5));
  }
  return true;
}

FullDisk::FullDisk(uint64_t bytes, pid_t process) : process_(process) {
  std::signal(SIGXFSZ, SIG_IGN);
  EXPECT_EQ(prlimit(process_, RLIMIT_FSIZE, nullptr, &before_), 0);
  const rlimit limit = {.rlim_cur = bytes, .rlim_max = before_.rlim_max};
  EXPECT_EQ(prlimit(process_, RLIMIT_FSIZE, &limit, nullptr), 0);
}

FullDisk::~FullDisk() { prlimit(process_, RLIMIT_FSIZE, &before_, nullptr); }

PrivateHome::PrivateHome() { setenv("XDG_STATE_HOME", path().c_str(), 1); }

}  // namespace docdyn
