#include "tests/core/output/sample_study.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "core/base/status_macros.h"
#include "core/output/cluster_keys.h"
#include "core/output/results_writer.h"

namespace docdyn {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

DocumentResult SampleDocument(uint32_t index) {
  const absl::Time time =
      absl::FromUnixSeconds(1019088000) + absl::Hours(24) * index;
  DocumentResult document{
      .metadata = {.id = absl::StrCat("d", index)},
      .words = 100 + index,
      .placement = {.position = index + 1, .date_contradicted = index == 3},
      .fragment = index == 2,
      .perplexity = index == 0 ? kUndefined : 1.5 * index,
      .summary = {{2, "Second."}, {1, "First."}}};
  if (index % 3 == 2) {
    document.placement.estimate = {time + absl::Seconds(0.25),
                                   time - absl::Hours(24),
                                   time + absl::Hours(24)};
  } else {
    document.metadata.time = {time, Precision::kDay};
  }
  if (index == 1) {
    document.metadata.source = "wire";
    document.metadata.extra = {{"desk", "world"}, {"time", "late"}};
  }
  if (index > 0) document.parent = {index - 1, 3};
  return document;
}

Tree ChainTree(size_t documents) {
  Tree tree;
  int32_t spine = tree.Add(Tree::kNone, 0);
  for (size_t i = 0; i < documents; ++i) {
    const bool last = i > 0 && i + 1 == documents;
    if (i > 0 && !last) spine = tree.Add(spine, 3);
    tree.Add(spine, last ? 3 : 0, i);
  }
  return tree;
}

std::string Exactly(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E15S", time, absl::UTCTimeZone());
}

std::string DescribeDocument(const DocumentResult& document) {
  const Metadata& metadata = document.metadata;
  std::string text = absl::StrFormat(
      "[%s|%s|%s] %d %d %d %d %a", metadata.id, metadata.source,
      absl::StrJoin(metadata.extra, ",", absl::PairFormatter("=")),
      document.words, document.placement.position,
      document.placement.date_contradicted, document.fragment,
      document.perplexity);
  if (const auto& time = metadata.time) {
    absl::StrAppend(&text, " at ", Exactly(time->start), " ",
                    static_cast<int>(time->precision), " ", time->utc_offset);
  }
  if (const auto& estimate = document.placement.estimate) {
    absl::StrAppend(&text, " about ", Exactly(estimate->time),
                    Exactly(estimate->earliest), Exactly(estimate->latest));
  }
  if (const auto& parent = document.parent) {
    absl::StrAppend(&text, " from ", parent->index, " ", parent->distance);
  }
  for (const SummarySentence& sentence : document.summary) {
    absl::StrAppend(&text, " ", sentence.number, ":", sentence.text);
  }
  return text;
}

std::string DescribeCorrelation(const Correlation& correlation) {
  return absl::StrFormat("%d %a %a", correlation.count, correlation.tau,
                         correlation.p);
}

std::string Exactly(const std::vector<double>& numbers) {
  return absl::StrJoin(numbers, " ", [](std::string* text, double number) {
    absl::StrAppendFormat(text, "%a", number);
  });
}

}  // namespace

StudyInfo SampleInfo(size_t clusters) {
  return {.options = {.methods = {{Method::Kind::kTree},
                                  {Method::Kind::kTree, 2},
                                  {Method::Kind::kLength}},
                      .tokenizer = Tokenizer::kWhitespace,
                      .normalize = true,
                      .fit = {.power = 1.5, .seed = ~uint64_t{0}, .effort = 3}},
          .input_digest = "0123456789abcdef",
          .cluster_count = clusters,
          .document_count = 4 * clusters,
          .extra_fields = {"desk", "time"}};
}

