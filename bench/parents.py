#!/usr/bin/env python3
"""Fits the weights of core/lineage/fitted_model.h, and prints them and the tables of docs/parents.md.

Each *.jsonl file in the folder is one kind of text. Its documents have `cluster`, `id`, an ISO `time` and `text`, and
in some kinds the id of their `parent`. A kind's figures come from weights that were fitted without it. Needs numpy.
"""

import argparse
import csv
import json
import random
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

Verdict = dict[str, Any]  # A line that link_evidence prints.
# Rows of features, of which one is right; and how much the example counts.
Example = tuple[list[list[float]], int, float]

GENERATED = "generated"
TEMPLATES = "templates"
OVERLAP = 1  # Its place among the kinship features.
# Texts of different clusters that overlap more than this are akin all the same.
STRANGERS_OVERLAP = 0.6
# In a kind whose typical link has less overlap, texts on one subject are mostly written afresh.
DERIVED_OVERLAP = 0.4


@dataclass(frozen=True)
class Document:
    cluster: str
    id: str
    time: str
    text: str
    ancestors: tuple[str, ...] = ()  # From its parent up.


Cluster = list[Document]  # From early to late.


@dataclass
class Trial:
    """The clusters of one kind, as a user might give them."""

    kind: str
    form: str
    clusters: list[Cluster]
    dated: bool = True


@dataclass
class Model:
    choice: Sequence[float] = field(default_factory=lambda: [1, -1, 0, 0, 0, 0])
    kinship: Sequence[float] = field(default_factory=lambda: [0] * 7)
    descent: Sequence[float] = field(default_factory=lambda: [0] * 9)
    copy_confidence: float = 0.5


def moment(document: Document) -> datetime:
    time = datetime.fromisoformat(document.time)
    return time.replace(tzinfo=time.tzinfo or UTC)


def read_kind(path: Path) -> list[Cluster]:
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    parents = {(row["cluster"], row["id"]): row.get("parent") for row in rows}
    clusters: dict[str, Cluster] = defaultdict(list)
    for row in rows:
        line = [row["id"]]
        while parent := parents.get((row["cluster"], line[-1])):
            line.append(parent)
        clusters[row["cluster"]].append(Document(row["cluster"], row["id"], row["time"], row["text"], tuple(line[1:])))
    return [sorted(cluster, key=moment) for cluster in clusters.values()]


def generate(originals: Sequence[Document]) -> list[Cluster]:
    """Chains, bushes and stars, in which each text is its parent with a share of the words replaced."""
    draw = random.Random(0)
    words = [word for document in originals for word in document.text.split()]
    clusters = []
    for number, original in enumerate(originals):
        reach, share = (1, 4, 30, 0)[number % 4], (0.01, 0.03, 0.08, 0.2, 0.3)[number % 5]
        cluster = [Document(str(number), "0", "2000-01-01", " ".join(original.text.split()[:300]))]
        for day in range(1, 30):
            parent = draw.choice(cluster[-reach:]) if reach else cluster[0]
            text = parent.text.split()
            for place in draw.sample(range(len(text)), 1 + int(share * len(text))):
                text[place] = draw.choice(words)
            time = (moment(cluster[0]) + timedelta(day)).isoformat()
            cluster.append(Document(str(number), str(day), time, " ".join(text), (parent.id, *parent.ancestors)))
        clusters.append(cluster)
    return clusters


def fill_in(originals: Sequence[Document]) -> list[Cluster]:
    """Sets of reports on one template, each with other words in place of the original's rarest. None has a parent."""
    draw = random.Random(0)
    holders = Counter(word for document in originals for word in set(document.text.split()))
    rare = sorted(word for word, count in holders.items() if count == 1)
    clusters = []
    for number, original in enumerate(originals):
        form = original.text.split()[: draw.choice((60, 120, 250))]
        slots = sorted(dict.fromkeys(form), key=lambda word: (holders[word], -form.count(word)))[: len(form) // 8]
        fillings = ({word: draw.choice(rare) for word in slots} for _ in range(draw.randint(4, 12)))
        texts = (" ".join(filling.get(word, word) for word in form) for filling in fillings)
        clusters.append([Document(f"{number} {i}", "0", f"{2000 + i}-01-01", text) for i, text in enumerate(texts)])
    return clusters


def halve(clusters: Iterable[Cluster]) -> list[Cluster]:
    draw = random.Random(0)
    return [[cluster[0], *(d for d in cluster[1:] if draw.random() < 0.5)] for cluster in clusters]


def order_blindly(docdyn: Path, clusters: Sequence[Cluster]) -> list[Cluster]:
    """The clusters as docdyn orders them from the root alone."""
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "input.jsonl"), Path(folder, "out")
        rows = ({"cluster": d.cluster, "id": d.id, "text": d.text, "root": d is c[0]} for c in clusters for d in c)
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        subprocess.run([docdyn, "run", source, "--out", out, "--methods", "walk"], capture_output=True, check=True)
        with (out / "timeline.tsv").open(encoding="utf-8", newline="") as lines:
            positions = {
                (row["cluster"], row["id"]): int(row["position"]) for row in csv.DictReader(lines, delimiter="\t")
            }
    return [sorted(cluster, key=lambda d: positions[d.cluster, d.id]) for cluster in clusters]


