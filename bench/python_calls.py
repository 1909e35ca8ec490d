#!/usr/bin/env python3
"""Times docdyn.distances and docdyn.tree against the command, and the distances against RapidFuzz, on one thread.

It prints a Markdown table of milliseconds, each the best of several runs. The command is timed as a whole process,
from file to file. RapidFuzz's cdist is timed twice: from the same strings as docdyn, which it must split into words,
and alone, on its fastest input. Needs the package and rapidfuzz.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import timeit
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import docdyn

WORDS = 300
VOCABULARY = [f"w{rank}" for rank in range(1, 20_000)]
ZIPF = np.cumsum(1 / np.arange(1, 20_000)).tolist()


def versions(count: int) -> list[str]:
    """Each is an earlier one with a few passages rewritten."""
    generator = random.Random(1)
    texts = [generator.choices(VOCABULARY, cum_weights=ZIPF, k=WORDS)]
    while len(texts) < count:
        text = list(generator.choice(texts))
        for _ in range(5):
            start = generator.randrange(len(text))
            text[start : start + 10] = generator.choices(VOCABULARY, cum_weights=ZIPF, k=generator.randrange(21))
        texts.append(text)
    return [" ".join(text) for text in texts]


def milliseconds(action: Callable[[], object]) -> float:
    first = timeit.timeit(action, number=1)
    return 1000 * min([first, *timeit.repeat(action, number=1, repeat=min(200, 1 + int(0.5 / first)))])


def peer(sequences: list[Any]) -> Any:
    return cdist(sequences, sequences, scorer=Levenshtein.distance, workers=1)


def race(command: Path, count: int, folder: Path) -> list[float]:
    texts = versions(count)
    (folder / "in.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    counts = Counter(" ".join(texts).split())
    letters = {word: chr(rank) for rank, (word, _) in enumerate(counts.most_common())}
    spelled = ["".join(letters[word] for word in text.split()) for text in texts]
    matrix = docdyn.distances(texts, tokenizer="whitespace")
    if not np.array_equal(matrix, peer(spelled)):
        sys.exit("docdyn and RapidFuzz disagree")

    def run(*arguments: str) -> None:
        subprocess.run([command, *arguments, "--threads=1", "--overwrite"], cwd=folder, check=True, capture_output=True)

    actions: list[Callable[[], object]] = [
        partial(docdyn.distances, texts, tokenizer="whitespace", threads=1, progress=False),
        partial(run, "distances", "in.jsonl", "--tokenizer=whitespace", "--out=matrix.h5"),
        lambda: peer([text.split() for text in texts]),
        partial(peer, spelled),
        partial(docdyn.tree, matrix, threads=1, progress=False),
        partial(run, "tree", "matrix.h5", "--out=tree.nwk"),
    ]
    return [milliseconds(action) for action in actions]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", metavar="TEXTS", nargs="*", type=int, default=[10, 30, 100, 1000, 3000])
    parser.add_argument("--docdyn", type=Path, default=Path(__file__).parent.parent / "build/bin/docdyn")
    arguments = parser.parse_args()
    print("| Texts | `distances` | The command | RapidFuzz | RapidFuzz alone | `tree` | The command |")
    print("|--:" * 7 + "|")
    for count in arguments.counts:
        with tempfile.TemporaryDirectory() as folder:
            times = race(arguments.docdyn.resolve(), count, Path(folder))
        print(f"| {count:,} |", " | ".join(f"{time:,.2f}" for time in times), "|", flush=True)


if __name__ == "__main__":
    main()
