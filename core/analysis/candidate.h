#ifndef DOCDYN_CORE_ANALYSIS_CANDIDATE_H_
#define DOCDYN_CORE_ANALYSIS_CANDIDATE_H_

#include <cstdint>

namespace docdyn {

// A document that may be the first of a cluster whose root is left to its
// texts.
struct Candidate {
  static void Declare(auto& table) {
    table.Named("candidates",
                "The likeliest first texts, where no root or dates tell");
    table.OmitIfEmpty();
    table.Column("rank", &Candidate::rank, "From 1, the likeliest");
    table.Document("id", &Candidate::document, "The document");
    table.Column("probability", &Candidate::probability,
                 "That it, or one with the same words, is the first");
  }

  uint32_t rank = 0;
  uint32_t document = 0;
  double probability = 0;
};

}  // namespace docdyn

#endif  // DOCDYN_CORE_ANALYSIS_CANDIDATE_H_
