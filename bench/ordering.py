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
from collections.abc import Iterable, Sequence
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


def run(program: Path, clusters: Iterable[Cluster], methods: str, table: str = "timeline") -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "input.jsonl"), Path(folder, "out")
        with source.open("w", encoding="utf-8") as lines:
            for cluster in clusters:
                for index, document in enumerate(cluster):
                    fields = {key: value for key, value in vars(document).items() if value is not None}
                    print(json.dumps({**fields, "root": index == 0}), file=lines)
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


def measure_timeline(program: Path, clusters: list[Cluster], draws: int) -> Row:
    taus, covered, errors, widths = [], [], [], []
    for seed in range(draws):
        given = [keep_dates(cluster, DATED_SHARE, seed) for cluster in clusters]
        rows = lookup(run(program, given, "walk"), clusters)
        for cluster, shown in zip(clusters, given, strict=True):
            hidden = [d for d, s in zip(cluster, shown, strict=True) if s.time is None]
            taus.append(tau(hidden, rows, "position"))
            span = seconds(cluster[-1].time) - seconds(cluster[0].time)
            for document in (d for d in hidden if rows[d]["earliest"]):
                low, guess, high = (seconds(rows[document][c]) for c in ("earliest", "estimated_time", "latest"))
                truth = seconds(document.time)
                covered.append(low <= truth <= high)
                errors.append(abs(guess - truth) / span)
                widths.append((high - low) / span)
    return {
        "Mean tau of the undated": f"{fmean(taus):.2f}",
        "Median error of `estimated_time`, of the span": f"{median(errors):.0%}",
        "Median width of the interval, of the span": f"{median(widths):.0%}",
        "Intervals that hold the true time": f"{fmean(covered):.0%}",
    }


def misdate(cluster: Cluster, draw: random.Random) -> tuple[Cluster, Document]:
    """The cluster with one document given the date of another at least a third of the cluster away."""
    size = len(cluster)
    moved, to = draw.choice([(a, b) for a, b in itertools.permutations(range(1, size), 2) if abs(a - b) >= size / 3])
    return [replace(d, time=cluster[to].time) if i == moved else d for i, d in enumerate(cluster)], cluster[moved]


def measure_flags(program: Path, clusters: list[Cluster], draws: int) -> Row:
    rows = lookup(run(program, clusters, "distance"), clusters)
    hits = []
    draw = random.Random(0)
    for _ in range(draws):
        given, moved = zip(*(misdate(cluster, draw) for cluster in clusters), strict=True)
        flagged = lookup(run(program, given, "walk"), clusters)
        hits += [flagged[d]["date_contradicted"] == "1" for d in moved]
    steps = [pair for cluster in clusters for pair in itertools.pairwise(cluster)]
    return {
        "Right dates flagged": f"{fmean(r['date_contradicted'] == '1' for r in rows.values()):.1%}",
        "Wrong dates flagged": f"{fmean(hits):.0%}",
        "Flagged as fragments": f"{fmean(r['fragment'] == '1' for r in rows.values()):.0%}",
        "Has a parent": f"{fmean(bool(rows[d]['parent']) for _, d in steps):.0%}",
        "Parent is the document before": f"{fmean(rows[d]['parent'] == before.id for before, d in steps):.0%}",
    }


def make_copies(name: str, size: int, edits: int, reach: int) -> tuple[Cluster, dict[Document, str]]:
    """Texts of about 300 words, each made from one of the `reach` before it, and the id of that source."""
    draw = random.Random(name)

    def word() -> str:  # By Zipf's law.
        return f"w{int(20_000 ** draw.random())}"

    cluster: Cluster = []
    sources = {}
    for index in range(size):
        source = draw.choice(cluster[-reach:]) if cluster else None
        words = source.text.split() if source else [word() for _ in range(300)]
        for _ in range(edits):
            at = draw.randrange(len(words))
            removed, added = draw.choice([(1, 1), (1, 1), (0, 1), (1, 0)] if len(words) > 250 else [(0, 1)])
            words[at : at + removed] = [word() for _ in range(added)]
        time = datetime(2000, 1, 1, tzinfo=UTC) + timedelta(hours=index)
        cluster.append(Document(name, str(index), time.isoformat(), " ".join(words)))
        if source:
            sources[cluster[-1]] = source.id
    return cluster, sources


def measure_branching(program: Path, edits: int) -> Row:
    families = [make_copies(f"family{i}", 50, edits, reach=50) for i in range(20)]
    clusters = [cluster for cluster, _ in families]
    found = {}
    for label, share in (
        ("All dated", 1),
        ("A fifth dated", DATED_SHARE),
        ("Only the root", 0),
    ):
        rows = lookup(run(program, (keep_dates(c, share) for c in clusters), "distance"), clusters)
        right = [rows[d]["parent"] == source for _, sources in families for d, source in sources.items()]
        found[label] = f"{fmean(right):.0%}"
    return found


def measure_chain(program: Path, size: int) -> Row:
    cluster, _ = make_copies("chain", size, edits=6, reach=1)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    rows = run(program, [keep_dates(cluster, DATED_SHARE)], "walk")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return {
        "CPU seconds": f"{after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.1f}",
        "In exactly the right place": f"{fmean(int(r['position']) == int(r['id']) + 1 for r in rows):.0%}",
    }


def print_table(title: str, columns: dict[str, Row]) -> None:
    print(f"| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for label in next(iter(columns.values())):
        print(f"| {label} | {' | '.join(column[label] for column in columns.values())} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--docdyn", type=Path, default=Path("build/bin/docdyn"))
    parser.add_argument("--methods", default="all")
    parser.add_argument(
        "--draws",
        type=int,
        default=20,
        help="how often to draw the hidden and the wrong dates",
    )
    parser.add_argument(
        "--chains",
        type=int,
        nargs="+",
        default=[10_000, 50_000],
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
        "A fifth dated",
        {name: measure_timeline(program, c, args.draws) for name, c in corpora.items()},
    )
    print_table(
        "All dated",
        {name: measure_flags(program, c, args.draws) for name, c in corpora.items()},
    )
    print_table(
        "True parent found",
        {f"{edits} edits": measure_branching(program, edits) for edits in (3, 30, 90)},
    )
    print_table(
        "One chain",
        {f"{size:,} texts": measure_chain(program, size) for size in args.chains},
    )


if __name__ == "__main__":
    main()
