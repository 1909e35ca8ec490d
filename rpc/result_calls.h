#ifndef DOCDYN_RPC_RESULT_CALLS_H_
#define DOCDYN_RPC_RESULT_CALLS_H_

// What the calls of JobService that read results promise, from a job's result
// folder.

#include <cstddef>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "core/base/file.h"
#include "core/output/results_file.h"
#include "docdyn/store/v1/store.pb.h"
#include "docdyn/v1/job_service.pb.h"

namespace docdyn {

// Sends one message. An error stops the reading, which returns it.
template <typename Message>
using Sink = absl::FunctionRef<absl::Status(const Message&)>;

// Visits the cluster of this name, or for an empty name each in turn, with its
// number.
absl::Status ForEachCluster(
    const ResultsFile& file, const std::string& name,
    absl::FunctionRef<absl::Status(size_t, const ClusterResult&)> visit);

absl::Status ReadResults(const Path& folder,
                         const v1::ReadTableRequest& request,
                         Sink<v1::TableSlice> send);

// Sends exactly one page.
absl::Status ReadResults(const Path& folder,
                         const v1::ListClustersRequest& request,
                         Sink<v1::ListClustersResponse> send);
absl::Status ReadResults(const Path& folder,
                         const v1::ReadDocumentsRequest& request,
                         Sink<v1::ReadDocumentsResponse> send);
absl::Status ReadResults(const Path& folder, const v1::ReadTreeRequest& request,
                         Sink<v1::Tree> send);
absl::Status ReadResults(const Path& folder,
                         const v1::ReadMatrixRequest& request,
                         Sink<v1::MatrixSlice> send);
absl::Status ReadResults(const Path& folder,
                         const v1::ReadFilesRequest& request,
                         Sink<v1::FileChunk> send);

// The names and sizes of the files, with no checksums.
absl::StatusOr<store::v1::ResultFiles> ListResultFiles(const Path& folder);

// ReadFiles, from a list. A chunk ends where a block of the checksums does. A
// file or block that does not fit the list is DATA_LOSS, and is not sent.
absl::Status SendFiles(const Path& folder, const store::v1::ResultFiles& files,
                       const v1::ReadFilesRequest& request,
                       Sink<v1::FileChunk> send);

}  // namespace docdyn

#endif  // DOCDYN_RPC_RESULT_CALLS_H_
