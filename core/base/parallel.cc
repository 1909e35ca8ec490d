#include "core/base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/partitioner.h>
#include <oneapi/tbb/task_arena.h>

#include <utility>

namespace docdyn {
namespace {

// Null where work is serial, which then never starts oneTBB.
thread_local tbb::task_arena* current_arena = nullptr;

class ScopedArena {
 public:
  explicit ScopedArena(tbb::task_arena* arena)
      : outer_(std::exchange(current_arena, arena)) {}
  ScopedArena(const ScopedArena&) = delete;
  ScopedArena& operator=(const ScopedArena&) = delete;
  ~ScopedArena() { current_arena = outer_; }

 private:
  tbb::task_arena* outer_;
};

}  // namespace

void WithThreads(int threads, absl::FunctionRef<void()> work) {
  tbb::task_arena arena(threads);
  const ScopedArena scope(threads > 1 ? &arena : nullptr);
  work();
}

int AvailableThreads() {
  return current_arena == nullptr ? 1 : current_arena->max_concurrency();
}

void ParallelFor(size_t count, absl::FunctionRef<void(size_t)> body) {
  if (current_arena == nullptr || count < 2) {
    for (size_t index = 0; index < count; ++index) body(index);
    return;
  }
  tbb::task_arena* arena = current_arena;
  const ScopedArena serial_inside(nullptr);
  arena->execute([&] {
    tbb::parallel_for(size_t{0}, count, body, tbb::simple_partitioner());
  });
}

}  // namespace docdyn
