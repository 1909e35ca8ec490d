#include "core/tree/newick_reader.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/base/message.h"
#include "core/base/status_macros.h"
#include "core/tree/newick.h"

namespace docdyn {
namespace {

class NewickParser {
 public:
  NewickParser(absl::string_view text, absl::Span<const std::string> labels)
      : text_(absl::StripPrefix(text, "\xEF\xBB\xBF")),
        rest_(text_),
        labels_(labels),
        seen_(labels.size()) {
    for (const std::string& label : labels) rows_.emplace(label, rows_.size());
  }

  absl::StatusOr<LabeledTree> ParseWithAnyLeaves() {
    any_leaves_ = true;
    ASSIGN_OR_RETURN(Tree tree, Parse());
    if (!supports_.empty())
      tree.support.assign(tree.parent.size(), std::nan(""));
    for (const auto& [node, support] : supports_) tree.support[node] = support;
    return LabeledTree{std::move(tree), std::move(found_labels_)};
  }

  absl::StatusOr<Tree> Parse() {
    if (!Take("(")) return Expected("\"(\"");
    for (int32_t open = tree_.Add(Tree::kNone, 0); open != Tree::kNone;) {
      while (Take("(")) open = tree_.Add(open, 0);
      RETURN_IF_ERROR(ReadLeaf(open));
      while (open != Tree::kNone && !Take(",")) {
        if (!Take(")")) return Expected("\",\" or \")\"");
        RETURN_IF_ERROR(ReadForkName(open));
        RETURN_IF_ERROR(ReadLength(open));
        open = tree_.parent[open];
      }
    }
    tree_.length[0] = 0;
    if (!Take(";")) return Expected("\";\"");
    SkipSpace();
    if (!rest_.empty()) return Expected("the end, after one tree");
    if (const auto missing = std::find(seen_.begin(), seen_.end(), false);
        missing != seen_.end()) {
      return absl::InvalidArgumentError(
          absl::StrCat("the tree has no leaf named ",
                       Quoted(labels_[missing - seen_.begin()])));
    }
    return std::move(tree_);
  }

 private:
  absl::Status Error(absl::string_view problem) const {
    const absl::string_view read = text_.substr(0, text_.size() - rest_.size());
    return absl::InvalidArgumentError(
        absl::StrCat("line ", std::ranges::count(read, '\n') + 1, ", column ",
                     read.size() - read.rfind('\n'), ": ", problem));
  }

  absl::Status Expected(absl::string_view what) const {
    constexpr size_t kShown = 20;
    return Error(absl::StrCat(
        "expected ", what, ", but found ",
        rest_.empty() ? "the end" : Quoted(rest_.substr(0, kShown))));
  }

  // Skips comments too. One that never closes is left for the caller to refuse.
  void SkipSpace() {
    while (true) {
      rest_ = absl::StripLeadingAsciiWhitespace(rest_);
      if (rest_.empty() || rest_[0] != '[') return;
      const size_t end = rest_.find(']');
      if (end == absl::string_view::npos) return;
      rest_.remove_prefix(end + 1);
    }
  }

  bool Take(absl::string_view mark) {
    SkipSpace();
    return absl::ConsumePrefix(&rest_, mark);
  }

  absl::string_view TakeWord() {
    SkipSpace();
    const absl::string_view word =
        rest_.substr(0, rest_.find_first_of("()[]:;, \t\r\n"));
    rest_.remove_prefix(word.size());
    return word;
  }

  absl::StatusOr<std::string> ReadLabel() {
    if (!Take("'")) {
      // An underscore stands for a space, though many programs mean it as is.
      const absl::string_view word = TakeWord();
      if (rows_.contains(word)) return std::string(word);
      std::string spaced = absl::StrReplaceAll(word, {{"_", " "}});
      return rows_.contains(spaced) ? spaced : std::string(word);
    }
    std::string label;
    while (true) {
      const size_t end = rest_.find('\'');
      if (end == absl::string_view::npos) return Error("a quote is not closed");
      absl::StrAppend(&label, rest_.substr(0, end));
      rest_.remove_prefix(end + 1);
      if (!absl::ConsumePrefix(&rest_, "'")) return label;
      label += '\'';
    }
  }

  absl::Status ReadLength(int32_t node) {
    if (!Take(":")) return absl::OkStatus();
    const absl::string_view word = TakeWord();
    double length = 0;
    if (!absl::SimpleAtod(word, &length) || !std::isfinite(length)) {
      return Error(absl::StrCat(Quoted(word), " is not a length"));
    }
    tree_.length[node] = std::max(0.0, length);
    return absl::OkStatus();
  }

  absl::Status ReadForkName(int32_t node) {
    ASSIGN_OR_RETURN(const std::string name, ReadLabel());
    double support = 0;
    if (absl::SimpleAtod(name, &support) && support >= 0 && support <= 1) {
      supports_.emplace_back(node, support);
    }
    return absl::OkStatus();
  }

  absl::Status ReadLeaf(int32_t parent) {
    ASSIGN_OR_RETURN(const std::string label, ReadLabel());
    if (any_leaves_) {
      found_labels_.push_back(label);
      return ReadLength(tree_.Add(parent, 0, found_labels_.size() - 1));
    }
    const auto row = rows_.find(label);
    if (row == rows_.end()) {
      return label.empty() ? Expected("a name")
                           : Error(absl::StrCat("the matrix has no row named ",
                                                Quoted(label)));
    }
    if (seen_[row->second]) {
      return Error(absl::StrCat(Quoted(label), " is in the tree twice"));
    }
    seen_[row->second] = true;
    return ReadLength(tree_.Add(parent, 0, row->second));
  }

  const absl::string_view text_;
  absl::string_view rest_;
  const absl::Span<const std::string> labels_;
  absl::flat_hash_map<absl::string_view, int32_t> rows_;
  std::vector<bool> seen_;
  Tree tree_;
  bool any_leaves_ = false;
  std::vector<std::string> found_labels_;
  std::vector<std::pair<int32_t, double>> supports_;
};

}  // namespace

absl::StatusOr<Tree> ParseNewick(absl::string_view text,
                                 absl::Span<const std::string> labels) {
  return NewickParser(text, labels).Parse();
}

absl::StatusOr<LabeledTree> ReadNewick(absl::string_view text) {
  return NewickParser(text, {}).ParseWithAnyLeaves();
}

}  // namespace docdyn
