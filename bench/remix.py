#!/usr/bin/env python3
"""Writes a corpus of any size, as JSON Lines, by remixing the sentences of a real one.

In each cluster, every text after the first copies a recent one and replaces some of its
sentences.
"""

import argparse
import json
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

FIRST_TIME = 1_000_000_000


@dataclass(frozen=True)
class Shape:
    clusters: int
    texts: int  # In each cluster.
    words: int  # In a text, on average.
    change: float = 0.3  # The share of its sentences that a copy replaces.
    # Otherwise all texts are about as long, and are copies of the first.
    evolving: bool = True


def read_sentences(corpus: Path) -> list[str]:
    with corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    return [sentence for text in texts for sentence in re.split(r"(?<=[.!?])\s+", text)]


def write_corpus(sentences: list[str], shape: Shape, out: TextIO) -> None:
    rng = random.Random(0)
    sentence_words = sum(len(each.split()) for each in sentences) / len(sentences)
    size = max(1, round(shape.words / sentence_words))
    for cluster in range(shape.clusters):
        recent = [rng.choices(sentences, k=size)]
        for index in range(shape.texts):
            length = max(1, round(size * rng.uniform(0.5, 1.5)))
            source = rng.choice(recent)
            if shape.evolving:
                source = source[:length] + rng.choices(sentences, k=length - len(source))
            text = [rng.choice(sentences) if rng.random() < shape.change else sentence for sentence in source]
            if shape.evolving:
                recent = [*recent[-4:], text]
            row = {
                "cluster": f"story-{cluster}",
                "id": f"text-{index}",
                "time": FIRST_TIME + 3600 * index,
                "text": " ".join(text),
            }
            print(json.dumps(row, ensure_ascii=False), file=out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with `text`")
    for name in ("clusters", "texts", "words"):
        parser.add_argument(name, type=int)
    parser.add_argument("--change", type=float, default=Shape.change)
    given = parser.parse_args()
    shape = Shape(given.clusters, given.texts, given.words, given.change)
    write_corpus(read_sentences(given.corpus), shape, sys.stdout)


if __name__ == "__main__":
    main()
