#ifndef DOCDYN_TESTS_PROGRAMS_PROCESS_H_
#define DOCDYN_TESTS_PROGRAMS_PROCESS_H_

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/study_support.h"

namespace docdyn {

// One of the built programs, which is killed if it still runs at the end.
class Process {
 public:
  // `words` begin with the program's name. It runs in `folder`.
  Process(const Path& folder, std::vector<std::string> words);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  void Signal(int signal) const;

  // The exit status, or minus the signal that ended it.
  int Wait();
  bool Running();

  // Standard output and standard error, so far.
  std::string Output() const;

  // Waits for the log to show `key`="VALUE", and returns the value.
  std::string AwaitField(const std::string& key) const;

 private:
  void Reap(int flags);

  const TempFolder logs_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

// Sets a variable of the environment for as long as it lives.
class Variable {
 public:
  Variable(const char* name, const std::string& value);
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

// While it lives, programs start with one of the settings of odd_disk.cc.
class OddDisk {
 public:
  OddDisk(const char* setting, int value)
      : setting_(setting, std::to_string(value)) {}

 private:
  const Variable setting_;
  const Variable library_{"LD_PRELOAD", DOCDYN_ODD_DISK};
  const Variable sanitizer_{"ASAN_OPTIONS", "verify_asan_link_order=0"};
};

// Runs real programs in a folder of their own.
class ProgramsTest : public testing::Test {
 protected:
  std::unique_ptr<Process> Start(std::vector<std::string> words) const;
  // Runs docdyn to its end, leaving what it printed in `output_`.
  int Docdyn(std::vector<std::string> words);

  // Starts a coordinator, or kills it and starts it again on its port.
  void StartCoordinator(const std::vector<std::string>& flags = {});
  std::unique_ptr<Process> StartWorker() const;

  Path At(const Path& name) const { return home_.path() / name; }

  const PrivateHome home_;
  std::string output_;
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Process> coordinator_;
};

}  // namespace docdyn

#endif  // DOCDYN_TESTS_PROGRAMS_PROCESS_H_
