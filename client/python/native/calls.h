#ifndef DOCDYN_CLIENT_PYTHON_NATIVE_CALLS_H_
#define DOCDYN_CLIENT_PYTHON_NATIVE_CALLS_H_

// What the calls of docdyn._native share. _native.pyi describes each of them.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <optional>
#include <stop_token>
#include <string>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "core/base/progress.h"
#include "core/base/resources.h"

namespace docdyn::python {

namespace py = pybind11;

// Each adds its file's calls to the module.
void AddDocumentCalls(py::module_& module);
void AddMatrixCalls(py::module_& module);
void AddStudyCalls(py::module_& module);

// Text that may quote a file's name, which need not be UTF-8.
py::str Decoded(absl::string_view text);

// These two turn an error into a docdyn.Error. They need the GIL.
void RaiseIfError(const absl::Status& status);

template <typename T>
T ValueOrRaise(absl::StatusOr<T> value) {
  RaiseIfError(value.status());
  return *std::move(value);
}

// Read once, since that takes longer than comparing a few texts.
const CgroupLimits& ProcessLimits();

// The threads that the caller asked for, or else all that the process may use.
int ThreadsOrDefault(std::optional<int> threads);

// Long work, which runs on a thread of its own so that the caller's is free to
// notice Ctrl-C: Python handles signals only there.
class BackgroundWork {
 public:
  explicit BackgroundWork(py::function show) : show_(std::move(show)) {}

  // Runs `work` as WithThreads does, and without the GIL. Meanwhile it calls
  // `show(stage, fraction)` several times a second. If that or a signal's
  // handler raises an exception, it stops the work, waits for it to end, and
  // passes the exception on.
  void Run(int threads, absl::FunctionRef<void()> work);

  // The rest is for the work to call, from any thread.
  std::stop_token stop() const { return stop_.get_token(); }
  void Report(std::string stage, double fraction);
  // Reports progress in this stage, and ends the work if it is to stop.
  ProgressFn Stage(const char* stage);

 private:
  using Progress = std::pair<std::string, double>;

  Progress LastReport();

  py::function show_;
  std::stop_source stop_;
  absl::Mutex mutex_;
  Progress progress_ = {"starting", 0};
};

}  // namespace docdyn::python

#endif  // DOCDYN_CLIENT_PYTHON_NATIVE_CALLS_H_
