// Distances and trees, in memory and with no study around them.

#include <pybind11/numpy.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "client/python/native/calls.h"
#include "core/base/message.h"
#include "core/base/parallel.h"
#include "core/base/resources.h"
#include "core/base/status_macros.h"
#include "core/distance/all_pairs.h"
#include "core/document/document.h"
#include "core/text/tokenizer.h"
#include "core/tree/fit.h"
#include "core/tree/newick.h"

namespace docdyn::python {
namespace {

// The kernel would otherwise kill the user's whole session.
absl::Status CheckMemory(size_t rows, uint64_t needed) {
  const uint64_t usable = UsableMemory(ProcessLimits());
  if (needed <= usable) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat(rows, " texts need ", FormatBytes(needed),
                   " of memory, and there is ", FormatBytes(usable)));
}

// The UTF-8 of each string, which lasts as long as the tuple.
std::vector<absl::string_view> ViewTexts(const py::tuple& texts) {
  std::vector<absl::string_view> views;
  views.reserve(texts.size());
  for (const py::handle text : texts) {
    if (!py::isinstance<py::str>(text)) {
      throw py::type_error(absl::StrCat("texts[", views.size(), "] is a ",
                                        Py_TYPE(text.ptr())->tp_name,
                                        ", not a str"));
    }
    Py_ssize_t size = 0;
    const char* const data = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
    if (data == nullptr) throw py::error_already_set();
    if (std::cmp_greater(size, kMaxTextBytes)) {
      throw py::value_error(absl::StrCat("texts[", views.size(), "] is over ",
                                         FormatBytes(kMaxTextBytes)));
    }
    views.emplace_back(data, size);
  }
  return views;
}

TokenCorpus InGivenOrder(const TokenizedTexts& tokenized) {
  std::vector<size_t> places(tokenized.source_index.size());
  for (size_t place = 0; place < places.size(); ++place) {
    places[tokenized.source_index[place]] = place;
  }
  TokenCorpus corpus;
  for (const size_t place : places) corpus.Add(tokenized.corpus[place]);
  return corpus;
}

absl::StatusOr<DistanceMatrix> CompareTexts(
    absl::Span<const absl::string_view> texts, Tokenizer tokenizer,
    const ProgressFn& progress) {
  const TokenCorpus corpus = InGivenOrder(Tokenize(texts, tokenizer));
  size_t longest = 0;
  for (size_t i = 0; i < corpus.size(); ++i) {
    longest = std::max(longest, corpus[i].size());
  }
  const uint64_t matrix_bytes = texts.size() * texts.size() *
                                (DistanceMatrix::NeedsWide(longest) ? 4 : 2);
  // The tiles hold one triangle besides.
  RETURN_IF_ERROR(CheckMemory(texts.size(), matrix_bytes * 3 / 2));
  return AllPairsDistances(corpus, progress);
}

// An array that takes over the entries, with no copy.
template <typename Entry>
py::array AsArray(Matrix<Entry> matrix) {
  auto owned = std::make_unique<Matrix<Entry>>(std::move(matrix));
  const Matrix<Entry>& view = *owned;
  const py::capsule owner(owned.release(), [](void* held) {
    delete static_cast<Matrix<Entry>*>(held);
  });
  return py::array_t<Entry>({view.rows(), view.columns()}, view.Row(0), owner);
}

// Whether they take so little time that starting threads would show.
bool AreFew(absl::Span<const absl::string_view> texts) {
  constexpr size_t kMostTexts = 100;
  constexpr size_t kMostBytes = 100'000;
  size_t bytes = 0;
  for (const absl::string_view text : texts) bytes += text.size();
  return texts.size() <= kMostTexts && bytes <= kMostBytes;
}

py::array Distances(const py::tuple& strings, const std::string& tokenizer_name,
                    std::optional<int> threads, const py::function& show) {
  const Tokenizer tokenizer = ValueOrRaise(ParseTokenizer(tokenizer_name));
  const std::vector<absl::string_view> texts = ViewTexts(strings);
  const int thread_count = ThreadsOrDefault(threads);
  absl::StatusOr<DistanceMatrix> matrix;
  if (AreFew(texts)) {
    const py::gil_scoped_release unlocked;
    matrix = CompareTexts(texts, tokenizer, IgnoreProgress);
  } else {
    BackgroundWork work(show);
    work.Run(thread_count, [&] {
      matrix = CompareTexts(texts, tokenizer, work.Stage("comparing"));
    });
  }
  return ValueOrRaise(std::move(matrix)).Visit([](auto& entries) {
    return AsArray(std::move(entries));
  });
}

template <typename Entry>
AnyMatrix CopyAs(const py::array& array) {
  const py::array_t<Entry, py::array::c_style> entries(array);
  Matrix<Entry> matrix(entries.shape(0), entries.shape(1));
  std::copy_n(entries.data(), entries.size(), matrix.Row(0));
  return matrix;
}

AnyMatrix CopyMatrix(const py::array& array) {
  if (array.dtype().kind() == 'f') return CopyAs<float>(array);
  return array.itemsize() == 2 ? CopyAs<uint16_t>(array)
                               : CopyAs<uint32_t>(array);
}

template <typename Entry>
py::array AsArray(const std::vector<Entry>& entries) {
  return py::array_t<Entry>(entries.size(), entries.data());
}

py::tuple FitMatrix(const py::array& array,
                    const std::vector<std::string>& labels,
                    std::optional<int32_t> root, std::optional<double> power,
                    std::optional<uint64_t> seed, std::optional<double> effort,
                    std::optional<int> threads, const py::function& show) {
  FitOptions options;
  options = {.power = power.value_or(options.power),
             .seed = seed.value_or(options.seed),
             .effort = effort.value_or(options.effort)};
  RaiseIfError(CheckFitOptions(options));
  const size_t rows = labels.size();
  RaiseIfError(CheckMemory(rows, 2 * array.nbytes() + EstimateFitBytes(rows)));
  const AnyMatrix matrix = CopyMatrix(array);
  absl::StatusOr<FittedTree> outcome;
  BackgroundWork work(show);
  work.Run(ThreadsOrDefault(threads), [&] {
    outcome = FitTree(matrix, options, work.Stage("fitting the tree"), labels);
  });
  auto [tree, quality] = ValueOrRaise(std::move(outcome));
  if (root) tree = Reroot(tree, *root);
  return py::make_tuple(FormatNewick(tree, labels), quality.sum_of_squares,
                        AsArray(tree.parent), AsArray(tree.length),
                        AsArray(tree.document));
}

}  // namespace

void AddMatrixCalls(py::module_& module) {
  module.def("distances", Distances);
  module.def("tree", FitMatrix);
}

}  // namespace docdyn::python
