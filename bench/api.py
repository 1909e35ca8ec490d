#!/usr/bin/env python3
"""Times the API through the Python package, and prints a Markdown table.

It needs a coordinator with a worker, and deletes the jobs that it makes. Credentials come from the environment.
"""

import argparse
import logging
import random
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack

import pandas as pd

import docdyn

# Clusters, documents in each, words in each, and options.
STUDIES: list[tuple[tuple[int, int, int], docdyn.Options]] = [
    ((1, 10, 300), {}),
    ((5000, 10, 300), {}),
    ((1, 23_000, 3), {"distances_only": True}),
]
JOBS = 3000
REPEATS = 3


def corpus(clusters: int, documents: int, words: int) -> pd.DataFrame:
    """Each document is the one before with a word changed."""
    generator = random.Random(1)
    vocabulary = [f"w{number}" for number in range(20_000)]
    rows = []
    for cluster in range(clusters):
        text = generator.choices(vocabulary, k=words)
        for number in range(documents):
            text[generator.randrange(words)] = generator.choice(vocabulary)
            rows.append((cluster, number, 1_000_000_000 + number, " ".join(text)))
    return pd.DataFrame(rows, columns=["cluster", "id", "time", "text"])


def best_of_several(action: Callable[[], object]) -> str:
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - start)
    return f"{1000 * min(seconds):,.1f}"


def time_study(client: docdyn.Client, frame: pd.DataFrame, options: docdyn.Options) -> dict[str, str]:
    # A dry run is an upload that starts no work to compete with the next.
    times = {"dry_run": best_of_several(lambda: client.dry_run(frame, **options))}
    with ExitStack() as cleanup:
        job = client.submit(frame, **options)
        cleanup.callback(job.delete)
        job.wait()
        scratch = cleanup.enter_context(tempfile.TemporaryDirectory())
        calls: dict[str, Callable[[], object]] = {
            "get": lambda: client.get(job.name),
            "clusters": job.clusters,
            "timeline": job.timeline,
            "timeline of one cluster": lambda: job.timeline("0"),
            "matrix of one cluster": lambda: job.matrix("0"),
            "download": lambda: job.download(tempfile.mkdtemp(dir=scratch)),
        }
        if not job.status.options.distances_only:
            calls |= {"rankings": job.rankings, "evaluation": job.evaluation, "summary": job.summary}
            calls["newick of one cluster"] = lambda: job.newick("0")
        return times | {name: best_of_several(call) for name, call in calls.items()}


def time_listing(client: docdyn.Client) -> str:
    with ExitStack() as cleanup:
        for _ in range(JOBS):
            cleanup.callback(client.submit(["a", "b"], distances_only=True).wait().delete)
        return best_of_several(lambda: list(client.jobs()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", metavar="HOST:PORT")
    logging.getLogger("docdyn").setLevel(logging.ERROR)
    with docdyn.Client(parser.parse_args().address) as client:
        columns = [time_study(client, corpus(*size), options) for size, options in STUDIES]
        print("| Milliseconds |", " | ".join("{:,} x {:,} x {}".format(*size) for size, _ in STUDIES), "|")
        print("|---|" + "--:|" * len(STUDIES))
        for call in columns[0]:
            print(f"| {call} |", " | ".join(column.get(call, "") for column in columns), "|", flush=True)
        print(f"\nListing {JOBS:,} jobs: {time_listing(client)} ms")


if __name__ == "__main__":
    main()
