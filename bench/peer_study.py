#!/usr/bin/env python3
# mypy: disable-error-code="import-not-found, import-untyped"
"""Races `docdyn run` against the script that a user would otherwise write, on one thread.

The script uses RapidFuzz, PHYLIP's fitch, a trigram counter and SciPy, for the methods
tree, oov, 1gram, 3gram, distance and length. docdyn runs its default methods, which add
walk, and writes all of its files. Needs rapidfuzz, scipy and Debian's phylip.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.stats import kendalltau

FITCH = "/usr/lib/phylip/bin/fitch"


def depths_from_first(newick: str) -> list[float]:
    """The path lengths from leaf 0, in a tree whose leaves are named by number."""
    paths: dict[int, dict[int, float]] = {}  # Each leaf's branches up to the top.
    clades: list[list[int]] = [[]]
    tokens = re.findall(r"(\()|(\)|\d+):(-?[\d.]+)", re.sub(r"\s", "", newick))
    for branch, (opening, node, length) in enumerate(tokens):
        if opening:
            clades.append([])
            continue
        leaves = clades.pop() if node == ")" else [int(node)]
        for leaf in leaves:
            paths.setdefault(leaf, {})[branch] = float(length)
        clades[-1] += leaves
    return [sum(length for _, length in paths[leaf].items() ^ paths[0].items()) for leaf in sorted(paths)]


def fitch_depths(matrix: list[list[int]]) -> list[float]:
    rows = [f"{name:<10}{' '.join(map(str, row))}" for name, row in enumerate(matrix)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "infile").write_text("\n".join([str(len(rows)), *rows, ""]))
        subprocess.run(FITCH, input=b"Y\n", cwd=folder, capture_output=True, check=True)
        return depths_from_first(Path(folder, "outtree").read_text())


def model_scores(root: list[str], text: list[str]) -> tuple[float, float, float]:
    """The shares of words that are unknown, known only alone, and known in a trigram."""
    known = [set(zip(*(root[skip:] for skip in range(n)), strict=False)) for n in (1, 2, 3)]
    hits = [0, 0, 0, 0]
    for end in range(1, len(text) + 1):
        hits[sum(tuple(text[max(0, end - n) : end]) in known[n - 1] for n in (1, 2, 3))] += 1
    seen = max(1, len(text) - hits[0])
    return hits[0] / max(1, len(text)), hits[1] / seen, -hits[3] / seen


def script_study(corpus: Path) -> dict[str, float]:
    """Each method's median tau."""
    clusters = defaultdict(list)
    with corpus.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            clusters[row["cluster"]].append(row)
    taus = defaultdict(list)
    for rows in clusters.values():
        rows.sort(key=lambda row: row["time"])
        texts = [re.sub(r"[^\w\s]", "", row["text"].lower()).split() for row in rows]
        matrix = cdist(texts, texts, scorer=Levenshtein.distance).tolist()
        model = zip(*(model_scores(texts[0], text) for text in texts), strict=True)
        scores = dict(zip(("oov", "1gram", "3gram"), map(list, model), strict=True))
        scores["tree"] = fitch_depths(matrix)
        scores["distance"] = matrix[0]
        scores["length"] = list(map(len, texts))
        for method, values in scores.items():
            taus[method].append(kendalltau(values[1:], range(1, len(rows))).statistic)
    return {method: round(statistics.median(each), 2) for method, each in taus.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="as bench/remix.py writes it")
    parser.add_argument("--docdyn", type=Path, default=Path(__file__).parent.parent / "build/bin/docdyn")
    given = parser.parse_args()
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as out:
        flags = ["--out", out, "--threads", "1"]
        subprocess.run([given.docdyn, "run", given.corpus, *flags], check=True)
    ours = time.perf_counter() - start
    print("the script's median tau:", script_study(given.corpus))
    peer = time.perf_counter() - start - ours
    print(f"docdyn {ours:.2f} s, the script {peer:.1f} s: {peer / ours:.0f}x")


if __name__ == "__main__":
    main()
