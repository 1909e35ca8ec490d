#!/usr/bin/env python3
"""Measures `docdyn run --find-clusters`.

`compare` hides the clusters of labelled corpora, and prints the B-cubed F1 and CPU time of
docdyn and of datasketch's MinHash, which is given its best threshold for each corpus.
`scale` makes up a corpus of stories, and times it locally and through two workers.
"""

import argparse
import csv
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from remix import read_sentences
from scale import run, run_remotely, take_digest

STORY_SIZES = (1, 1, 1, 2, 5, 10, 40)
Row = dict[str, str]


def b_cubed(truth: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    both = Counter(zip(truth, found, strict=True))
    true_sizes, found_sizes = Counter(truth), Counter(found)
    precision = sum(n * n / found_sizes[label] for (_, label), n in both.items())
    recall = sum(n * n / true_sizes[label] for (label, _), n in both.items())
    return 2 * precision * recall / (precision + recall) / len(truth)


def write_unlabelled(rows: Iterator[Row], corpus: Path) -> list[str]:
    """Returns the clusters that it left out. A document's id is its place."""
    truth: list[str] = []
    with corpus.open("w", encoding="utf-8") as lines:
        for row in rows:
            kept = {key: row[key] for key in ("text", "time") if key in row}
            print(json.dumps({"id": str(len(truth)), **kept}), file=lines)
            truth.append(row["cluster"])
    return truth


def read_clusters(out: Path, documents: int) -> list[str]:
    found = [str(place) for place in range(documents)]
    with (out / "timeline.tsv").open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            found[int(row["id"])] = row["cluster"]
    return found


def finding(programs: Path, corpus: Path, out: Path) -> list[str | Path]:
    return [programs / "docdyn", "run", corpus, "--find-clusters", "--methods", "oov", "--out", out]


def minhash(texts: list[str], truth: list[str]) -> tuple[float, float]:
    """The best F1 of texts joined by their 5-word shingles, and the CPU time that it took."""
    from datasketch import MinHash, MinHashLSH

    def shingles(text: str) -> set[bytes]:
        words = re.findall(r"\w+", text.lower())
        return {" ".join(words[at : at + 5]).encode() for at in range(max(1, len(words) - 4))}

    def join(threshold: float) -> tuple[float, float]:
        start = time.process_time()
        index, leaders = MinHashLSH(threshold=threshold), list(range(len(texts)))

        def leader(text: int) -> int:
            while leaders[text] != text:
                leaders[text] = leaders[leaders[text]]
                text = leaders[text]
            return text

        for text, sketch in enumerate(sketches):
            for other in index.query(sketch):
                if sketch.jaccard(sketches[other]) >= threshold:
                    leaders[leader(other)] = leader(text)
            index.insert(text, sketch)
        found = [leader(text) for text in range(len(texts))]
        return b_cubed(truth, found), sketching + time.process_time() - start

    start = time.process_time()
    sketches = MinHash.bulk(map(shingles, texts))
    sketching = time.process_time() - start
    return max(map(join, (0.05, 0.1, 0.2, 0.4)))


def children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def compare(programs: Path, rows: list[Row], folder: Path) -> str:
    corpus, out = folder / "corpus.jsonl", folder / "out"
    truth = write_unlabelled(iter(rows), corpus)
    start = children_cpu()
    subprocess.run([*finding(programs, corpus, out), "--threads", "1"], check=True, capture_output=True)
    seconds = children_cpu() - start
    ours = b_cubed(truth, read_clusters(out, len(rows)))
    theirs, their_seconds = minhash([row["text"] for row in rows], truth)
    return f"docdyn {ours:.2f} in {seconds:.2f} s; MinHash {theirs:.2f} in {their_seconds:.2f} s"


def made_up_stories(sentences: list[str], trait: str) -> Iterator[Row]:
    """A story has twelve sentences and four names. An article takes seven, and four from anywhere."""
    rng = random.Random(0)
    pool = [sentence for sentence in sentences if 15 <= sentence.count(" ") <= 45]
    fixed = " ".join(rng.sample(pool, 8))
    if trait == "copies":
        yield from ({"cluster": "copies", "text": f"{fixed} {number}"} for number in range(50_000))
    for story in count():
        names = ["".join(rng.choices("bcdfgklmnprstvaeiou", k=8)) for _ in range(4)]
        own = [f"{rng.choice(names)} {sentence}" for sentence in rng.sample(pool, 12)]
        for _ in range(rng.choice(STORY_SIZES)):
            text = rng.sample(own, 7) + rng.sample(pool, 4) + [fixed] * (trait == "boilerplate")
            yield {"cluster": str(story), "text": " ".join(text)}


def scale(programs: Path, rows: Iterator[Row], folder: Path) -> str:
    corpus, out = folder / "corpus.jsonl", folder / "out"
    truth = write_unlabelled(rows, corpus)
    os.sync()
    command = finding(programs, corpus, out)
    start = children_cpu()
    local = run([*command, "--threads", "2"], [])
    seconds = children_cpu() - start
    score = b_cubed(truth, read_clusters(out, len(truth)))
    expected = take_digest(out)
    remote = run_remotely(programs, command, folder)
    if take_digest(out) != expected:
        sys.exit("the local and remote results differ")
    return f"F1 {score:.3f}; local {local}, {seconds:.1f} s of CPU; two workers {remote}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("compare").add_argument("corpora", type=Path, nargs="+", help="JSON Lines with `cluster`")
    scaling = commands.add_parser("scale")
    scaling.add_argument("corpus", type=Path, help="JSON Lines with `text`, whose sentences are remixed")
    scaling.add_argument("articles", type=int, nargs="+")
    scaling.add_argument("--trait", choices=("plain", "copies", "boilerplate"), default="plain")
    given = parser.parse_args()
    for item in given.corpora if given.command == "compare" else given.articles:
        with tempfile.TemporaryDirectory() as folder:
            if given.command == "compare":
                with item.open(encoding="utf-8") as lines:
                    result = compare(given.bin, list(map(json.loads, lines)), Path(folder))
            else:
                rows = made_up_stories(read_sentences(given.corpus), given.trait)
                result = scale(given.bin, islice(rows, item), Path(folder))
        print(f"{item}: {result}", flush=True)


if __name__ == "__main__":
    main()
