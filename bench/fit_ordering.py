#!/usr/bin/env python3
"""Refits the weights in core/ordering/weights.h, and prints how they do on kinds of text left out of the fit.

Each *.jsonl file in the folder is one kind of text, as for ordering.py. Every kind counts equally. Needs numpy.
"""

import argparse
import random
import re
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from ordering import Cluster, read_corpus, seconds

Array: TypeAlias = NDArray[np.float64]
# Whether the root is named, and the places of the texts that keep their dates.
Given = Callable[[Cluster], tuple[bool, set[int]]]

HEADER = Path(__file__).parent.parent / "core/ordering/weights.h"
WEIGHT = re.compile(r"(double (\w+) = )([-\d.e]+);")
SIGNS = 5  # The first weights of DirectionWeights are those of DirectionSigns.
WANTED_SHARE = 0.9


def root_alone(_: Cluster) -> tuple[bool, set[int]]:
    return True, set()


def nothing(_: Cluster) -> tuple[bool, set[int]]:
    return False, set()


def a_fifth(cluster: Cluster) -> tuple[bool, set[int]]:
    count = max(1, round(0.2 * (len(cluster) - 1)))
    return True, {0, *random.Random(cluster[0].cluster).sample(range(1, len(cluster)), count)}


@dataclass(frozen=True)
class Outcome:
    """One cluster's timeline."""

    signs: Array
    confidence: float
    rows: Array  # As ordering_trials prints them, for the texts that were withheld.
    times: Array  # Their true times.
    all_times: Array

    def tau(self) -> float:
        """Kendall's tau-b of the positions, which never tie."""
        found, true = (np.sign(x[:, None] - x) for x in (self.rows[:, 0], self.times))
        return float((found * true).sum() / max(1, np.sqrt(abs(found).sum() * abs(true).sum())))

    def held(self) -> Array:
        """Whether each true position lies in its interval."""
        first, last = (np.searchsorted(self.all_times, self.times, side) for side in ("left", "right"))
        return np.asarray((first < self.rows[:, 2]) & (self.rows[:, 1] <= last), float)

    def widths(self) -> Array:
        return np.asarray((self.rows[:, 2] - self.rows[:, 1]) / len(self.all_times))


def mean_tau(kind: list[Outcome]) -> float:
    return float(np.mean([o.tau() for o in kind]))


def share_held(kind: list[Outcome]) -> float:
    return float(np.concatenate([o.held() for o in kind]).mean())


def interval_score(kind: list[Outcome]) -> float:
    """Greatest for the narrowest intervals that hold as often as they are meant to."""
    return -float(np.concatenate([o.widths() for o in kind]).mean()) - 2.5 * max(0, WANTED_SHARE - share_held(kind))


class Trials:
    """A running ordering_trials."""

    def __init__(self, program: Path, kinds: dict[str, list[Cluster]]) -> None:
        self.kinds = kinds
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.clusters = [cluster for clusters in kinds.values() for cluster in clusters]
        self.times = {id(c): np.array([seconds(d.time) for d in c]) for c in self.clusters}
        self.send(len(self.clusters))
        for cluster in self.clusters:
            self.send(len(cluster), *(" ".join(d.text.split()) for d in cluster))

    def send(self, *lines: object) -> None:
        print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def receive(self, count: int) -> Array:
        assert self.process.stdout
        return np.array([self.process.stdout.readline().split() for _ in range(count)], float)

    def outcome(self, cluster: Cluster, given: Given) -> Outcome:
        named, dated = given(cluster)
        self.send(int(named), *(d.time if i in dated else "-" for i, d in enumerate(cluster)))
        head, rows, times = self.receive(1)[0], self.receive(len(cluster)), self.times[id(cluster)]
        withheld = [i for i in range(named, len(cluster)) if i not in dated]
        return Outcome(head[1:], head[0], rows[withheld], times[withheld], times)

    def run(self, weights: Array, given: Given) -> list[list[Outcome]]:
        """By kind."""
        self.send(*weights)
        return [[self.outcome(cluster, given) for cluster in clusters] for clusters in self.kinds.values()]

    def score(self, weights: Array, given: Given, measure: Callable[[list[Outcome]], float]) -> Array:
        return np.array([measure(kind) for kind in self.run(weights, given)])


