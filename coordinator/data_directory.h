#ifndef DOCDYN_COORDINATOR_DATA_DIRECTORY_H_
#define DOCDYN_COORDINATOR_DATA_DIRECTORY_H_

// The coordinator's files:
//
//   FORMAT                   the format version; also the lock, or the lease
//   jobs/ID/job.pb           a JobRecord
//   jobs/ID/documents.log    until the job succeeds or is cancelled
//   jobs/ID/tasks.log        likewise
//   jobs/ID/running          a RunMark
//   jobs/ID/results/         whole once job.pb says that the job succeeded
//   jobs/ID/results.pb       their checksums
//   jobs/ID/unwanted         without job.pb, says that the folder may go

#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/base/file.h"
#include "docdyn/store/v1/store.pb.h"

namespace docdyn {

using store::v1::JobRecord;

class JobFolder {
 public:
  explicit JobFolder(Path path) : path_(std::move(path)) {}

  const Path& path() const { return path_; }
  Path documents() const { return path_ / "documents.log"; }
  Path journal() const { return path_ / "tasks.log"; }
  Path results() const { return path_ / "results"; }
  Path result_list() const { return path_ / "results.pb"; }
  Path run_mark() const { return path_ / "running"; }

  // Makes a new folder, which is rubbish until it has a record.
  absl::Status Create() const;
  // Whether a crash cut its making or its removal short.
  bool IsRubbish() const;

  absl::StatusOr<JobRecord> Load() const;
  // Replaces the record, whole and durably.
  absl::Status Save(const JobRecord& record) const;

  // Removes what a job in a final state no longer needs. One that has failed
  // keeps everything.
  absl::Status Tidy(v1::Job::State state) const;
  absl::Status Remove() const;

 private:
  Path record() const { return path_ / "job.pb"; }
  Path unwanted() const { return path_ / "unwanted"; }

  Path path_;
};

class DataDirectory {
 public:
  // Creates it if it is absent or empty, and locks it while this lives. Opening
  // one that exists writes nothing, so a full disk does not prevent it.
  static absl::StatusOr<DataDirectory> Open(const Path& path);

  // `id` is one that the coordinator made.
  JobFolder FolderOf(absl::string_view id) const;
  absl::StatusOr<std::vector<JobFolder>> ListFolders() const;

 private:
  DataDirectory(Path jobs, File lock, std::jthread lease)
      : jobs_(std::move(jobs)),
        lock_(std::move(lock)),
        lease_(std::move(lease)) {}

  Path jobs_;
  File lock_;
  std::jthread lease_;  // Runs only on a disk without locks.
};

}  // namespace docdyn

#endif  // DOCDYN_COORDINATOR_DATA_DIRECTORY_H_
