#!/usr/bin/env python3
"""Times whole default runs of remixed corpora, locally and through two workers.

Prints the wall time, and the peak memory of the largest process. The two runs must write
the same files.
"""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from remix import Shape, read_sentences, write_corpus

SHAPES = {
    "tiny": Shape(clusters=1, texts=4, words=300),
    # Any two copies differ in about 5% of their words.
    "copies": Shape(clusters=1, texts=40, words=100_000, change=0.022, evolving=False),
    "study-tenth": Shape(clusters=2_000, texts=50, words=300),
    "study": Shape(clusters=20_000, texts=50, words=300),
    "cluster-tenth": Shape(clusters=1, texts=5_000, words=150),
    "cluster": Shape(clusters=1, texts=50_000, words=150),
}


@contextmanager
def server(command: list[str | Path], log: Path, ready: str) -> Iterator[int]:
    """Yields the process id once the log shows the event `ready`."""
    with log.open("w") as sink, subprocess.Popen(command, stderr=sink) as process:
        try:
            while f"event={ready}" not in log.read_text():
                if process.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.05)
            yield process.pid
        finally:
            process.terminate()


def field(pattern: str, file: Path) -> str:
    return str(re.findall(pattern, file.read_text())[0])


def run(command: list[str | Path], servers: list[int]) -> str:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    # A child's own peak would count what this script held when it forked.
    peaks_kb = {}
    while process.poll() is None:
        for pid in (process.pid, *servers):
            status = Path(f"/proc/{pid}/status").read_text()
            for peak in re.findall(r"VmHWM:\s*(\d+)", status):
                peaks_kb[pid] = int(peak)
        time.sleep(min(0.1, 0.001 + (time.perf_counter() - start) / 100))
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        sys.exit("docdyn failed")
    return f"{seconds:.3f} s, {max(peaks_kb.values()) * 1024 / 1e6:.0f} MB"


def take_digest(folder: Path) -> bytes:
    """Of all the files in `folder`, which is then removed."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    shutil.rmtree(folder)
    return digest.digest()


def run_remotely(programs: Path, command: list[str | Path], folder: Path) -> str:
    with ExitStack() as stack:
        log = folder / "coordinator.log"
        flags = ["--listen", "127.0.0.1:0", "--data-dir", f"{folder}/data"]
        coordinator = server([programs / "docdyn-coordinator", *flags], log, "listening")
        servers = [stack.enter_context(coordinator)]
        reach = ["--coordinator", field('address="(.*?)"', log)]
        for name in ("first.log", "second.log"):
            words: list[str | Path] = [programs / "docdyn-worker", "--threads", "1"]
            worker = server([*words, *reach], folder / name, "joined")
            servers.append(stack.enter_context(worker))
        return run([*command, *reach], servers)


def measure(programs: Path, sentences: list[str], shape: Shape) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        corpus, out = folder / "corpus.jsonl", folder / "out"
        with corpus.open("w", encoding="utf-8") as lines:
            write_corpus(sentences, shape, lines)
        os.sync()
        command: list[str | Path] = [programs / "docdyn", "run", corpus, "--out", out]
        local = run([*command, "--threads", "2"], [])
        expected = take_digest(out)
        remote = run_remotely(programs, command, folder)
        if take_digest(out) != expected:
            sys.exit("the local and remote results differ")
    return f"local {local}; two workers {remote}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with `text`")
    parser.add_argument("shapes", nargs="+", choices=SHAPES)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin")
    given = parser.parse_args()
    sentences = read_sentences(given.corpus)
    for name in given.shapes:
        print(f"{name}: {measure(given.bin, sentences, SHAPES[name])}", flush=True)


if __name__ == "__main__":
    main()