def make_trials(docdyn: Path, kinds: dict[str, list[Cluster]]) -> list[Trial]:
    trials = []
    for kind, clusters in kinds.items():
        trials.append(Trial(kind, "whole", clusters))
        trials.append(Trial(kind, "pooled", [sorted((d for cluster in clusters for d in cluster), key=moment)]))
        if any(d.ancestors for cluster in clusters for d in cluster):
            trials.append(Trial(kind, "halved", halve(clusters)))
            for form, given in (("whole", clusters), ("halved", halve(clusters))):
                trials.append(Trial(kind, form, order_blindly(docdyn, given), dated=False))
    return trials


@dataclass
class Outcome:
    """What became of one document."""

    cluster: Cluster
    document: Document
    verdict: Verdict

    def is_text_of(self, index: int | None, wanted: str | None) -> bool:
        return index is not None and any(d.id == wanted and d.text == self.cluster[index].text for d in self.cluster)

    def nearest_ancestor(self) -> str | None:
        present = {d.id for d in self.cluster}
        return next((ancestor for ancestor in self.document.ancestors if ancestor in present), None)

    def right(self) -> bool:
        return self.is_text_of(self.verdict["parent"], self.nearest_ancestor())

    def in_own_cluster(self, index: int | None) -> bool:
        return index is not None and self.cluster[index].cluster == self.document.cluster


Results = list[tuple[Trial, list[Outcome]]]


def judge(program: Path, model: Model, trials: Iterable[Trial]) -> Results:
    results = []
    for trial in trials:
        lines = [" ".join(map(str, [*model.choice, *model.kinship, *model.descent, model.copy_confidence]))]
        for cluster in trial.clusters:
            lines.append(str(len(cluster)))
            lines += [f"{d.time if trial.dated else '-'} {' '.join(d.text.split())}" for d in cluster]
        done = subprocess.run([program], input="\n".join(lines), capture_output=True, check=True, encoding="utf-8")
        verdicts = map(json.loads, done.stdout.splitlines())
        results.append((trial, [Outcome(c, d, next(verdicts)) for c in trial.clusters for d in c]))
    return results


def fit(examples: Sequence[Example], penalty: float) -> list[float]:
    """The weights under which a softmax over each example's rows best predicts the right one, by Newton's method."""
    rows = np.zeros((len(examples), max(len(e[0]) for e in examples), len(examples[0][0][0])))
    padding = np.full(rows.shape[:2], -np.inf)
    for i, (features, _, _) in enumerate(examples):
        rows[i, : len(features)], padding[i, : len(features)] = features, 0
    right = rows[np.arange(len(rows)), [e[1] for e in examples]]
    counts = np.array([e[2] for e in examples]) / sum(e[2] for e in examples)
    weights = np.zeros(rows.shape[2])
    for _ in range(12):
        scores = rows @ weights + padding
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        expected = np.einsum("nk,nkf->nf", shares, rows)
        spread = ((rows - expected[:, None]) * np.sqrt(shares * counts[:, None])[..., None]).reshape(-1, len(weights))
        curvature = spread.T @ spread + penalty * np.eye(len(weights))
        weights += np.linalg.solve(curvature, counts @ (right - expected) - penalty * weights)
    return [round(float(weight), 2) for weight in weights]


def yes_or_no(features: list[float], yes: bool, count: float) -> Example:
    return [[0.0] * len(features), features], int(yes), count


def with_parents(results: Results) -> Iterator[tuple[Trial, list[Outcome]]]:
    for trial, outcomes in results:
        if trial.form != "pooled" and (known := [outcome for outcome in outcomes if outcome.document.ancestors]):
            yield trial, known


def choice_examples(results: Results) -> Iterator[Example]:
    for trial, outcomes in with_parents(results):
        for outcome in outcomes if trial.form == "whole" else []:
            sources = outcome.verdict["sources"]
            right = [outcome.is_text_of(source[0], outcome.document.ancestors[0]) for source in sources]
            if any(right):
                yield [source[1:] for source in sources], right.index(True), 1 / len(outcomes)


def kinship_examples(results: Results) -> Iterator[Example]:
    """Links within the clusters of a kind whose texts derive from one another, and links between clusters."""
    for trial, outcomes in results:
        # The second text on a template cannot be told from a revision of the first.
        fewest = 2 if trial.kind == TEMPLATES else 1
        judged = [outcome for outcome in outcomes if len(outcome.verdict["sources"]) >= fewest]
        links = [(o.verdict["kinship"], o.in_own_cluster(o.verdict["chosen"])) for o in judged]
        akin = [features for features, own in links if own]
        if trial.dated and sum(features[OVERLAP] > DERIVED_OVERLAP for features in akin) > len(outcomes) / 2:
            yield from (yes_or_no(features, True, 1 / (len(akin) + 50)) for features in akin)
        most = 1 if trial.kind == TEMPLATES else STRANGERS_OVERLAP
        strangers = [features for features, own in links if not own and features[OVERLAP] < most]
        yield from (yes_or_no(features, False, 1 / (len(strangers) + 30)) for features in strangers)


