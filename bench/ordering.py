#!/usr/bin/env python3
"""Prints the tables of docs/ordering.md.

Each *.jsonl file in the folder is one corpus, whose documents all have `cluster`, `id`, an ISO `time` and `text`.
"""

import argparse
import csv
import itertools
import json
import math
import random
import resource
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean, median

Row = dict[str, str]
DATED_SHARE = 0.2


@dataclass(frozen=True)
class Document:
    cluster: str
    id: str
    time: str | None
    text: str


# From the earliest document, which is the root.
Cluster = list[Document]


def seconds(time: str | None) -> float:
    moment = datetime.fromisoformat(time or "")
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def read_corpus(path: Path) -> list[Cluster]:
    clusters: dict[str, Cluster] = defaultdict(list)
    with path.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            clusters[row["cluster"]].append(Document(row["cluster"], row["id"], row["time"], row["text"]))
    return [sorted(cluster, key=lambda d: seconds(d.time)) for cluster in clusters.values()]


def run(
    program: Path, clusters: Iterable[Cluster], methods: str, table: str = "timeline", root: bool = True
) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "input.jsonl"), Path(folder, "out")
        with source.open("w", encoding="utf-8") as lines:
            for cluster in clusters:
                for index, document in enumerate(cluster):
                    fields = {key: value for key, value in vars(document).items() if value is not None}
                    print(json.dumps({**fields, "root": root and index == 0}), file=lines)
        done = subprocess.run(
            [program, "run", source, "--out", out, "--methods", methods],
            capture_output=True,
            check=False,
        )
        if done.returncode != 0:
            raise SystemExit(done.stderr.decode())
        with (out / f"{table}.tsv").open(encoding="utf-8", newline="") as lines:
            return list(csv.DictReader(lines, delimiter="\t"))


def lookup(rows: Iterable[Row], clusters: Iterable[Cluster]) -> dict[Document, Row]:
    by_name = {(row["cluster"], row["id"]): row for row in rows}
    return {d: by_name[d.cluster, d.id] for cluster in clusters for d in cluster}


def keep_dates(cluster: Cluster, share: float, seed: int = 0) -> Cluster:
    """The cluster with only the root's date, and a random share of the others."""
    draw = random.Random(f"{cluster[0].cluster} {seed}")
    kept = {0, *draw.sample(range(1, len(cluster)), round(share * (len(cluster) - 1)))}
    return [d if i in kept else replace(d, time=None) for i, d in enumerate(cluster)]


def tau(documents: Sequence[Document], rows: dict[Document, Row], column: str) -> float:
    """Kendall's tau-b of a column with the true times, or 0 where it is undefined."""
    points = [(float(rows[d][column]), seconds(d.time)) for d in documents]
    signs = [((a > c) - (a < c), (b > d) - (b < d)) for (a, b), (c, d) in itertools.combinations(points, 2)]
    untied = sum(x * x for x, _ in signs) * sum(y * y for _, y in signs)
    return sum(x * y for x, y in signs) / math.sqrt(untied) if untied else 0


def measure_methods(program: Path, clusters: list[Cluster], methods: str) -> Row:
    by_method: dict[str, list[Row]] = defaultdict(list)
    for row in run(program, (keep_dates(c, 0) for c in clusters), methods, "rankings"):
        by_method[row["method"]].append(row)
    ranks = {method: lookup(rows, clusters) for method, rows in by_method.items()}
    return {f"`{method}`": f"{fmean(tau(c[1:], rows, 'rank') for c in clusters):.2f}" for method, rows in ranks.items()}


def span_of(row: Row) -> tuple[float, float]:
    """The first and last second of a row's interval, either of which may be open."""

    def start(time: str) -> float:
        return seconds(time + {4: "-01-01", 7: "-01"}.get(len(time), ""))

    days = {4: 366, 7: 31, 10: 1}.get(len(row["latest"]), 0)
    return (
        start(row["earliest"]) if row["earliest"] else -math.inf,
        start(row["latest"]) + max(0, 86400 * days - 1) if row["latest"] else math.inf,
    )


def measure_times(program: Path, clusters: list[Cluster], given: list[Cluster], root: bool) -> tuple[float, ...]:
    """Of the texts that `given` leaves undated: mean tau, the share that their intervals hold, and the median width."""
    rows = lookup(run(program, given, "walk", root=root), clusters)
    taus, held, widths = [], [], []
    for cluster, shown in zip(clusters, given, strict=True):
        hidden = [d for d, s in zip(cluster, shown, strict=True) if s.time is None]
        taus.append(tau(hidden, rows, "position"))
        for document in (d for d in hidden if rows[d]["estimated_time"]):
            low, high = span_of(rows[document])
            held.append(low <= seconds(document.time) <= high)
            widths.append((high - low) / max(1, seconds(cluster[-1].time) - seconds(cluster[0].time)))
    return fmean(taus), fmean(held or [0]), median(widths or [0])


