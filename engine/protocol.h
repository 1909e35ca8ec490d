#ifndef DOCDYN_ENGINE_PROTOCOL_H_
#define DOCDYN_ENGINE_PROTOCOL_H_

// What a coordinator and its workers must agree on.

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "docdyn/worker/v1/worker_service.pb.h"

namespace docdyn {

namespace wire = worker::v1;

// Holds the largest document or task with room to spare.
inline constexpr int kMaxMessageBytes = 80'000'000;

// In the initial metadata of a stream whose worker was taken on.
inline constexpr char kWelcomeKey[] = "docdyn-welcome";

// Input that several tasks read, such as tokenised texts.
using Block = std::shared_ptr<const std::string>;

// A task as either side holds it: its blocks are named in the message, and
// their contents lie beside it.
struct Assignment {
  // `digest` is the Digest of the content.
  void AddBlock(Block content, const std::string& digest) {
    task.add_blocks()->set_digest(digest);
    blocks.push_back(std::move(content));
  }

  wire::Task task;
  std::vector<Block> blocks;
  // The sender's memory for it, until it has been sent.
  std::shared_ptr<const void> memory;
};

// Names the source that decides what this program computes.
const char* SourceDigest();

// Programs with equal versions compute equal results.
std::string AlgorithmVersion();

// What belongs in `result`'s checksum field.
uint64_t ResultChecksum(const wire::TaskResult& result);

}  // namespace docdyn

#endif  // DOCDYN_ENGINE_PROTOCOL_H_
