#ifndef DOCDYN_CORE_BASE_RESOURCES_H_
#define DOCDYN_CORE_BASE_RESOURCES_H_

// What this process may use: in a container or a Slurm job, less than the host
// has.

#include <cstdint>
#include <optional>

#include "core/base/file.h"

namespace docdyn {

struct CgroupLimits {
  std::optional<double> cpus;
  std::optional<uint64_t> memory_bytes;
};

// The tightest limits on this process's cgroups (v1 or v2) and their
// ancestors, read from the /proc and /sys under `root`.
CgroupLimits ReadCgroupLimits(const Path& root = "/");

// The processors in the affinity mask, or the CPU quota rounded up if less.
int UsableThreads(const CgroupLimits& limits = ReadCgroupLimits());

// Physical memory, or the cgroup's limit if less.
uint64_t UsableMemory(const CgroupLimits& limits = ReadCgroupLimits());

}  // namespace docdyn

#endif  // DOCDYN_CORE_BASE_RESOURCES_H_
