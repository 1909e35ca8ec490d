#include "core/report/report.h"

#include <fcntl.h>

#include <algorithm>
#include <cstddef>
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

// A study's page is the sum of these three, and the small rest.
constexpr size_t kOverviewBytes = 7'000'000;
constexpr size_t kDetailBytes = 9'000'000;
// For large clusters that come after that is spent.
constexpr size_t kReserveBytes = 3'000'000;
constexpr size_t kMostShownGroups = 50;

constexpr DetailLimits kFullLimits = {.documents = kUnlimited,
                                      .heat_map_documents = 1000,
                                      .text_bytes = kUnlimited};

DetailLimits StudyLimits(size_t clusters) {
  // Texts share most of the room, but each cluster gets enough for a story.
  const size_t share = kDetailBytes * 2 / 3 / std::max<size_t>(clusters, 1);
  return {.documents = 400,
          .heat_map_documents = 400,
          .text_bytes = std::max<size_t>(share, 400'000)};
}

Json DescribeEstimate(const Estimate& estimate) {
  return Json::Array(estimate.value, estimate.low, estimate.high);
}

// By how much `method` beats each baseline.
Json DescribeGains(const GroupSummary& group, Method method) {
  Json gains = Json::Object();
  for (const MethodComparison& pair : group.comparisons) {
    const auto& [value, low, high] = pair.mean_difference;
    if (pair.first == method && pair.second.kind->baseline) {
      gains.Set(MethodName(pair.second), DescribeEstimate({value, low, high}));
    } else if (pair.second == method && pair.first.kind->baseline) {
      gains.Set(MethodName(pair.first),
                DescribeEstimate({-value, -high, -low}));
    }
  }
  return gains;
}

Json DescribeGroup(const GroupSummary& group) {
  Json methods = Json::Array();
  for (const MethodSummary& row : group.methods) {
    methods.Push(Json::Object()
                     .Set("clusters", row.without_root.clusters)
                     .Set("median", DescribeEstimate(row.without_root.median))
                     .Set("significant", row.without_root.significant)
                     .Set("medianWithRoot", row.with_root.median.value)
                     .Set("gains", DescribeGains(group, row.method)));
  }
  return Json::Object()
      .Set("name", Shortened(group.group, kLongestShownField))
      .Set("methods", methods);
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

      limits_(scope == Scope::kFull ? kFullLimits
                                    : StudyLimits(info_.cluster_count)),
      detail_bytes_left_(scope == Scope::kFull ? kUnlimited : kDetailBytes),
      reserve_bytes_left_(kReserveBytes),
      by_length_(info_.options.methods.size()) {}

absl::Status Report::Add(const ClusterResult& result,
                         absl::Span<const NamedMatrix> matrices,
                         const OriginalFn& original) {
  const size_t number = clusters_++;
  if (result.failed()) ++failed_;
  for (const Evaluation& ranking : result.evaluations) {
    if (ReflectsLength(result, ranking)) ++by_length_[ranking.method];
  }
  if (overviews_.text().size() > kOverviewBytes) return absl::OkStatus();
  overviews_.Push(ClusterOverview(result, info_.options));

  const bool large = result.documents.size() > limits_.documents;
  size_t& room = large && detail_bytes_left_ == 0 ? reserve_bytes_left_
                                                  : detail_bytes_left_;
  if (result.failed() || room == 0) return absl::OkStatus();
  const MatrixStream* distances =
      matrices.empty() ? nullptr : &matrices.front().stream;
  ASSIGN_OR_RETURN(
      const Json detail,
      ClusterDetail(result, info_.options, distances, original, limits_));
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
  Json summaries = Json::Array();
  const std::vector<GroupSummary> groups = study.ByGroup();
  for (const GroupSummary& group :
       absl::MakeSpan(groups).subspan(0, 1 + kMostShownGroups)) {
    summaries.Push(DescribeGroup(group));
  }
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
                   .Set("groups", summaries)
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
