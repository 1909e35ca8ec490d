#ifndef DOCDYN_RPC_PROTOCOL_H_
#define DOCDYN_RPC_PROTOCOL_H_

// What a coordinator and its workers must agree on.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "docdyn/worker/v1/worker_service.pb.h"

namespace docdyn {

namespace wire = worker::v1;

// Holds the largest document or task with room to spare.
inline constexpr int kMaxMessageBytes = 80'000'000;

// In the initial metadata of a stream whose worker was taken on.
inline constexpr char kWelcomeKey[] = "docdyn-welcome";

// Tokenised texts, shared by the tiles that read them.
using Block = std::shared_ptr<const std::string>;

// A task as either side holds it: a tile's blocks are named in the message,
// and their contents lie beside it.
struct Assignment {
  wire::Task task;
  std::vector<Block> blocks;
};

// Names the source that decides what this program computes.
const char* SourceDigest();

// Programs with equal versions compute equal results.
std::string AlgorithmVersion();

// What belongs in `result`'s checksum field.
uint64_t ResultChecksum(const wire::TaskResult& result);

}  // namespace docdyn

#endif  // DOCDYN_RPC_PROTOCOL_H_