def fit_by_sampling(score: Callable[[Array], Array], start: Array, free: slice, samples: int) -> tuple[Array, Array]:
    """Tries weights scattered around `start`, and takes the mean of the best tenth.

    Returns the weights that suit all the kinds, and for each kind those that suit the others.
    """
    tried = np.tile(start, (samples, 1))
    tried[:, free] *= np.random.default_rng(0).uniform(0.1, 1.9, tried[:, free].shape)
    scores = np.array([score(weights) for weights in tried])

    def best(totals: Array) -> Array:
        return np.asarray(tried[np.argsort(-totals)[: max(1, samples // 10)]].mean(0))

    return best(scores.sum(1)), np.array([best(scores.sum(1) - own) for own in scores.T])


def fit_logistic(kinds: Sequence[list[Outcome]]) -> Array:
    """The weights of the signs that best predict whether an order runs forwards, by Newton's method."""
    ridge = 0.01 * np.eye(SIGNS)
    signs = np.array([o.signs * np.sign(o.tau()) for kind in kinds for o in kind])
    shares = np.array([1 / len(kind) for kind in kinds for _ in kind])
    weights = np.zeros(SIGNS)
    for _ in range(20):
        right = 1 / (1 + np.exp(-signs @ weights))
        curvature = (signs.T * shares * right * (1 - right)) @ signs + ridge
        weights += np.linalg.solve(curvature, signs.T @ (shares * (1 - right)) - ridge @ weights)
    return weights


def show(title: str, figures: Sequence[float]) -> None:
    print(f"| {title} |", " | ".join(f"{x:.2f}" for x in figures), f"| {np.mean(figures):.3f} |", flush=True)


def weights_of(struct: str, header: str) -> slice:
    start = header.index(f"struct {struct} {{")
    first = len(WEIGHT.findall(header[:start]))
    return slice(first, first + len(WEIGHT.findall(header[start : header.index("};", start)])))


def refit(trials: Trials, header: str, samples: int) -> Array:
    weights = np.array([float(value) for *_, value in WEIGHT.findall(header)])
    print("| Left out |", " | ".join(trials.kinds), "| Mean |")

    def taus(tried: Array) -> Array:
        return trials.score(tried, root_alone, mean_tau) + trials.score(tried, a_fifth, mean_tau)

    weights, left_out = fit_by_sampling(taus, weights, weights_of("OrderWeights", header), samples)
    for title, given in ("Tau from the root", root_alone), ("Tau with a fifth of the dates", a_fifth):
        show(title, [trials.score(tried, given, mean_tau)[kind] for kind, tried in enumerate(left_out)])

    first = weights_of("DirectionWeights", header).start
    kinds = trials.run(weights, nothing)
    unseen = []
    for kind in range(len(kinds)):
        weights[first : first + SIGNS] = fit_logistic(kinds[:kind] + kinds[kind + 1 :])
        unseen.append(trials.run(weights, nothing)[kind])
    show("Tau with no root", [mean_tau(kind) for kind in unseen])
    sure = [o.tau() > 0 for kind in unseen for o in kind if o.confidence >= 0.9]
    print(f"{len(sure)} of {len(trials.clusters)} directions are sure, and {sum(sure)} of those are right")
    weights[first : first + SIGNS] = fit_logistic(kinds)

    def interval_scores(tried: Array) -> Array:
        return trials.score(tried, root_alone, interval_score)

    weights, left_out = fit_by_sampling(interval_scores, weights, weights_of("IntervalWeights", header), samples)
    unseen = [trials.run(tried, root_alone)[kind] for kind, tried in enumerate(left_out)]
    show("Positions held", [share_held(kind) for kind in unseen])
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/bench/ordering_trials"))
    parser.add_argument("--samples", type=int, default=150, help="how many sets of weights to try")
    parser.add_argument("--write", action="store_true", help="put the new weights in the header")
    arguments = parser.parse_args()
    kinds = {path.stem: read_corpus(path) for path in sorted(arguments.folder.glob("*.jsonl"))}
    header = HEADER.read_text()
    values = iter(refit(Trials(arguments.program, kinds), header, arguments.samples))
    header = WEIGHT.sub(lambda match: f"{match[1]}{next(values):.2g};", header)
    print(", ".join(f"{name} {value}" for _, name, value in WEIGHT.findall(header)))
    if arguments.write:
        HEADER.write_text(header)


if __name__ == "__main__":
    main()
