#include <iostream>

#include "core/distance/all_pairs.h"
#include "core/text/tokenizer.h"

int main() {
  const auto texts = docdyn::Tokenize({"A plane hit it.", "A small plane hit."},
                                      docdyn::Tokenizer::kWords);
  std::cout << docdyn::AllPairsDistances(texts.corpus).At(0, 1) << '\n';
}
