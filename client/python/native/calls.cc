#include "client/python/native/calls.h"

#include <chrono>
#include <future>

#include "absl/cleanup/cleanup.h"
#include "core/base/parallel.h"
#include "core/base/stop.h"

namespace docdyn::python {

py::str Decoded(absl::string_view text) {
  return py::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

void RaiseIfError(const absl::Status& status) {
  if (status.ok()) return;
  const py::object error =
      py::module_::import("docdyn._error")
          .attr("error_of")(status.raw_code(), Decoded(status.message()));
  py::set_error(py::type::of(error), error);
  throw py::error_already_set();
}

const CgroupLimits& ProcessLimits() {
  static const CgroupLimits kLimits = ReadCgroupLimits();
  return kLimits;
}

int ThreadsOrDefault(std::optional<int> threads) {
  if (!threads) return UsableThreads(ProcessLimits());
  if (*threads < 1) throw py::value_error("threads must be 1 or more");
  return *threads;
}

void BackgroundWork::Run(int threads, absl::FunctionRef<void()> work) {
  constexpr auto kCheckInterval = std::chrono::milliseconds(50);
  const py::gil_scoped_release unlocked;
  // Its destructor waits for the work, which by then has been told to stop.
  std::future<absl::Status> outcome = std::async(std::launch::async, [&] {
    return RunStoppably(stop(), [&] {
      WithThreads(threads, work);
      return absl::OkStatus();
    });
  });
  const absl::Cleanup stop_work = [this] { stop_.request_stop(); };
  while (outcome.wait_for(kCheckInterval) != std::future_status::ready) {
    const auto [stage, fraction] = LastReport();
    const py::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    show_(stage, fraction);
  }
  const py::gil_scoped_acquire locked;
  RaiseIfError(outcome.get());
}

void BackgroundWork::Report(std::string stage, double fraction) {
  const absl::MutexLock lock(&mutex_);
  progress_ = {std::move(stage), fraction};
}

ProgressFn BackgroundWork::Stage(const char* stage) {
  return [this, stage](double fraction) {
    Report(stage, fraction);
    return ProgressOrStop(fraction);
  };
}

BackgroundWork::Progress BackgroundWork::LastReport() {
  const absl::MutexLock lock(&mutex_);
  return progress_;
}

}  // namespace docdyn::python

PYBIND11_MODULE(_native, module) {
  docdyn::python::AddDocumentCalls(module);
  docdyn::python::AddMatrixCalls(module);
  docdyn::python::AddStudyCalls(module);
}
