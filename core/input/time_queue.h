#ifndef DOCDYN_CORE_INPUT_TIME_QUEUE_H_
#define DOCDYN_CORE_INPUT_TIME_QUEUE_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "core/document/document.h"
#include "core/input/input_options.h"
#include "core/input/time_reader.h"

namespace docdyn {

// Gives the documents of one file their times, and hands them on. It holds back
// those whose time only other rows can settle, in bounded memory.
class TimeQueue {
 public:
  struct Entry {
    Document document;
    WrittenTime written;
    // A year that the row gives elsewhere, and the question to ask if its time
    // disagrees. Mostly empty.
    std::string year;
    std::string question;
  };
  using EmitFn = absl::FunctionRef<absl::Status(Document&&)>;

  // The arguments must outlive the queue.
  TimeQueue(const InputOptions& options, EmitFn emit)
      : options_(options), times_(options), emit_(emit) {}

  absl::Status Add(Entry&& entry);

  // Fails if a time is still open, or the rows disagree on how to read them.
  absl::Status Finish();

 private:
  absl::Status EmitOrHold(Entry&& entry);
  absl::Status Settle();
  absl::Status EmitSettled();
  absl::Status AskAboutFirst() const;
  void WatchYear(const Timestamp& time, absl::string_view written);
  void NoteShortYears() const;

  const InputOptions& options_;
  TimeReader times_;
  EmitFn emit_;
  std::vector<Entry> held_;
  size_t held_bytes_ = 0;
  int revision_ = 0;  // That of `times_` when all in `held_` were last tried.
  std::string first_origin_;
  // The span of the times whose year has two digits.
  absl::Time first_short_ = absl::InfiniteFuture();
  absl::Time last_short_ = absl::InfinitePast();
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_INPUT_TIME_QUEUE_H_
