#include "core/output/results_writer.h"

#include <fcntl.h>

#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/base/version.h"
#include "core/output/bulk_writer.h"
#include "core/output/hdf5.h"
#include "core/output/hdf5_sink.h"
#include "core/output/results_layout.h"

namespace docdyn {
namespace {

using hdf5::Source;

// Collects the rows of one table and writes them a chunk at a time. A table
// that never fills a chunk is stored at its exact size, and an empty one not at
// all.
template <typename Row>
class TableWriter {
 public:
  absl::Status Add(hid_t file, layout::ClusterRows& cluster_rows) {
    auto& rows = std::get<layout::Rows<Row>>(cluster_rows);
    const uint32_t cluster = offsets_.size() - 1;
    offsets_.push_back(offsets_.back() + rows.size());
    for (Row& row : rows) {
      pending_.push_back(std::move(row));
      clusters_.push_back(cluster);
      if (pending_.size() == kChunkRows) RETURN_IF_ERROR(Flush(file));
    }
    return absl::OkStatus();
  }

  absl::Status Finish(hid_t file) {
    if (offsets_.back() == 0) return absl::OkStatus();
    if (!pending_.empty()) RETURN_IF_ERROR(Flush(file));
    return hdf5::WriteList(
        file, absl::StrCat(layout::kOffsets, "/", Row::kTable).c_str(),
        Source::In(offsets_));
  }

 private:
  static constexpr size_t kChunkRows = 4096;

  absl::Status Flush(hid_t file) {
    auto* write = hdf5::AppendToList;
    if (!group_.is_open()) {
      write = pending_.size() < kChunkRows ? hdf5::WriteList
                                           : hdf5::WriteGrowingList;
      ASSIGN_OR_RETURN(
          group_, hdf5::CreateGroup(
                      file, absl::StrCat(layout::kTables, "/", Row::kTable)));
    }
    absl::Status status =
        write(group_, layout::kClusterColumn, Source::In(clusters_));
    Row::Columns([&]<typename T>(const char* name, T Row::* member) {
      std::vector<T> column;
      column.reserve(pending_.size());
      for (Row& row : pending_) column.push_back(std::move(row.*member));
      status.Update(write(group_, name, Source::In(column)));
    });
    pending_.clear();
    clusters_.clear();
    return status;
  }

  hdf5::Handle group_;
  std::vector<Row> pending_;
  std::vector<uint32_t> clusters_;  // Of each pending row.
  std::vector<uint64_t> offsets_ = {0};
};

absl::Status WriteHeader(hid_t file, const StudyInfo& info) {
  const AnalysisOptions& options = info.options;
  const layout::Header header{
      .docdyn_version = std::string(Version()),
      .input_digest = info.input_digest,
      .document_count = info.document_count,
      .tokenizer = std::string(TokenizerName(options.tokenizer)),
      .normalize = options.normalize,
      .fit_power = options.fit.power,
      .fit_seed = options.fit.seed,
      .fit_effort = options.fit.effort};
  absl::Status status =
      hdf5::WriteAttribute(file, layout::kFormatVersionAttribute,
                           Source::Of(&layout::kFormatVersion));
  layout::Header::Columns([&](const char* name, auto member) {
    status.Update(
        hdf5::WriteAttribute(file, name, Source::Of(&(header.*member))));
  });
  RETURN_IF_ERROR(status);
  std::vector<std::string> methods;
  methods.reserve(options.methods.size());
  for (const Method method : options.methods) {
    methods.push_back(MethodName(method));
  }
  RETURN_IF_ERROR(hdf5::WriteList(file, layout::kMethods, Source::In(methods)));
  return hdf5::WriteList(file, layout::kExtraFields,
                         Source::In(info.extra_fields));
}

}  // namespace

class ResultsWriter::Impl {
 public:
  Impl(File file, std::vector<Method> methods)
      : sink_(std::move(file)), methods_(std::move(methods)) {}

  // The disk's error comes first, as the cause of any other.
  absl::Status Outcome(const absl::Status& status) const {
    return sink_.status().ok() ? status : sink_.status();
  }

  absl::Status Start(const StudyInfo& info) {
    ASSIGN_OR_RETURN(file_, sink_.CreateFile());
    RETURN_IF_ERROR(WriteHeader(file_, info));
    RETURN_IF_ERROR(hdf5::CreateGroup(file_, layout::kTables).status());
    RETURN_IF_ERROR(hdf5::CreateGroup(file_, layout::kOffsets).status());
    ASSIGN_OR_RETURN(clusters_, hdf5::CreateGroup(file_, layout::kClusters));
    return absl::OkStatus();
  }