def descent_examples(results: Results) -> Iterator[Example]:
    for trial, outcomes in with_parents(results):
        count = (1 if trial.form == "whole" else 0.5) / len(outcomes)
        for outcome in outcomes:
            if outcome.verdict["sources"]:
                yield yes_or_no(outcome.verdict["descent"], outcome.right(), count)


def copy_confidence(results: Results) -> float:
    """How often a text descends from the earlier, equal text that it is linked to."""
    descends = [
        outcome.cluster[outcome.verdict["parent"]].id in outcome.document.ancestors
        for trial, outcomes in with_parents(results)
        for outcome in outcomes
        if trial.dated and not outcome.verdict["sources"] and outcome.verdict["parent"] is not None
    ]
    return round((sum(descends) + 1) / (len(descends) + 2), 2)


def without(results: Results, kind: str | None) -> Results:
    return [(trial, outcomes) for trial, outcomes in results if trial.kind != kind]


def fit_model(program: Path, first_look: Results, left_out: str | None, cache: dict[str, Results]) -> Model:
    """The later questions are about the chosen source, so the choice is fitted first."""
    model = Model(choice=fit([*choice_examples(without(first_look, left_out))], 2e-3))
    if (key := str(model.choice)) not in cache:
        cache[key] = judge(program, model, (trial for trial, _ in first_look))
    results = without(cache[key], left_out)
    return replace(
        model,
        kinship=fit([*kinship_examples(results)], 2e-4),
        descent=fit([*descent_examples(results)], 3e-4),
        copy_confidence=copy_confidence(results),
    )


def percent(values: Iterable[float]) -> str:
    values = list(values)
    return f"{fmean(values):.1%}" if values else ""


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def print_tables(results: Results) -> None:
    print_row("Kind", "Given", "Dates", "Right", "Mean confidence", "Sure", "Sure and right")
    for trial, outcomes in with_parents(results):
        confidences = [outcome.verdict["confidence"] for outcome in outcomes]
        sure = [outcome.right() for outcome in outcomes if outcome.verdict["confidence"] >= 0.9]
        right, dates = percent(map(Outcome.right, outcomes)), "all" if trial.dated else "none"
        print_row(
            trial.kind,
            trial.form,
            dates,
            right,
            percent(confidences),
            percent(c >= 0.9 for c in confidences),
            percent(sure),
        )

    print()
    print_row("Given", "Confidence from", "Links", "Mean confidence", "Right", "The recorded parent")
    for form in ("whole", "halved"):
        real = (each for trial, each in with_parents(results) if trial.form == form and trial.kind != GENERATED)
        links = [outcome for outcomes in real for outcome in outcomes if outcome.verdict["parent"] is not None]
        for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1)):
            band = [outcome for outcome in links if low <= outcome.verdict["confidence"] < high]
            recorded = percent(o.is_text_of(o.verdict["parent"], o.document.ancestors[0]) for o in band)
            confidence = percent(outcome.verdict["confidence"] for outcome in band)
            print_row(form, low, len(band), confidence, percent(map(Outcome.right, band)), recorded)

    print()
    print_row("Kind, pooled", "First texts given a parent", "Others given one in their cluster", "in another")
    for trial, outcomes in results:
        if trial.form == "pooled":
            firsts = {outcome.document.cluster: outcome for outcome in reversed(outcomes)}
            others = [outcome for outcome in outcomes if outcome is not firsts[outcome.document.cluster]]
            own = [outcome.in_own_cluster(outcome.verdict["parent"]) for outcome in others]
            wrong = (o.verdict["parent"] is not None and not kept for o, kept in zip(others, own, strict=True))
            print_row(
                trial.kind,
                percent(o.verdict["parent"] is not None for o in firsts.values()),
                percent(own),
                percent(wrong),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--docdyn", type=Path, default=Path("build/bin/docdyn"))
    parser.add_argument("--link-evidence", type=Path, default=Path("build/bin/link_evidence"))
    parser.add_argument("--no-tables", action="store_true", help="only fit the weights, which is much quicker")
    arguments = parser.parse_args()
    program = arguments.link_evidence

    kinds = {path.stem: read_kind(path) for path in sorted(arguments.folder.glob("*.jsonl"))}
    originals = random.Random(0).sample([cluster[0] for clusters in kinds.values() for cluster in clusters], 40)
    kinds[GENERATED] = generate(originals)
    trials = [*make_trials(arguments.docdyn, kinds), Trial(TEMPLATES, "pooled", fill_in(originals))]
    first_look = judge(program, Model(), trials)
    cache: dict[str, Results] = {}
    for name, weights in vars(fit_model(program, first_look, None, cache)).items():
        print(f"    .{name} = {weights},".replace("[", "{").replace("]", "}"), flush=True)
    if arguments.no_tables:
        return
    held_out: Results = []
    for kind in [*kinds, TEMPLATES]:
        held_out += judge(program, fit_model(program, first_look, kind, cache), (t for t in trials if t.kind == kind))
    print()
    print_tables(held_out)


if __name__ == "__main__":
    main()
