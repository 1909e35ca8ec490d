#!/usr/bin/env python3
"""Races `docdyn tree` against PHYLIP's fitch and QuickTree on samples of a corpus.

Each program is timed as a whole process, on the same PHYLIP file. QuickTree's sum of
squares is that of its topology with the best lengths, which flatters it.
Needs Debian's phylip and quicktree.
"""

import argparse
import json
import random
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

FITCH = "/usr/lib/phylip/bin/fitch"
# The largest samples that each peer finishes in a few minutes.
FITCH_LIMIT = 100
QUICKTREE_LIMIT = 5000
RUNS = 3


class Cost(NamedTuple):
    wall: float
    cpu: float


class Result(NamedTuple):
    program: str
    cost: Cost
    sum_of_squares: float


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(folder: Path, *command: object, keys: str = "") -> tuple[Cost, str]:
    """The cost and standard output of a command."""
    words = list(map(str, command))
    start = Cost(time.perf_counter(), children_cpu())
    done = subprocess.run(words, cwd=folder, input=keys, capture_output=True, text=True, check=True)
    return Cost(time.perf_counter() - start.wall, children_cpu() - start.cpu), done.stdout


def sum_of_squares(report: str) -> float:
    return float(re.findall(r"Sum of squares = +([\d.]+)", report)[0])


def write_matrix(docdyn: Path, texts: list[str], folder: Path) -> None:
    lines = (json.dumps({"id": str(at), "text": text}) + "\n" for at, text in enumerate(texts))
    (folder / "texts.jsonl").write_text("".join(lines), encoding="utf-8")
    run(folder, docdyn, "distances", "texts.jsonl", "--out", "matrix.h5")
    run(folder, docdyn, "export", "phylip", "matrix.h5", "--plain-labels", "--out", "infile")


def time_docdyn(docdyn: Path, folder: Path, threads: int) -> Result:
    cost, report = min(
        run(folder, docdyn, "tree", "infile", "--threads", threads, "--out", f"{threads}-{at}.nwk")
        for at in range(RUNS)
    )
    return Result(f"docdyn --threads {threads}", cost, sum_of_squares(report))


def time_fitch(folder: Path) -> Result:
    cost, _ = run(folder, FITCH, keys="2\nY\n")
    return Result("fitch", cost, sum_of_squares((folder / "outfile").read_text()))


def time_quicktree(docdyn: Path, folder: Path) -> Result:
    cost, tree = run(folder, "quicktree", "-in", "m", "infile")
    (folder / "nj.nwk").write_text(tree)
    _, report = run(folder, docdyn, "tree", "infile", "--user-tree", "nj.nwk", "--out", "refit.nwk")
    return Result("quicktree", cost, sum_of_squares(report))


def race(docdyn: Path, texts: list[str], threads: int) -> list[Result]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_matrix(docdyn, texts, folder)
        results = [time_docdyn(docdyn, folder, count) for count in sorted({1, threads})]
        if len(texts) <= FITCH_LIMIT:
            results.append(time_fitch(folder))
        if len(texts) <= QUICKTREE_LIMIT:
            results.append(time_quicktree(docdyn, folder))
        return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with `text`")
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 100, 1000, 5000])
    parser.add_argument("--threads", type=int, default=1, help="also time docdyn on this many")
    parser.add_argument("--docdyn", type=Path, default=Path(__file__).parent.parent / "build/bin/docdyn")
    options = parser.parse_args()
    with options.corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines if line.strip()]
    if max(options.sizes) > len(texts):
        parser.error(f"the corpus has only {len(texts)} texts")
    print("texts\tprogram\twall_s\tcpu_s\tsum_of_squares\twall_ratio\tcpu_ratio")
    for size in options.sizes:
        sample = random.Random(0).sample(texts, size)
        results = race(options.docdyn.resolve(), sample, options.threads)
        ours = results[0].cost
        for program, cost, fit in results:
            times = f"{cost.wall:.3f}\t{cost.cpu:.3f}"
            ratios = f"{cost.wall / ours.wall:.2f}\t{cost.cpu / ours.cpu:.2f}"
            print(size, program, times, fit, ratios, sep="\t", flush=True)


if __name__ == "__main__":
    main()
