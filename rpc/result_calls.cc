#include "rpc/result_calls.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/analysis/analyze.h"
#include "core/base/status_macros.h"
#include "core/output/results_file.h"
#include "core/tree/newick.h"
#include "rpc/paging.h"
#include "rpc/result_views.h"

namespace docdyn {
namespace {

// A node takes up to 16 bytes, and a document makes two.
constexpr size_t kNodesPerMessage = 50'000;

absl::string_view OrDefault(absl::string_view given,
                            absl::string_view otherwise) {
  return given.empty() ? otherwise : given;
}

absl::Status SendDocuments(const ClusterResult& result,
                           const OriginalFn& original,
                           Sink<v1::ReadDocumentsResponse> send) {
  for (auto document = result.documents.begin();
       document != result.documents.end();) {
    v1::ReadDocumentsResponse response;
    response.set_cluster(result.name);
    for (size_t bytes = 0;
         bytes < kResponseBytes && document != result.documents.end();
         ++document) {
      ASSIGN_OR_RETURN(const Original given, original(*document));
      *response.add_documents() = DocumentMessage(result, *document, given);
      bytes += response.documents().rbegin()->ByteSizeLong();
    }
    RETURN_IF_ERROR(send(response));
  }
  return absl::OkStatus();
}

absl::Status SendArrays(const Tree& tree, const v1::Tree& header,
                        Sink<v1::Tree> send) {
  for (size_t node = 0; node < tree.parent.size(); node += kNodesPerMessage) {
    const auto copy = [node](const auto& from, auto* to) {
      const auto part = absl::MakeSpan(from).subspan(node, kNodesPerMessage);
      to->Add(part.begin(), part.end());
    };
    v1::Tree message = header;
    copy(tree.parent, message.mutable_parents());
    copy(tree.length, message.mutable_lengths());
    copy(tree.document, message.mutable_documents());
    if (!tree.support.empty()) copy(tree.support, message.mutable_supports());
    RETURN_IF_ERROR(send(message));
  }
  return absl::OkStatus();
}

absl::Status SendNewick(const std::string& text, v1::Tree message,
                        Sink<v1::Tree> send) {
  for (size_t start = 0; start < text.size(); start += kResponseBytes) {
    message.set_newick(text.substr(start, kResponseBytes));
    RETURN_IF_ERROR(send(message));
  }
  return absl::OkStatus();
}

v1::MatrixSlice MatrixMessage(const DistanceMatrix& rows, size_t first_row) {
  v1::MatrixSlice message;
  message.set_first_row(first_row);
  message.set_column_count(rows.columns());
  message.set_entry_bytes(rows.wide() ? sizeof(uint32_t) : sizeof(uint16_t));
  message.set_entries(rows.bytes().data(), rows.bytes().size());
  return message;
}

}  // namespace

absl::Status ForEachCluster(
    const ResultsFile& file, const std::string& name,
    absl::FunctionRef<absl::Status(size_t, const ClusterResult&)> visit) {
  size_t next = 0;
  size_t end = file.info().cluster_count;
  if (!name.empty()) {
    ASSIGN_OR_RETURN(next, file.FindCluster(name));
    end = next + 1;
  }
  while (next < end) {
    ASSIGN_OR_RETURN(const auto results, file.ReadClusters(next, end - next));
    for (const ClusterResult& result : results)
      RETURN_IF_ERROR(visit(next++, result));
  }
  return absl::OkStatus();
}

absl::Status ReadResults(const Path& folder,
                         const v1::ListClustersRequest& request,
                         Sink<v1::ListClustersResponse> send) {
  ASSIGN_OR_RETURN(const int page_size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const auto file,
                   ResultsFile::Open(folder / kResultsFileName));
  const size_t count = file.info().cluster_count;
  size_t next = 0;
  if (!absl::SimpleAtoi(OrDefault(request.page_token(), "0"), &next) ||
      next >= count) {
    return BadPageToken();
  }
  v1::ListClustersResponse response;
  const size_t end = std::min(count, next + page_size);
  for (size_t bytes = 0; next < end && bytes < kResponseBytes;) {
    ASSIGN_OR_RETURN(const auto results, file.ReadClusters(next, end - next));
    for (size_t i = 0; i < results.size() && bytes < kResponseBytes;
         ++i, ++next) {
      *response.add_clusters() = ClusterMessage(results[i]);
      bytes += response.clusters().rbegin()->ByteSizeLong();
    }
  }
  if (next < count) response.set_next_page_token(absl::StrCat(next));
  return send(response);
}

absl::Status ReadResults(const Path& folder,
                         const v1::ReadDocumentsRequest& request,
                         Sink<v1::ReadDocumentsResponse> send) {
  ASSIGN_OR_RETURN(const auto file,
                   ResultsFile::Open(folder / kResultsFileName));
  return ForEachCluster(
      file, request.cluster(), [&](size_t index, const ClusterResult& result) {
        return SendDocuments(result, file.Originals(index, result), send);
      });
}

absl::Status ReadResults(const Path& folder, const v1::ReadTreeRequest& request,
                         Sink<v1::Tree> send) {
  ASSIGN_OR_RETURN(const auto file,
                   ResultsFile::Open(folder / kResultsFileName));
  ASSIGN_OR_RETURN(
      const size_t cluster,
      file.FindCluster(OrDefault(request.cluster(), kDefaultCluster)));
  ASSIGN_OR_RETURN(const ClusterResult result, file.ReadCluster(cluster));
  ASSIGN_OR_RETURN(const TreeFit fit,
                   result.FindTree(OrDefault(request.method(), "tree")));
  const Tree tree = result.TreeOf(fit.method);
  const v1::Tree header = TreeMessage(result, fit);
  return request.newick()
             ? SendNewick(FormatNewick(tree, result.Ids()), header, send)
             : SendArrays(tree, header, send);
}

absl::Status ReadResults(const Path& folder,
                         const v1::ReadMatrixRequest& request,
                         Sink<v1::MatrixSlice> send) {
  ASSIGN_OR_RETURN(const auto file,
                   ResultsFile::Open(folder / kResultsFileName));
  ASSIGN_OR_RETURN(
      const size_t cluster,
      file.FindCluster(OrDefault(request.cluster(), kDefaultCluster)));
  const absl::string_view name = OrDefault(request.matrix(), kFullTextMatrix);
  size_t row = request.first_row();
  const size_t end =
      request.row_count() == 0 ? SIZE_MAX : row + request.row_count();
  // The first row shows how many fit in a message.
  for (size_t step = 1; row < end;) {
    ASSIGN_OR_RETURN(
        const DistanceMatrix rows,
        file.ReadRows(cluster, name, row, std::min(step, end - row)));
    if (rows.rows() == 0) break;
    RETURN_IF_ERROR(send(MatrixMessage(rows, row)));
    row += rows.rows();
    step = std::max<size_t>(
        1, kResponseBytes / (rows.bytes().size() / rows.rows()));
  }
  return absl::OkStatus();
}

}  // namespace docdyn
