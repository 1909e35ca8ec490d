#include "core/output/results_writer.h"

#include <fcntl.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/base/version.h"
#include "core/output/bulk_writer.h"
#include "core/output/hdf5.h"
#include "core/output/hdf5_sink.h"
#include "core/output/hdf5_table.h"
#include "core/output/results_layout.h"

namespace docdyn {
namespace {

using hdf5::Source;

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
      .fit_effort = options.fit.effort,
      .trace = options.trace,
      .granularity = options.find_clusters ? options.granularity : 0,
      .support = options.support};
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

class ResultsWriter : public ResultSink {
 public:
  ResultsWriter(File file, bool has_fields)
      : sink_(std::move(file)), has_fields_(has_fields) {}

  // Runs a step of HDF5's. The disk's error comes first, as the cause of any
  // other.
  absl::Status Guard(absl::FunctionRef<absl::Status()> step) const {
    hdf5::Prepare();
    const absl::Status status = step();
    return sink_.status().ok() ? status : sink_.status();
  }

  absl::Status Start(const StudyInfo& info) {
    ASSIGN_OR_RETURN(file_, sink_.CreateFile());
    RETURN_IF_ERROR(WriteHeader(file_, info));
    RETURN_IF_ERROR(hdf5::CreateGroup(file_, layout::kTables).status());
    RETURN_IF_ERROR(hdf5::CreateGroup(file_, layout::kOffsets).status());
    ASSIGN_OR_RETURN(clusters_, hdf5::CreateGroup(file_, layout::kClusters));
    for (const ClusterTable& table : ClusterTables()) {
      tables_.emplace_back(file_, table.stored.name, table.stored.columns);
    }
    tables_.emplace_back(file_, layout::kFieldsTable, layout::FieldColumns());
    return absl::OkStatus();
  }

  absl::Status Add(const ClusterResult& result,
                   absl::Span<const NamedMatrix> matrices,
                   const OriginalFn& original) override {
    if (std::exchange(last_name_, result.name) >= result.name) {
      return absl::InvalidArgumentError(
          absl::StrCat("cluster ", Quoted(result.name), " is out of order"));
    }
    return Guard([&] {
      if (!result.failed()) RETURN_IF_ERROR(AddGroup(result, matrices));
      for (Hdf5TableWriter& table : tables_) table.BeginCluster();
      for (auto writer = tables_.begin();
           const ClusterTable& table : ClusterTables()) {
        for (size_t row = 0; row < table.size(result); ++row) {
          RETURN_IF_ERROR(writer->Add(table.stored.Row(result, row)));
          RETURN_IF_ERROR(sink_.status());
        }
        ++writer;
      }
      return has_fields_ ? AddFields(result, original) : absl::OkStatus();
    });
  }

  absl::Status Finish(const StudyResult& study) override {
    return Guard([&] {
      for (const StudyTable& table : StudyTables()) {
        Hdf5TableWriter& writer =
            tables_.emplace_back(file_, table.stored.name, table.shown.columns);
        RETURN_IF_ERROR(ShowRows(
            table, study, std::bind_front(&Hdf5TableWriter::Add, &writer)));
      }
      for (Hdf5TableWriter& table : tables_) RETURN_IF_ERROR(table.Finish());
      RETURN_IF_ERROR(hdf5::Check(H5Fflush(file_, H5F_SCOPE_LOCAL)));
      tables_.clear();
      clusters_ = {};
      file_ = {};
      return absl::OkStatus();
    });
  }

 private:
  absl::Status AddFields(const ClusterResult& result,
                         const OriginalFn& original) {
    for (const DocumentResult& document : result.documents) {
      ASSIGN_OR_RETURN(const Original given, original(document));
      for (const auto& [name, value] : given.extra) {
        RETURN_IF_ERROR(tables_.back().Add(
            {int64_t{result.IndexOf(document)}, name, value}));
      }
      RETURN_IF_ERROR(sink_.status());
    }
    return absl::OkStatus();
  }

  absl::Status AddGroup(const ClusterResult& result,
                        absl::Span<const NamedMatrix> matrices) {
    ASSIGN_OR_RETURN(const hdf5::Handle group,
                     hdf5::CreateGroup(clusters_, result.key));
    RETURN_IF_ERROR(hdf5::WriteAttribute(group, layout::kNameAttribute,
                                         Source::Of(&result.name)));
    const std::vector<std::string> ids = result.Ids();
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
  const bool has_fields_;
  std::optional<std::string> last_name_;
  hdf5::Handle file_;
  hdf5::Handle clusters_;
  std::vector<Hdf5TableWriter> tables_;  // ClusterTables(), then the fields.
};

}  // namespace

absl::StatusOr<std::unique_ptr<ResultSink>> MakeResultsWriter(
    const Path& path, const StudyInfo& info) {
  ASSIGN_OR_RETURN(File file, File::Open(path, O_RDWR | O_CREAT | O_TRUNC));
  auto writer = std::make_unique<ResultsWriter>(std::move(file),
                                                !info.extra_fields.empty());
  RETURN_IF_ERROR(writer->Guard([&] { return writer->Start(info); }));
  return writer;
}

}  // namespace docdyn
