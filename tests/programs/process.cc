#include "tests/programs/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <utility>

#include "absl/strings/match.h"

namespace docdyn {

Process::Process(const Path& folder, std::vector<std::string> words) {
  words[0] = Path(DOCDYN_BIN_DIR) / words[0];
  std::vector<char*> arguments(words.size() + 1);
  for (size_t index = 0; index < words.size(); ++index) {
    arguments[index] = words[index].data();
  }
  const Path log = logs_.Write("output", "");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_APPEND, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  if (posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(),
                  environ) != 0) {
    ADD_FAILURE() << "cannot start " << words[0];
    status_ = 127;
  }
  posix_spawn_file_actions_destroy(&actions);
}

Process::~Process() {
  Signal(SIGKILL);
  Wait();
  EXPECT_THAT(Output(),
              testing::Not(testing::ContainsRegex("Sanitizer|runtime error")));
}

void Process::Signal(int signal) const {
  if (!status_) kill(id_, signal);
}

int Process::Wait() {
  Reap(0);
  return *status_;
}

bool Process::Running() {
  Reap(WNOHANG);
  return !status_;
}

void Process::Reap(int flags) {
  if (int status = 0; !status_ && waitpid(id_, &status, flags) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
}

std::string Process::Output() const {
  return ReadFile(logs_.path() / "output").value();
}

std::string Process::AwaitField(const std::string& key) const {
  const std::string start = " " + key + "=\"";
  if (!Eventually([&] { return absl::StrContains(Output(), start); })) {
    ADD_FAILURE() << "no " << key << " in " << Output();
    return "";
  }
  const std::string rest = Output().substr(Output().find(start) + start.size());
  return rest.substr(0, rest.find('"'));
}

Variable::Variable(const char* name, const std::string& value) : name_(name) {
  if (const char* before = std::getenv(name)) before_ = before;
  setenv(name, value.c_str(), 1);
}

Variable::~Variable() {
  if (before_) {
    setenv(name_, before_->c_str(), 1);
  } else {
    unsetenv(name_);
  }
}

std::unique_ptr<Process> ProgramsTest::Start(
    std::vector<std::string> words) const {
  return std::make_unique<Process>(home_.path(), std::move(words));
}

int ProgramsTest::Docdyn(std::vector<std::string> words) {
  words.insert(words.begin(), "docdyn");
  Process process(home_.path(), std::move(words));
  const int status = process.Wait();
  output_ = process.Output();
  return status;
}

void ProgramsTest::StartCoordinator(const std::vector<std::string>& flags) {
  coordinator_.reset();
  std::vector<std::string> words = {"docdyn-coordinator", "--listen", address_,
                                    "--data-dir", "data"};
  words.insert(words.end(), flags.begin(), flags.end());
  coordinator_ = Start(words);
  address_ = coordinator_->AwaitField("address");
}

std::unique_ptr<Process> ProgramsTest::StartWorker() const {
  return Start({"docdyn-worker", "--coordinator", address_, "--threads", "1"});
}

}  // namespace docdyn