ClusterResult SampleResult(const std::string& name, size_t documents) {
  ClusterResult result{
      .name = name, .group = "train", .notes = {"One.", "Two."}, .root = 0};
  for (size_t i = 0; i < documents; ++i) {
    result.documents.push_back(SampleDocument(i));
  }
  for (const Method method : SampleInfo().options.methods) {
    Ranking ranking{.method = method,
                    .without_root = {2, kUndefined, kUndefined},
                    .with_root = {3, 1, 1.0 / 6},
                    .length_tau = method.sentences > 0 ? 0.25 : 1};
    if (method.sentences == 0) ranking.without_root = {2, 1, 0.5};
    for (size_t i = 0; i < documents; ++i) {
      ranking.scores.push_back(0.1 * i);
      ranking.ranks.push_back(i + 1);
    }
    result.rankings.push_back(std::move(ranking));
    if (method.kind == Method::Kind::kTree) {
      result.trees.push_back(
          {method, {ChainTree(documents), {0.5, kUndefined, 2}}});
    }
  }
  return result;
}

ClusterResult FailedResult(const std::string& name) {
  return {.name = name, .status = absl::InvalidArgumentError("two roots")};
}

DistanceMatrix SampleMatrix(size_t size, uint32_t step) {
  DistanceMatrix matrix(size, size, DistanceMatrix::NeedsWide(size * step));
  matrix.Visit([&](auto& table) {
    for (size_t i = 0; i < size; ++i) {
      auto* const row = table.Row(i);
      for (size_t j = 0; j < size; ++j) row[j] = (i > j ? i - j : j - i) * step;
    }
  });
  return matrix;
}

MatrixStream InBands(const DistanceMatrix& matrix, size_t rows) {
  const size_t size = matrix.rows();
  return {size, matrix.wide(), [=, &matrix](MatrixStream::BandFn consume) {
            for (size_t first = 0; first < size; first += rows) {
              DistanceMatrix band(std::min(rows, size - first), size,
                                  matrix.wide());
              std::memcpy(band.mutable_bytes().data(),
                          &matrix.bytes()[matrix.bytes().size() / size * first],
                          band.bytes().size());
              RETURN_IF_ERROR(consume(first, band));
            }
            return absl::OkStatus();
          }};
}

absl::Status WriteSampleFile(const Path& path,
                             const std::vector<ClusterResult>& results) {
  ASSIGN_OR_RETURN(ResultsWriter writer,
                   ResultsWriter::Create(path, SampleInfo(results.size())));
  ClusterKeys keys;
  for (const ClusterResult& result : results) {
    const DistanceMatrix matrix = SampleMatrix(result.documents.size());
    RETURN_IF_ERROR(writer.Add(result, keys.Next(result.name),
                               {{"distances", MatrixStream::Of(matrix)}}));
  }
  return writer.Finish();
}

std::string Describe(const ClusterResult& result) {
  std::vector<std::string> lines = {
      result.name, result.group, result.status.ToString(),
      absl::StrJoin(result.notes, "|"),
      result.root ? absl::StrCat(*result.root) : "no root"};
  for (const DocumentResult& document : result.documents) {
    lines.push_back(DescribeDocument(document));
  }
  for (const Ranking& ranking : result.rankings) {
    lines.push_back(absl::StrFormat(
        "%s: %s / %s / %s / %s / %a", MethodName(ranking.method),
        Exactly(ranking.scores), absl::StrJoin(ranking.ranks, " "),
        DescribeCorrelation(ranking.without_root),
        DescribeCorrelation(ranking.with_root), ranking.length_tau));
  }
  for (const auto& [method, fit] : result.trees) {
    lines.push_back(absl::StrFormat(
        "%s: %s / %s / %s / %a %a %a", MethodName(method),
        absl::StrJoin(fit.tree.parent, " "), Exactly(fit.tree.length),
        absl::StrJoin(fit.tree.document, " "), fit.quality.sum_of_squares,
        fit.quality.average_percent_standard_deviation,
        fit.quality.percent_deviation));
  }
  return absl::StrJoin(lines, "\n");
}

std::vector<std::string> ReadTable(const Path& path) {
  return absl::StrSplit(
      absl::StrReplaceAll(ReadFile(path).value_or("unreadable"), {{"\t", "|"}}),
      '\n', absl::SkipEmpty());
}

}  // namespace docdyn
