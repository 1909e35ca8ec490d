// Runs a study in this process, and answers the API's calls for its results.

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <utility>

#include "client/local_study.h"
#include "client/python/native/calls.h"
#include "core/base/resources.h"
#include "core/base/status_macros.h"
#include "engine/messages.h"
#include "rpc/result_calls.h"

namespace docdyn::python {
namespace {

template <typename Message>
Message Parsed(const std::string& serialized) {
  Message message;
  if (!message.ParseFromString(serialized)) {
    throw py::value_error("not a " + message.GetTypeName());
  }
  return message;
}

// The documents wait here until the run has stored them.
class LocalStudy {
 public:
  explicit LocalStudy(const std::string& options)
      : options_(ValueOrRaise(FromProto(Parsed<v1::Options>(options)))) {}

  void Add(const std::string& serialized) {
    auto message = Parsed<v1::Document>(serialized);
    RaiseIfError(Normalize(message, documents_.size()));
    std::string name = message.cluster();
    DocumentMessages one;
    one.Add(std::move(message));
    Cluster cluster = ValueOrRaise(FromProto(std::move(name), std::move(one)));
    documents_.push_back(std::move(cluster.documents.front()));
  }

  py::bytes Run(const std::string& scratch, const std::string& results,
                std::optional<int> threads, std::optional<uint64_t> memory,
                const py::function& show) {
    const Study study = {
        .documents = [this](DocumentFn consume) { return Drain(consume); },
        .options = options_};
    BackgroundWork work(show);
    const LocalOptions local = {
        .threads = ThreadsOrDefault(threads),
        .memory_bytes = memory.value_or(UsableMemory(ProcessLimits())),
        .scratch = scratch,
        .results = results,
        .stop = work.stop()};
    absl::StatusOr<v1::Job> job;
    work.Run(/*threads=*/1, [&] {
      job = RunLocally(study, local, [&](const v1::Progress& progress) {
        work.Report(progress.stage(), progress.fraction());
      });
    });
    return ValueOrRaise(std::move(job)).SerializeAsString();
  }

 private:
  absl::Status Drain(DocumentFn consume) {
    for (; !documents_.empty(); documents_.pop_front()) {
      RETURN_IF_ERROR(consume(std::move(documents_.front())));
    }
    return absl::OkStatus();
  }

  AnalysisOptions options_;
  std::deque<Document> documents_;
};

// An exception from `consume` passes through the reader, and so ends it.
template <typename Request>
void Answer(const std::string& folder, const std::string& serialized,
            const py::function& consume) {
  const auto request = Parsed<Request>(serialized);
  absl::Status status;
  {
    const py::gil_scoped_release unlocked;
    status = ReadResults(folder, request, [&](const auto& response) {
      const std::string bytes = response.SerializeAsString();
      const py::gil_scoped_acquire locked;
      consume(py::bytes(bytes));
      return absl::OkStatus();
    });
  }
  RaiseIfError(status);
}

}  // namespace

void AddStudyCalls(py::module_& module) {
  py::class_<LocalStudy>(module, "Study")
      .def(py::init<const std::string&>())
      .def("add", &LocalStudy::Add)
      .def("run", &LocalStudy::Run);
  // Named as in JobService.
  module.def("ReadDocuments", Answer<v1::ReadDocumentsRequest>);
  module.def("ReadFiles", Answer<v1::ReadFilesRequest>);
  module.def("ReadMatrix", Answer<v1::ReadMatrixRequest>);
  module.def("ReadTable", Answer<v1::ReadTableRequest>);
  module.def("ReadTree", Answer<v1::ReadTreeRequest>);
}

}  // namespace docdyn::python