  absl::Status Add(const ClusterResult& result, const std::string& key,
                   absl::Span<const NamedMatrix> matrices) {
    if (last_name_ >= result.name) {
      return absl::InvalidArgumentError(
          absl::StrCat("cluster ", Quoted(result.name), " is out of order"));
    }
    last_name_ = result.name;
    if (result.status.ok()) RETURN_IF_ERROR(AddGroup(result, key, matrices));
    layout::ClusterRows rows = layout::ToRows(result, key, methods_);
    return ForEachTable([&](auto& table) { return table.Add(file_, rows); });
  }

  absl::Status Finish() {
    RETURN_IF_ERROR(
        ForEachTable([&](auto& table) { return table.Finish(file_); }));
    RETURN_IF_ERROR(hdf5::Check(H5Fflush(file_, H5F_SCOPE_LOCAL)));
    tables_ = {};
    clusters_ = {};
    file_ = {};
    return absl::OkStatus();
  }

 private:
  absl::Status ForEachTable(auto step) {
    absl::Status status;
    std::apply([&](auto&... table) { (status.Update(step(table)), ...); },
               tables_);
    return status;
  }

  absl::Status AddGroup(const ClusterResult& result, const std::string& key,
                        absl::Span<const NamedMatrix> matrices) {
    ASSIGN_OR_RETURN(const hdf5::Handle group,
                     hdf5::CreateGroup(clusters_, key));
    RETURN_IF_ERROR(hdf5::WriteAttribute(group, layout::kNameAttribute,
                                         Source::Of(&result.name)));
    const std::vector<std::string> ids = DocumentIds(result);
    RETURN_IF_ERROR(hdf5::WriteList(group, layout::kIds, Source::In(ids)));
    for (const NamedMatrix& matrix : matrices) {
      RETURN_IF_ERROR(AddMatrix(group, matrix));
    }
    return absl::OkStatus();
  }

  absl::Status AddMatrix(hid_t group, const NamedMatrix& matrix) {
    const MatrixStream& stream = matrix.stream;
    ASSIGN_OR_RETURN(
        const uint64_t offset,
        hdf5::ReserveMatrix(group, matrix.name, stream.size, stream.wide));
    bulk_.Start(offset,
                stream.size * stream.size *
                    (stream.wide ? sizeof(uint32_t) : sizeof(uint16_t)));
    const auto misshapen = [&] {
      return absl::InternalError(
          absl::StrCat("the bands of ", matrix.name, " do not make it up"));
    };
    size_t next_row = 0;
    RETURN_IF_ERROR(
        stream.read([&](size_t first_row, const DistanceMatrix& band) {
          if (first_row != next_row || band.rows() > stream.size - next_row ||
              band.columns() != stream.size || band.wide() != stream.wide) {
            return misshapen();
          }
          next_row += band.rows();
          return bulk_.Append({band.bytes().data(), band.bytes().size()});
        }));
    return next_row == stream.size ? absl::OkStatus() : misshapen();
  }

  hdf5::Sink sink_;
  BulkWriter bulk_{sink_.file()};
  std::vector<Method> methods_;
  std::optional<std::string> last_name_;
  hdf5::Handle file_;
  hdf5::Handle clusters_;
  layout::PerTable<TableWriter> tables_;
};

absl::StatusOr<ResultsWriter> ResultsWriter::Create(const Path& path,
                                                    const StudyInfo& info) {
  hdf5::Prepare();
  ASSIGN_OR_RETURN(File file, File::Open(path, O_RDWR | O_CREAT | O_TRUNC));
  auto impl = std::make_unique<Impl>(std::move(file), info.options.methods);
  RETURN_IF_ERROR(impl->Outcome(impl->Start(info)));
  return ResultsWriter(std::move(impl));
}

ResultsWriter::ResultsWriter(std::unique_ptr<Impl> impl)
    : impl_(std::move(impl)) {}
ResultsWriter::ResultsWriter(ResultsWriter&&) noexcept = default;
ResultsWriter::~ResultsWriter() = default;

absl::Status ResultsWriter::Add(const ClusterResult& result,
                                const std::string& key,
                                absl::Span<const NamedMatrix> matrices) {
  hdf5::Prepare();
  return impl_->Outcome(impl_->Add(result, key, matrices));
}

absl::Status ResultsWriter::Finish() {
  hdf5::Prepare();
  return impl_->Outcome(impl_->Finish());
}

}  // namespace docdyn
