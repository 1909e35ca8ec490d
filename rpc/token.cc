#include "rpc/token.h"

#include <fcntl.h>
#include <openssl/crypto.h>
#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <random>

#include "absl/algorithm/container.h"
#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/base/status_macros.h"

namespace docdyn {
namespace {

absl::string_view Environment(const std::string& name) {
  return absl::NullSafeStringView(std::getenv(name.c_str()));
}

absl::StatusOr<std::string> ParseToken(absl::string_view text,
                                       absl::string_view origin) {
  constexpr size_t kShortest = 16;
  constexpr size_t kLongest = 1000;
  text = absl::StripAsciiWhitespace(text);
  if (text.size() < kShortest || text.size() > kLongest ||
      !absl::c_all_of(text, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the token in ", origin, " must be ", kShortest, " to ", kLongest,
        " ASCII characters with no spaces; `openssl rand -hex 16` makes one"));
  }
  return std::string(text);
}

absl::StatusOr<std::string> ReadToken(const Path& file) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(file));
  return ParseToken(text, file.string());
}

// Where the XDG base directory specification keeps a program's state.
Path StateFolder() {
  const Path state = std::string(Environment("XDG_STATE_HOME"));
  if (state.is_absolute()) return state / "docdyn";
  Path home = std::string(Environment("HOME"));
  if (home.empty()) {
    if (const passwd* user = getpwuid(geteuid())) home = user->pw_dir;
  }
  return home / ".local/state/docdyn";
}

// Of several programs that do this at once, the first to link its file wins.
absl::Status CreateToken(const Path& path) {
  RETURN_IF_ERROR(MakeFolder(path.parent_path()));
  const Path draft = path.parent_path() / RandomName();
  ASSIGN_OR_RETURN(const File file,
                   File::Open(draft, O_WRONLY | O_CREAT | O_EXCL, 0600));
  const absl::Cleanup remove_draft = [&] { RemoveAll(draft).IgnoreError(); };
  RETURN_IF_ERROR(file.Write(RandomName() + "\n"));
  RETURN_IF_ERROR(file.Sync());
  if (link(draft.c_str(), path.c_str()) != 0 && errno != EEXIST) {
    return FileError(errno, "create", path);
  }
  return absl::OkStatus();
}

}  // namespace

absl::string_view RoleName(Role role) {
  return role == Role::kClient ? "client" : "worker";
}

absl::StatusOr<std::string> GivenToken(Role role, const Path& file) {
  if (!file.empty()) return ReadToken(file);
  const std::string variable =
      absl::StrCat("DOCDYN_", absl::AsciiStrToUpper(RoleName(role)), "_TOKEN");
  const absl::string_view value = Environment(variable);
  if (value.empty()) return std::string();
  return ParseToken(value, variable);
}

absl::StatusOr<std::string> OwnToken(Role role) {
  const Path path = StateFolder() / absl::StrCat(RoleName(role), ".token");
  struct stat about;
  if (stat(path.c_str(), &about) != 0) {
    RETURN_IF_ERROR(CreateToken(path));
  } else if (about.st_uid != geteuid() ||
             (about.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    return absl::PermissionDeniedError(
        absl::StrCat("other users can read or change ", path.string(),
                     "; delete it, and a new token will be made"));
  }
  return ReadToken(path);
}

bool TokensMatch(absl::string_view expected, absl::string_view offered) {
  return expected.size() == offered.size() &&
         CRYPTO_memcmp(expected.data(), offered.data(), expected.size()) == 0;
}

std::string RandomName() {
  std::random_device random("/dev/urandom");
  return absl::StrFormat("%08x%08x%08x%08x", random(), random(), random(),
                         random());
}

}  // namespace docdyn
