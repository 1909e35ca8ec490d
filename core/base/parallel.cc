#include "core/base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "core/base/resources.h"
#include "core/base/stop.h"

#ifdef DOCDYN_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace docdyn {
namespace {

struct Arena {
  int threads;
  tbb::task_arena tasks;
};

// Null where work is serial, which then never starts oneTBB.
thread_local Arena* current_arena = nullptr;

class ScopedArena {
 public:
  explicit ScopedArena(Arena* arena)
      : outer_(std::exchange(current_arena, arena)) {}
  ScopedArena(const ScopedArena&) = delete;
  ScopedArena& operator=(const ScopedArena&) = delete;
  ~ScopedArena() { current_arena = outer_; }

 private:
  Arena* outer_;
};

// Orders what precedes each Signal before what follows a later Observe, for
// ThreadSanitizer, which cannot see into Debian's oneTBB.
struct Handover {
#ifdef DOCDYN_THREAD_SANITIZER
  void Signal() { __tsan_release(this); }
  void Observe() { __tsan_acquire(this); }
#else
  void Signal() {}
  void Observe() {}
#endif
};

}  // namespace

void WithThreads(int threads, absl::FunctionRef<void()> work) {
  // oneTBB prints a warning when asked for more threads than processors.
  Arena arena{threads, tbb::task_arena(std::min(threads, UsableThreads({})))};
  const ScopedArena scope(threads > 1 ? &arena : nullptr);
  work();
}

int AvailableThreads() {
  return current_arena == nullptr ? 1 : current_arena->threads;
}

void ParallelFor(size_t count, absl::FunctionRef<void(size_t)> body) {
  if (current_arena == nullptr || count < 2) {
    for (size_t index = 0; index < count; ++index) {
      StopIfRequested();
      body(index);
    }
    return;
  }
  Arena* arena = current_arena;
  const ScopedArena serial_inside(nullptr);
  Handover started;
  Handover finished;
  const std::stop_token* const stop = StopScope::Current();
  const auto task = [&](size_t index) {
    started.Observe();
    const absl::Cleanup signal = [&] { finished.Signal(); };
    const StopScope same_stop(stop);
    StopIfRequested();
    body(index);
  };
  const absl::Cleanup observe = [&] { finished.Observe(); };
  started.Signal();
  arena->tasks.execute([&] {
    tbb::parallel_for(size_t{0}, count, task, tbb::simple_partitioner());
  });
}

}  // namespace docdyn
