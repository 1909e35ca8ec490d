#include "core/report/report.h"

#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/analyze.h"
#include "core/analysis/study_summary.h"
#include "core/base/message.h"
#include "core/base/publish.h"
#include "core/base/status_macros.h"
#include "core/base/version.h"
#include "core/output/display.h"
#include "core/report/page_assets.h"
#include "core/text/plain_text.h"
#include "core/text/word_rule.h"

namespace docdyn {
namespace {

constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

// A study's page is these, and under 200 kB of code.
constexpr size_t kDataBytes = 19'700'000;
// Of which the table of clusters has at most this,
constexpr size_t kOverviewBytes = 6'000'000;
// each table of the study this,
constexpr size_t kStudyTableBytes = 200'000;
// and large clusters that come when the rest is spent, this.
constexpr size_t kReserveBytes = 1'500'000;

constexpr size_t kMostShownDocuments = 400;

size_t OverviewBytes(const StudyInfo& info) {
  constexpr size_t kAmpleRowBytes = 700;
  constexpr size_t kSpareBytes = 500'000;
  return std::min(kOverviewBytes,
                  kSpareBytes + info.cluster_count * kAmpleRowBytes);
}

size_t DetailBytes(const StudyInfo& info) {
  return kDataBytes - OverviewBytes(info) - kReserveBytes -
         kStudyTableBytes * StudyTables().size();
}

// Generously, without texts.
size_t FigureBytesPerDocument(const StudyInfo& info) {
  return 600 + 100 * info.options.methods.size();
}

Json DescribeTable(const StudyTable& table, const StudyResult& study) {
  Json rows = Json::Array();
  for (const uint32_t row : table.order(study)) {
    if (rows.text().size() > kStudyTableBytes) break;
    rows.Push(ShortenedRow(table.shown.Row(study, row)));
  }
  return Json::Object()
      .Set("meaning", table.meaning)
      .Set("columns", DescribeColumns(table.shown.columns))
      .Set("size", table.size(study))
      .Set("rows", rows);
}

// The results keep no texts, but a wrong file seldom has the right lengths.
// Another version may have counted words otherwise, and is held only to ids.
absl::Status CheckTexts(const ClusterResult& result, const Cluster& cluster,
                        const ResultsFile& file) {
  const Tokenizer tokenizer = file.info().options.tokenizer;
  absl::flat_hash_map<absl::string_view, size_t> words;
  for (const Document& document : cluster.documents) {
    size_t& count = words[document.metadata.id];
    SplitWords(PlainText(document.text, tokenizer).view(), tokenizer,
               [&](absl::string_view) { ++count; });
  }
  for (const DocumentResult& document : result.documents) {
    const auto found = words.find(document.id);
    if (found == words.end() ||
        (file.version() == Version() && found->second != document.words)) {
      return absl::FailedPreconditionError(
          absl::StrCat("the input is not the one that was analysed: document ",
                       Quoted(document.id), " of cluster ", Quoted(result.name),
                       found == words.end() ? " is missing" : " has changed"));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Report> Report::Create(const Path& path, StudyInfo info,
                                      Scope scope) {
  ASSIGN_OR_RETURN(File file, File::Open(path, O_WRONLY | O_CREAT | O_TRUNC));
  RETURN_IF_ERROR(file.Write(
      absl::StrCat(kPageHtml, "<style>\n", kPageStyle, "</style>\n")));
  return Report(std::move(file), std::move(info), scope);
}

Report::Report(File file, StudyInfo info, Scope scope)
    : file_(std::move(file)),
      info_(std::move(info)),
      scope_(scope),
      detail_bytes_left_(scope == Scope::kFull ? kUnlimited
                                               : DetailBytes(info_)),
      reserve_bytes_left_(kReserveBytes),
      by_length_(info_.options.methods.size()) {}

size_t Report::ClustersLeft() const {
  return std::max(info_.cluster_count, clusters_) - clusters_ + 1;
}

DetailLimits Report::Limits(size_t room, size_t documents) const {
  if (scope_ == Scope::kFull) {
    return {.documents = kUnlimited,
            .heat_map_documents = 1000,
            .text_bytes = kUnlimited};
  }
  // Every cluster's order and figures come before any cluster's texts, as long
  // as that leaves the texts half of the page.
  const size_t clusters_left = ClustersLeft();
  const size_t documents_left =
      std::max(info_.document_count, documents_) - documents_ + documents;
  const size_t figures = std::min(
      DetailBytes(info_) / 2,
      FigureBytesPerDocument(info_) *
          std::min(documents_left, 2 * kMostShownDocuments * clusters_left));
  const size_t spare = room - std::min(room, figures);
  // One cluster may take several times its share, since most need less.
  constexpr size_t kAmpleTextBytes = 1'000'000;
  const size_t share =
      std::max(kAmpleTextBytes, 3 * spare / (clusters_left + 2));
  return {.documents = kMostShownDocuments,
          .heat_map_documents = kMostShownDocuments / 2,
          .text_bytes = std::min(spare, share)};
}

bool Report::IsWorthItsRoom(size_t documents, size_t room) const {
  if (!info_.options.find_clusters || scope_ == Scope::kFull) return true;
  const double mean = 1.0 * documents_ / clusters_;
  const double needed = mean * FigureBytesPerDocument(info_) * ClustersLeft();
  // The bar rises as the room runs short, so that it lasts to the end.
  return needed <= room || documents >= mean * std::sqrt(needed / room);
}

absl::Status Report::Add(const ClusterResult& result,
                         absl::Span<const NamedMatrix> matrices,
                         const OriginalFn& original) {
  const size_t number = clusters_++;
  documents_ += result.size();
  if (result.failed()) ++failed_;
  for (const Evaluation& ranking : result.evaluations) {
    if (ReflectsLength(result, ranking)) ++by_length_[ranking.method];
  }
  if (overviews_.text().size() > OverviewBytes(info_)) return absl::OkStatus();
  overviews_.Push(ClusterOverview(result, info_.options));

  const bool large = result.size() > kMostShownDocuments;
  size_t& room = large && detail_bytes_left_ == 0 ? reserve_bytes_left_
                                                  : detail_bytes_left_;
  if (result.failed() || room == 0 || !IsWorthItsRoom(result.size(), room)) {
    return absl::OkStatus();
  }
  const MatrixStream* distances =
      matrices.empty() ? nullptr : &matrices.front().stream;
  ASSIGN_OR_RETURN(const Json detail,
                   ClusterDetail(result, info_.options, distances, original,
                                 Limits(room, result.size())));
  const bool fits = detail.text().size() <= room;
  room = fits ? room - detail.text().size() : 0;
  return fits ? WriteData(absl::StrCat("cluster-", number), detail)
              : absl::OkStatus();
}

absl::Status Report::Finish(const StudyResult& study) {
  Json methods = Json::Array();
  for (size_t i = 0; const Method method : info_.options.methods) {
    methods.Push(Json::Object()
                     .Set("name", MethodName(method))
                     .Set("baseline", method.kind->baseline)
                     .Set("byLength", by_length_[i++]));
  }
  Json tables = Json::Object();
  for (const StudyTable& table : StudyTables())
    tables.Set(table.shown.name, DescribeTable(table, study));
  RETURN_IF_ERROR(WriteData(
      "study", Json::Object()
                   .Set("version", Version())
                   .Set("digest", info_.input_digest)
                   .Set("tokenizer", TokenizerName(info_.options.tokenizer))
                   .Set("significance", kSignificanceLevel)
                   .Set("documentCount", info_.document_count)
                   .Set("clusterCount", clusters_)
                   .Set("failed", failed_)
                   .Set("methods", methods)
                   .Set("tables", tables)
                   .Set("columns", ClusterColumns())
                   .Set("clusters", overviews_)));
  return file_.Write(absl::StrCat("<script>\n", kPageScript, "</script>\n"));
}

absl::Status Report::WriteData(absl::string_view id, const Json& data) const {
  return file_.Write(
      absl::StrCat(R"(<script type="application/json" id="data-)", id, R"(">)",
                   data.text(), "</script>\n"));
}

absl::Status WriteClusterReport(const ResultsFile& results, size_t cluster,
                                std::optional<Cluster> texts,
                                const Path& path) {
  ASSIGN_OR_RETURN(const ClusterResult result,
                   results.ReadAnalysedCluster(cluster));
  StudyInfo info = results.info();
  info.document_count = result.documents.size();
  StudySummary summary(info.options.methods);
  summary.Add(result);
  StudyResult whole = summary.Summarize();
  whole.groups.clear();
  std::erase_if(whole.comparisons,
                [](const auto& row) { return !row.group.empty(); });
  std::vector<NamedMatrix> matrices;
  if (auto distances = results.StreamMatrix(cluster, kFullTextMatrix);
      distances.ok()) {
    matrices.push_back({kFullTextMatrix, *std::move(distances)});
  } else if (!absl::IsNotFound(distances.status())) {
    return distances.status();
  }
  absl::flat_hash_map<absl::string_view, absl::string_view> text_of;
  if (texts) {
    RETURN_IF_ERROR(CheckTexts(result, *texts, results));
    for (const Document& document : texts->documents)
      text_of[document.metadata.id] = document.text;
  }
  const OriginalFn fields = results.Originals(cluster, result);
  const OriginalFn original = [&](const DocumentResult& document) {
    absl::StatusOr<Original> given = fields(document);
    if (given.ok() && texts) given->text = std::string(text_of[document.id]);
    return given;
  };
  return PublishFile(path, [&](const Path& partial) {
    ASSIGN_OR_RETURN(Report report,
                     Report::Create(partial, info, Report::Scope::kFull));
    RETURN_IF_ERROR(report.Add(result, matrices, original));
    return report.Finish(whole);
  });
}

}  // namespace docdyn
