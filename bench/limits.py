#!/usr/bin/env python3
"""Compares the estimates of --dry-run with the memory and disk that runs really take.

Each odd shape of input is run at two sizes, locally or through a coordinator. It fails if a
run takes more than its estimate.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from scale import field, server

Row = dict[str, object]
UNITS = {"B": 1, "bytes": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9}


@dataclass(frozen=True)
class Shape:
    rows: Callable[[list[str], int], Iterator[Row]]
    size: int  # The larger one.
    flags: tuple[str, ...] = ()
    workers: int = 0  # Without any, the run is local.


def clusters_of(count: int) -> Callable[[list[str], int], Iterator[Row]]:
    def rows(texts: list[str], size: int) -> Iterator[Row]:
        for i in range(size):
            yield {"cluster": str(i // count), "id": str(i), "time": 10**9 + 60 * i, "text": texts[i % len(texts)]}

    return rows


def wide(texts: list[str], size: int) -> Iterator[Row]:
    for row in clusters_of(size)(texts, size):
        yield row | {"html": "<p>" * 66_000}


def long_versions(texts: list[str], size: int) -> Iterator[Row]:
    rng = random.Random(0)
    parts = texts[:size]
    for i in range(20):
        parts[rng.randrange(len(parts))] = rng.choice(texts)
        yield {"id": str(i), "time": 2000 + i, "text": " ".join(parts)}


def spliced(texts: list[str], size: int) -> Iterator[Row]:
    rng = random.Random(0)
    for i in range(size):
        yield {"id": str(i), "root": i == 0, "text": " ".join(text[:400] for text in rng.sample(texts, 2))}


def han(texts: list[str], size: int) -> Iterator[Row]:
    """Every word is one character of three bytes, with no space."""
    for row in spliced(texts, size):
        yield row | {"text": "".join(chr(0x4E00 + sum(map(ord, word)) % 5000) for word in str(row["text"]).split())}


SHAPES = {
    "wide-fields": Shape(wide, 2_000),
    "tiny-clusters": Shape(clusters_of(2), 200_000),
    "one-cluster": Shape(spliced, 16_000),
    "no-matrix": Shape(spliced, 200_000, ("--methods", "walk")),
    "han": Shape(han, 200_000, ("--methods", "walk")),
    "long-versions": Shape(long_versions, 4_000),
    "paper": Shape(spliced, 4_000, ("--methods", "paper")),
    "trace": Shape(spliced, 40_000, ("--methods", "walk", "--trace")),
    "find-clusters": Shape(spliced, 200_000, ("--methods", "walk", "--find-clusters")),
    "six-workers": Shape(clusters_of(3_000), 36_000, ("--memory", "300MB"), workers=6),
}


def estimates(command: list[str | Path]) -> list[float]:
    printed = subprocess.run([*command, "--dry-run"], capture_output=True, text=True, check=True).stdout
    return [float(number) * UNITS[unit] for number, unit in re.findall(r"up to ([\d.]+) (\w+)", printed)]


def journals(stored: Path) -> Iterator[Path]:
    """A job's, or that in a local run's hidden folder."""
    yield from stored.glob("*/tasks.log")
    yield from stored.glob(".*/*/tasks.log")


def use(command: list[str | Path], watched: int | None, stored: Path) -> list[float]:
    """The peak memory of the command or of `watched`, and the disk that its journal and results take."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    memory = journal = 0
    while process.poll() is None:
        with suppress(OSError, IndexError):
            memory = 1024 * int(field(r"VmHWM:\s*(\d+)", Path(f"/proc/{watched or process.pid}/status")))
            journal = max([journal, *(log.stat().st_size for log in journals(stored))])
        time.sleep(0.01)
    if process.returncode != 0:
        sys.exit("docdyn failed")
    return [memory, journal + sum(512 * path.stat().st_blocks for path in stored.rglob("*"))]


def measure(programs: Path, texts: list[str], shape: Shape, size: int) -> list[tuple[float, float]]:
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        corpus, stored, coordinator = folder / "corpus.jsonl", folder / "out", None
        with corpus.open("w", encoding="utf-8") as lines:
            lines.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in shape.rows(texts, size))
        command: list[str | Path] = [programs / "docdyn", "run", corpus, "--out", stored, "--threads", "2"]
        if shape.workers:
            log, stored = folder / "log", folder / "data/jobs"
            serve: list[str | Path] = [programs / "docdyn-coordinator", "--listen", "127.0.0.1:0", *shape.flags]
            coordinator = stack.enter_context(server([*serve, "--data-dir", stored.parent], log, "listening"))
            reach = ["--coordinator", field('address="(.*?)"', log)]
            for index in range(shape.workers):
                work: list[str | Path] = [programs / "docdyn-worker", "--threads", "1", *reach]
                stack.enter_context(server(work, folder / f"{index}.log", "joined"))
            command += reach
        else:
            command += shape.flags
        return list(zip(estimates(command), use(command, coordinator, stored), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with `text`: 10,000 short articles")
    parser.add_argument("shapes", nargs="+", choices=[*SHAPES, "all"])
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin")
    given = parser.parse_args()
    with given.corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    print("| Shape | Size | Memory estimated, MB | Used | Disk estimated, MB | Used |\n|---|--:|--:|--:|--:|--:|")
    exceeded = []
    for name in SHAPES if "all" in given.shapes else given.shapes:
        for size in (round(given.scale * SHAPES[name].size / part) for part in (4, 1)):
            pairs = measure(given.bin, texts, SHAPES[name], size)
            cells = " | ".join(f"{figure / 1e6:,.0f}" for pair in pairs for figure in pair)
            print(f"| `{name}` | {size:,} | {cells} |", flush=True)
            exceeded += [name for estimate, used in pairs if used > estimate]
    if exceeded:
        sys.exit(f"used more than estimated: {', '.join(exceeded)}")


if __name__ == "__main__":
    main()
