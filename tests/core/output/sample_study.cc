#include "tests/core/output/sample_study.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/time.h"
#include "core/base/status_macros.h"
#include "core/output/cluster_keys.h"
#include "core/output/results_writer.h"
#include "core/output/tsv.h"

namespace docdyn {
namespace {

void AddSampleDocument(uint32_t index, ClusterResult& result) {
  const absl::Time time =
      absl::FromUnixSeconds(1019088000) + absl::Hours(24) * index;
  DocumentResult& document = result.documents.emplace_back();
  document.input_index = index;
  document.id = absl::StrCat("d", index);
  document.words = 100 + index;
  document.position = index + 1;
  document.date_contradicted = index == 3;
  document.fragment = index == 2;
  document.perplexity = index == 0 ? kUndefined : 1.5 * index;
  result.sentences.push_back({index, 2, "Second."});
  result.sentences.push_back({index, 1, "First."});
  if (index % 3 == 2) {
    result.estimates.push_back({index, Timestamp{time + absl::Seconds(0.25)},
                                Timestamp{time - absl::Hours(24)},
                                Timestamp{time + absl::Hours(24)}});
  } else {
    document.time = {time, Precision::kDay};
  }
  if (index == 1) document.source = "wire";
  if (index > 0) {
    document.parent = index - 1;
    document.parent_distance = 3;
  }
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

std::string Exactly(const Value& value) {
  if (const auto* number = std::get_if<double>(&value))
    return absl::StrFormat("%a", *number);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  std::string cell;
  AppendTsvRow({value}, cell);
  return cell;
}

}  // namespace

StudyInfo SampleInfo(size_t clusters) {
  return {
      .options = {.methods = *ParseMethods({"tree", "tree-summ2", "length"}),
                  .tokenizer = Tokenizer::kWhitespace,
                  .normalize = true,
                  .fit = {.power = 1.5, .seed = ~uint64_t{0}, .effort = 3}},
      .input_digest = "0123456789abcdef",
      .cluster_count = clusters,
      .document_count = 4 * clusters,
      .extra_fields = {"desk", "time"}};
}

ClusterResult SampleResult(const std::string& name, size_t documents) {
  ClusterResult result{.name = name,
                       .key = ClusterKeys().Next(name),
                       .group = "train",
                       .root = 0,
                       .methods = SampleInfo().options.methods,
                       .notes = {{"One."}, {"Two."}}};
  for (size_t i = 0; i < documents; ++i) AddSampleDocument(i, result);
  for (uint32_t method = 0; method < result.methods.size(); ++method) {
    const bool summaries = result.methods[method].sentences > 0;
    result.evaluations.push_back({method, 2, summaries ? kUndefined : 1,
                                  summaries ? kUndefined : 0.5, 3, 1, 1.0 / 6,
                                  summaries ? 0.25 : 1});
    for (uint32_t i = 0; i < documents; ++i)
      result.ranks.push_back({method, i, 0.1 * i, i + 1});
    if (!result.methods[method].kind->fits_tree) continue;
    result.trees.push_back({method, 0.5, kUndefined, 2});
    const Tree tree = ChainTree(documents);
    for (size_t node = 0; node < tree.parent.size(); ++node) {
      result.nodes.push_back(
          {method, tree.parent[node], tree.length[node], tree.document[node]});
    }
  }
  return result;
}

ClusterResult FailedResult(const std::string& name) {
  ClusterResult result =
      ClusterResult::Failed(name, absl::InvalidArgumentError("two roots"));
  result.key = ClusterKeys().Next(name);
  return result;
}

Original SampleOriginal(const DocumentResult& document,
                        const std::string& prefix) {
  Original original = {absl::StrCat(prefix, "v", document.position - 1)};
  for (uint32_t i = 1; i < document.words; ++i)
    absl::StrAppend(&*original.text, " w", i);
  if (document.position == 2)
    original.extra = {{"desk", "world"}, {"time", "late"}};
  return original;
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
  ASSIGN_OR_RETURN(const auto writer,
                   MakeResultsWriter(path, SampleInfo(results.size())));
  for (const ClusterResult& result : results) {
    const DistanceMatrix matrix = SampleMatrix(result.size());
    RETURN_IF_ERROR(writer->Add(result,
                                {{"distances", MatrixStream::Of(matrix)}},
                                [](const DocumentResult& document) {
                                  return SampleOriginal(document);
                                }));
  }
  return writer->Finish({});
}

std::string Describe(const ClusterResult& result) {
  std::string text = absl::StrJoin(result.Ids(), "|");
  for (const ClusterTable& table : ClusterTables()) {
    for (size_t row = 0; row < table.size(result); ++row) {
      absl::StrAppend(&text, "\n", table.stored.name);
      for (const Value& value : table.stored.Row(result, row))
        absl::StrAppend(&text, "|", Exactly(value));
    }
  }
  return text;
}

std::vector<std::string> ReadTable(const Path& path) {
  return absl::StrSplit(
      absl::StrReplaceAll(ReadFile(path).value_or("unreadable"), {{"\t", "|"}}),
      '\n', absl::SkipEmpty());
}

}  // namespace docdyn
