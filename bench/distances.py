#!/usr/bin/env python3
# mypy: disable-error-code="import-not-found, import-untyped"
"""Races `docdyn distances` against RapidFuzz on one thread, and compares the answers.

docdyn is timed as a whole process, from file to file. RapidFuzz's cdist is timed alone,
on its fastest input. Both see the texts split at white space.
Needs h5py, numpy and rapidfuzz.
"""

import argparse
import json
import math
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import h5py
import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

Text = list[str]

# RapidFuzz gets a sample of a cluster with more cells than this; its time is scaled up.
PEER_CELLS = 4e10
# RapidFuzz is tried without a band, and with one that starts at this width.
PEER_HINTS = (None, 32)
RUNS = 3
SURROGATES = range(0xD800, 0xE000)


def read_clusters(corpus: Path) -> list[list[Text]]:
    clusters: dict[str, list[Text]] = defaultdict(list)
    with corpus.open(encoding="utf-8") as lines:
        for document in map(json.loads, filter(str.strip, lines)):
            clusters[str(document.get("cluster"))].append(document["text"].split())
    return list(clusters.values())


def write_clusters(clusters: list[list[Text]], path: Path) -> None:
    """Names each cluster and text by its index."""
    with path.open("w", encoding="utf-8") as lines:
        for cluster, texts in enumerate(clusters):
            for index, text in enumerate(texts):
                row = {
                    "cluster": str(cluster),
                    "id": str(index),
                    "text": " ".join(text),
                }
                print(json.dumps(row, ensure_ascii=False), file=lines)


def cells(texts: list[Text]) -> int:
    """The sum, over pairs, of one length times the other."""
    return (sum(map(len, texts)) ** 2 - sum(len(text) ** 2 for text in texts)) // 2


def as_characters(texts: list[Text]) -> list[str]:
    """One character a word, with the lowest codes for the commonest words."""
    counts = Counter(word for text in texts for word in text)
    characters = {
        word: chr(rank if rank < SURROGATES.start else rank + len(SURROGATES))
        for rank, (word, _) in enumerate(counts.most_common())
    }
    return ["".join(characters[word] for word in text) for text in texts]


def docdyn_seconds(docdyn: Path, corpus: Path, out: Path) -> float:
    out.unlink(missing_ok=True)
    flags = ["--tokenizer", "whitespace", "--threads", "1", "--out", str(out)]
    start = time.perf_counter()
    subprocess.run([docdyn, "distances", corpus, *flags], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def peer_seconds(texts: list[Text], ours: h5py.Group) -> float:
    """Exits if RapidFuzz's distances differ from those in `ours`."""
    if cells(texts) == 0:
        return 0
    share = min(1, math.sqrt(PEER_CELLS / cells(texts)))
    picked = random.Random(0).sample(range(len(texts)), max(2, round(share * len(texts))))
    picked.sort(key=lambda index: len(texts[index]))
    sample = [texts[index] for index in picked]
    strings = as_characters(sample)
    row_of = {int(name): row for row, name in enumerate(ours["ids"].asstr())}
    rows = [row_of[index] for index in picked]
    found = np.array([ours["distances"][row][rows] for row in rows])
    best = math.inf
    for hint in PEER_HINTS * 2:
        start = time.perf_counter()
        wanted = cdist(strings, strings, scorer=Levenshtein.distance, score_hint=hint, workers=1)
        best = min(best, time.perf_counter() - start)
        if not np.array_equal(found, wanted):
            sys.exit("docdyn and RapidFuzz disagree")
    return best * cells(texts) / max(1, cells(sample))


def race(docdyn: Path, corpus: Path) -> str:
    clusters = read_clusters(corpus)
    with tempfile.TemporaryDirectory() as folder:
        plain, out = Path(folder, "corpus.jsonl"), Path(folder, "distances.h5")
        write_clusters(clusters, plain)
        ours = min(docdyn_seconds(docdyn, plain, out) for _ in range(RUNS))
        with h5py.File(out) as file:
            groups = file["clusters"].values()
            peer = sum(peer_seconds(clusters[int(g.attrs["name"])], g) for g in groups)
    return (
        f"{corpus.name}: {sum(map(len, clusters))} texts, clusters: {len(clusters)}; "
        f"docdyn {ours:.3f} s ({sum(map(cells, clusters)) / ours / 1e9:.0f} G cells/s), "
        f"RapidFuzz {peer:.3f} s: {peer / ours:.1f}x"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpora",
        nargs="+",
        type=Path,
        help="JSON Lines with `text` and, optionally, `cluster`",
    )
    parser.add_argument("--docdyn", type=Path, default=Path(__file__).parent.parent / "build/bin/docdyn")
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        print(race(arguments.docdyn.resolve(), corpus), flush=True)


if __name__ == "__main__":
    main()
