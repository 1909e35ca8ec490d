#include <netinet/in.h>
#include <sys/fsuid.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "engine/log.h"
#include "rpc/address.h"
#include "rpc/connection.h"
#include "rpc/listener.h"
#include "rpc/token.h"
#include "tests/support/study_support.h"

namespace docdyn {
namespace {

using std::filesystem::perms;

// A socket that listens on a free loopback port.
class Listener {
 public:
  Listener() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    socklen_t size = sizeof(address_);
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    EXPECT_EQ(bind(socket_, address, size), 0);
    EXPECT_EQ(listen(socket_, 1), 0);
    EXPECT_EQ(getsockname(socket_, address, &size), 0);
  }
  ~Listener() { close(socket_); }

  int port() const { return ntohs(address_.sin_port); }

 private:
  int socket_;
  sockaddr_in address_ = {.sin_family = AF_INET,
                          .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

TEST(AddressTest, KnowsLoopbackFromTheRest) {
  for (const char* text :
       {"127.0.0.1:1", "127.9.0.1:0", "localhost:80", "[::1]:9"}) {
    EXPECT_TRUE(Address::Parse(text).value().IsLoopback()) << text;
  }
  for (const char* text :
       {"0.0.0.0:1", "[::]:1", "127.0.0.1.example:1", "head:1"}) {
    EXPECT_FALSE(Address::Parse(text).value().IsLoopback()) << text;
  }
  for (const char* text :
       {"head", ":1", "head:", "head:65536", "::1:80", "http://head:1"}) {
    EXPECT_ERROR(Address::Parse(text), kInvalidArgument, "HOST:PORT") << text;
  }
}

TEST(AddressTest, FindsWhetherThisUserListens) {
  int port = 0;
  {
    const Listener listener;
    port = listener.port();
    EXPECT_OK(CheckListenerIsOwn(port));
  }
  EXPECT_ERROR(CheckListenerIsOwn(port), kUnavailable, "nothing listens");
}

TEST(ConnectionTest, KeepsTheOwnTokenFromAnotherUsersPort) {
  if (geteuid() != 0) GTEST_SKIP() << "needs root, to listen as another user";
  const PrivateHome home;
  setfsuid(65534);
  const Listener stranger;
  setfsuid(0);
  ASSERT_OK_AND_ASSIGN(
      const Connection connection,
      Connection::Open({.address = absl::StrCat("127.0.0.1:", stranger.port())},
                       Role::kClient));
  grpc::ClientContext context;
  EXPECT_ERROR(connection.Authorize(context), kPermissionDenied,
               "another user");
}

TEST(ConnectionTest, NeedsAGivenTokenBeyondLoopback) {
  EXPECT_ERROR(
      Connection::Open({.address = "head.invalid:7460"}, Role::kWorker),
      kInvalidArgument, "--token-file");
}

TEST(TokenTest, OwnTokensAreStablePrivateAndDifferent) {
  const PrivateHome home;
  ASSERT_OK_AND_ASSIGN(const std::string client, OwnToken(Role::kClient));
  EXPECT_EQ(OwnToken(Role::kClient).value(), client);
  EXPECT_NE(OwnToken(Role::kWorker).value(), client);
  const Path file = home.path() / "docdyn/client.token";
  EXPECT_EQ(std::filesystem::status(file).permissions(),
            perms::owner_read | perms::owner_write);
  std::filesystem::permissions(file, perms::owner_read | perms::group_read);
  EXPECT_ERROR(OwnToken(Role::kClient), kPermissionDenied, "other users");
}

TEST(TokenTest, ComesFromAFileOrElseTheEnvironment) {
  const TempFolder folder;
  EXPECT_EQ(GivenToken(Role::kWorker, "").value(), "");
  setenv("DOCDYN_WORKER_TOKEN", "from-the-environment", 1);
  EXPECT_EQ(GivenToken(Role::kWorker, "").value(), "from-the-environment");
  EXPECT_EQ(GivenToken(Role::kClient, "").value(), "");
  EXPECT_EQ(
      GivenToken(Role::kWorker, folder.Write("a", "from-a-saved-file\r\n"))
          .value(),
      "from-a-saved-file");
  unsetenv("DOCDYN_WORKER_TOKEN");
  EXPECT_ERROR(GivenToken(Role::kWorker, folder.Write("b", "\n")),
               kInvalidArgument, "16 to 1000");
}

TEST(LogTest, UsersTextCannotForgeALine) {
  testing::internal::CaptureStderr();
  Log(Level::kWarning, "test", {{"name", "a\" b=\"c\nlevel=error"}, {"n", 2}});
  EXPECT_THAT(
      testing::internal::GetCapturedStderr(),
      testing::EndsWith(
          R"(level=warning event=test name="a\" b=\"c\nlevel=error" n="2")"
          "\n"));
}

}  // namespace
}  // namespace docdyn