def measure_timeline(program: Path, clusters: list[Cluster], draws: int) -> Row:
    def keep(kept: Callable[[int, int], bool]) -> list[Cluster]:
        return [[d if kept(i, len(c)) else replace(d, time=None) for i, d in enumerate(c)] for c in clusters]

    fifths = ([keep_dates(cluster, DATED_SHARE, seed) for cluster in clusters] for seed in range(draws))
    order, held, width = map(fmean, zip(*(measure_times(program, clusters, f, True) for f in fifths), strict=True))
    early = measure_times(program, clusters, keep(lambda i, n: i < n // 2), False)
    late = measure_times(program, clusters, keep(lambda i, n: i >= n // 2), False)
    first = measure_times(program, clusters, keep(lambda i, n: i < max(2, n // 5)), True)
    return {
        "Tau, a fifth dated": f"{order:.2f}",
        "Width": f"{width:.0%}",
        "Held": f"{held:.0%}",
        "Early half dated": f"{early[1]:.0%}",
        "Late half": f"{late[1]:.0%}",
        "First fifth": f"{first[1]:.0%}",
    }


def misdate(cluster: Cluster, draw: random.Random) -> tuple[Cluster, Document]:
    """The cluster with one document given the date of another at least a third of the cluster away."""
    size = len(cluster)
    moved, to = draw.choice([(a, b) for a, b in itertools.permutations(range(1, size), 2) if abs(a - b) >= size / 3])
    return [replace(d, time=cluster[to].time) if i == moved else d for i, d in enumerate(cluster)], cluster[moved]


def measure_flags(program: Path, clusters: list[Cluster], draws: int) -> Row:
    rows = lookup(run(program, clusters, "walk"), clusters)
    hits = []
    draw = random.Random(0)
    for _ in range(draws):
        given, moved = zip(*(misdate(cluster, draw) for cluster in clusters), strict=True)
        flagged = lookup(run(program, given, "walk"), clusters)
        hits += [flagged[d]["date_contradicted"] == "1" for d in moved]
    return {
        "Right dates flagged": f"{fmean(r['date_contradicted'] == '1' for r in rows.values()):.1%}",
        "Wrong dates flagged": f"{fmean(hits):.0%}",
    }


def make_chain(size: int) -> Cluster:
    """Texts of 300 words, each made from the one before by six edits."""
    draw = random.Random(0)

    def word() -> str:  # By Zipf's law.
        return f"w{int(20_000 ** draw.random())}"

    words = [word() for _ in range(300)]
    cluster: Cluster = []
    for index in range(size):
        for _ in range(6):
            words[draw.randrange(len(words))] = word()
        time = datetime(2000, 1, 1, tzinfo=UTC) + timedelta(hours=index)
        cluster.append(Document("chain", str(index), time.isoformat(), " ".join(words)))
    return cluster


def measure_chain(program: Path, size: int) -> Row:
    cluster = make_chain(size)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    rows = run(program, [keep_dates(cluster, DATED_SHARE)], "walk")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "CPU seconds": f"{after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.1f}",
        "In exactly the right place": f"{fmean(int(r['position']) == int(r['id']) + 1 for r in rows):.0%}",
    }


def print_table(title: str, rows: dict[str, Row]) -> None:
    labels = next(iter(rows.values()))
    print(f"| {title} | {' | '.join(labels)} |\n|---|{'--:|' * len(labels)}")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(row.values())} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--docdyn", type=Path, default=Path("build/bin/docdyn"))
    parser.add_argument("--methods", default="walk,tree,oov,3gram")
    parser.add_argument(
        "--draws",
        type=int,
        default=3,
        help="how often to draw the hidden and the wrong dates",
    )
    parser.add_argument(
        "--chains",
        type=int,
        nargs="+",
        default=[10_000, 100_000],
        help="sizes of cluster to time",
    )
    args = parser.parse_args()
    corpora = {path.stem: read_corpus(path) for path in sorted(args.folder.glob("*.jsonl"))}
    if not corpora:
        parser.error(f"{args.folder} has no *.jsonl file")
    program = args.docdyn.resolve()
    print_table(
        "Mean tau",
        {name: measure_methods(program, c, args.methods) for name, c in corpora.items()},
    )
    print_table(
        "Some dated",
        {name: measure_timeline(program, c, args.draws) for name, c in corpora.items()},
    )
    print_table(
        "All dated",
        {name: measure_flags(program, c, args.draws) for name, c in corpora.items()},
    )
    print_table(
        "One chain",
        {f"{size:,} texts": measure_chain(program, size) for size in args.chains},
    )


if __name__ == "__main__":
    main()
