// Times the distance engine on one core over many shapes of work, to find any
// at which it is slow. The texts are synthetic. With --avx2 it does without
// AVX-512.

#include <ctime>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/string_view.h"
#include "core/distance/tile_computer.h"
#include "core/distance/tile_plan.h"
#include "hwy/targets.h"
#include "tests/core/distance/sample_texts.h"

namespace docdyn {
namespace {

constexpr Token kVocabulary = 50'000;

double CpuSeconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

struct Timing {
  double planned = 0;
  double worker = 0;
  // Planning, encoding blocks, checking results and streaming the matrix.
  double coordinator = 0;
  size_t tiles = 0;
  size_t result_bytes = 0;
};

Timing TimeTiles(const TokenCorpus& corpus) {
  Timing timing;
  const double start = CpuSeconds();
  const TilePlan plan(corpus);
  std::vector<std::string> blocks(plan.block_count());
  for (size_t i = 0; i < blocks.size(); ++i) blocks[i] = plan.EncodeBlock(i);
  TileComputer computer;
  std::vector<std::string> results;
  for (const Tile& tile : plan.tiles()) {
    std::vector<absl::string_view> inputs;
    inputs.reserve(tile.blocks.size());
    for (const uint32_t block : tile.blocks) inputs.emplace_back(blocks[block]);
    timing.worker -= CpuSeconds();
    results.push_back(computer.Compute(tile.layout, inputs).value());
    timing.worker += CpuSeconds();
    plan.CheckResult(timing.tiles++, results.back()).IgnoreError();
    timing.planned += tile.seconds;
    timing.result_bytes += results.back().size();
  }
  plan.Stream([&](size_t tile) { return results[tile]; })
      .read([](size_t, const DistanceMatrix&) { return absl::OkStatus(); })
      .IgnoreError();
  timing.coordinator = CpuSeconds() - start - timing.worker;
  return timing;
}

void Report(absl::string_view shape, const std::vector<Text>& texts) {
  double words = 0;
  double cells = 0;
  for (const Text& text : texts) {
    cells += words * text.size();
    words += text.size();
  }
  const TokenCorpus corpus = CorpusOf(texts);
  Timing timing = TimeTiles(corpus);
  // A quick run is mostly the first touch of its memory.
  if (timing.worker < 0.1) timing = TimeTiles(corpus);
  const double pairs = texts.size() * (texts.size() - 1) / 2.0;
  absl::PrintF("%-10s %6d %7.0f %6d %10.3f %10.3f %9.0f %11.1f %9.3f %7.2f\n",
               shape, texts.size(), words / texts.size(), timing.tiles,
               1e3 * timing.planned, 1e3 * timing.worker,
               cells / timing.worker / 1e9, 1e9 * timing.worker / pairs,
               1e3 * timing.coordinator, timing.result_bytes / pairs);
}

void Sweep() {
  absl::PrintF("%-10s %6s %7s %6s %10s %10s %9s %11s %9s %7s\n", "shape",
               "texts", "words", "tiles", "plan ms", "worker ms", "G cells/s",
               "ns/pair", "coord ms", "B/pair");
  SampleTexts sample(1, kVocabulary);
  for (const size_t length : {5, 30, 150, 600, 3000, 20'000, 100'000}) {
    for (const size_t count : {2, 8, 30, 120, 300, 600, 2500, 20'000}) {
      if (count * length > 1'000'000) continue;
      Report("unrelated",
             sample.Unrelated(count, length * 4 / 5, length * 6 / 5));
    }
  }
  for (const size_t count : {30, 2500}) {
    std::vector<Text> texts = sample.Unrelated(count, 50, 150);
    texts.push_back(sample.Fresh(100'000));
    Report("one giant", texts);
  }
  Report("versions", sample.Versions(2, 100'000, 20, 10));
  Report("versions", sample.Versions(15, 5000, 20, 40));
  Report("versions", sample.Versions(100, 1500, 10, 10));
  Report("versions", sample.Versions(1000, 5000, 2, 10));

  // Each edit changes 1.25 words on average.
  const Text book = sample.Fresh(100'000);
  std::vector<Text> copies(40);
  for (Text& copy : copies) copy = sample.Edited(book, 2000, 1);
  Report("5% apart", copies);

  std::vector<Text> repeated;
  for (const Text& text : sample.Unrelated(100, 0, 1000)) {
    repeated.insert(repeated.end(), 100, text);
  }
  Report("copies", repeated);
  Report("empty", std::vector<Text>(10'000));
}

}  // namespace
}  // namespace docdyn

int main(int argc, char** argv) {
  if (argc == 2 && absl::string_view(argv[1]) == "--avx2") {
    hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL);
  } else if (argc > 1) {
    absl::FPrintF(stderr, "Usage: distance_sweep [--avx2]\n");
    return 2;
  }
  docdyn::Sweep();
  return 0;
}
