#include "core/base/resources.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace docdyn {
namespace {

// The positive number in the given field of a file. A missing file, "max" and
// -1 all mean that there is no limit.
std::optional<double> ReadLimit(const Path& path, size_t field = 0) {
  const std::string contents = ReadFile(path).value_or("");
  const std::vector<absl::string_view> fields = absl::StrSplit(contents, ' ');
  double value = 0;
  if (field >= fields.size() || !absl::SimpleAtod(fields[field], &value) ||
      value <= 0) {
    return std::nullopt;
  }
  return value;
}

template <typename T>
void Tighten(std::optional<T>& limit, std::optional<double> other) {
  if (other && (!limit || *other < static_cast<double>(*limit))) {
    limit = static_cast<T>(*other);
  }
}

void TightenCpus(std::optional<double>& cpus, std::optional<double> quota,
                 std::optional<double> period) {
  if (quota && period) Tighten(cpus, *quota / *period);
}

void TightenByGroup(const Path& group, CgroupLimits& limits) {
  TightenCpus(limits.cpus, ReadLimit(group / "cpu.max"),
              ReadLimit(group / "cpu.max", 1));
  TightenCpus(limits.cpus, ReadLimit(group / "cpu.cfs_quota_us"),
              ReadLimit(group / "cpu.cfs_period_us"));
  Tighten(limits.memory_bytes, ReadLimit(group / "memory.max"));
  Tighten(limits.memory_bytes, ReadLimit(group / "memory.limit_in_bytes"));
}

}  // namespace

CgroupLimits ReadCgroupLimits(const Path& root) {
  CgroupLimits limits;
  const std::string lines = ReadFile(root / "proc/self/cgroup").value_or("");
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    // "id:controllers:path", where v2 names no controllers.
    const std::vector<std::string> fields =
        absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    Path group = root / "sys/fs/cgroup" / fields[1];
    TightenByGroup(group, limits);
    for (const Path& step : Path(fields[2]).relative_path()) {
      TightenByGroup(group /= step, limits);
    }
  }
  return limits;
}

int UsableThreads(const CgroupLimits& limits) {
  cpu_set_t mask;
  const int allowed = sched_getaffinity(0, sizeof(mask), &mask) == 0
                          ? CPU_COUNT(&mask)
                          : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  return static_cast<int>(
      std::min<double>(allowed, std::ceil(limits.cpus.value_or(allowed))));
}

uint64_t UsableMemory(const CgroupLimits& limits) {
  const uint64_t physical = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return std::min(physical, limits.memory_bytes.value_or(physical));
}

}  // namespace docdyn
