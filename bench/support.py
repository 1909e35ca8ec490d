#!/usr/bin/env python3
"""Prints the table of branch support in docs/trees.md.

The corpus is JSON Lines of unrelated texts. Families with known trees are made from them, and run with --support.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

SIZE = 20
FAMILIES = 20
FIRM = 0.95
Side = frozenset[int]


@dataclass(frozen=True)
class Recipe:
    name: str
    reach: int  # A text is made from one of this many before it.
    edits: int
    span: int = 1  # The most words in an edit.
    lost: float = 0


RECIPES = (
    Recipe("Chain, 4 words a step", 1, 4),
    Recipe("Bush, 2 words a step", SIZE, 2),
    Recipe("Bush, 10 words a step", SIZE, 10),
    Recipe("Bush, 40 words a step", SIZE, 40),
    Recipe("Bush, 10 words a step, a third lost", SIZE, 10, lost=1 / 3),
    Recipe("Bush, 4 passages of up to 20 words a step", SIZE, 4, 20),
    Recipe("Bush, 3 of up to 40 words a step, a third lost", 5, 3, 40, 1 / 3),
)


def make_family(recipe: Recipe, corpus: Sequence[list[str]], draw: random.Random) -> tuple[dict[int, str], set[Side]]:
    """The texts that are left, and the descendants of each among them."""
    texts, lines = [draw.choice(corpus)[:300]], [{0}]
    for number in range(1, SIZE):
        source = draw.randrange(max(0, number - recipe.reach), number)
        text = list(texts[source])
        for _ in range(recipe.edits):
            place, length, other = draw.randrange(len(text) + 1), draw.randint(1, recipe.span), draw.choice(corpus)
            removed, added = draw.choice(((length, 0), (0, length), (length, length)))
            text[place : place + removed] = other[draw.randrange(len(other)) :][:added]
        texts.append(text)
        lines.append(lines[source] | {number})
    left = {number: " ".join(text) for number, text in enumerate(texts) if number == 0 or draw.random() >= recipe.lost}
    sides = {frozenset(number for number in left if ancestor in lines[number]) for ancestor in range(SIZE)}
    return left, {side for side in sides if 2 <= len(side) <= len(left) - 2}


def branches(newick: str) -> Iterator[tuple[Side, float]]:
    """The leaves below each branch that has a support, and that support."""
    open_forks: list[set[int]] = [set()]
    for mark, label in re.findall(r"([(),])([^(),:;]*)", newick):
        if mark == "(":
            open_forks.append(set())
        if mark == ")":
            side = open_forks.pop()
            open_forks[-1] |= side
            if label:
                yield frozenset(side), float(label)
        elif label:
            open_forks[-1].add(int(label))


def supports(docdyn: Path, clusters: Sequence[dict[int, str]]) -> list[list[tuple[Side, float]]]:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "input.jsonl"), Path(folder, "out")
        rows = (
            {"cluster": f"c{name}", "id": str(number), "text": text, "root": number == 0}
            for name, texts in enumerate(clusters)
            for number, text in texts.items()
        )
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = [str(docdyn), "run", str(source), "--out", str(out), "--methods", "tree", "--support", "100"]
        subprocess.run(command, capture_output=True, check=True)
        with (out / "trees.tsv").open(encoding="utf-8", newline="") as lines:
            files = {row["cluster"]: out / row["file"] for row in csv.DictReader(lines, delimiter="\t")}
        return [list(branches(files[f"c{name}"].read_text())) for name in range(len(clusters))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--docdyn", type=Path, default=Path("build/bin/docdyn"))
    arguments = parser.parse_args()
    with arguments.corpus.open(encoding="utf-8") as lines:
        corpus = [words for line in lines if (words := json.loads(line)["text"].split())]
    draw = random.Random(0)

    print("| Texts | True branches | Branches at 0.95 | Of those, true |")
    for recipe in RECIPES:
        families = [make_family(recipe, corpus, draw) for _ in range(FAMILIES)]
        trees = supports(arguments.docdyn, [texts for texts, _ in families])
        firm = [
            side in truth
            for (_, truth), tree in zip(families, trees, strict=True)
            for side, support in tree
            if support >= FIRM
        ]
        print(f"| {recipe.name} | {sum(len(truth) for _, truth in families)} | {len(firm)} | {sum(firm)} |")
    strangers = [dict(enumerate(map(" ".join, draw.sample(corpus, SIZE)))) for _ in range(FAMILIES)]
    values = [support for tree in supports(arguments.docdyn, strangers) for _, support in tree]
    print(f"| Unrelated | 0 | {sum(support >= FIRM for support in values)} of {len(values)} | |")


if __name__ == "__main__":
    main()
