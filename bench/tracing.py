#!/usr/bin/env python3
"""Times default runs of remixed corpora with and without --trace, and searches of the result."""

import argparse
import shutil
import tempfile
from pathlib import Path

from remix import Shape, read_sentences, write_corpus
from scale import run

SHAPES = {
    "articles-small": Shape(clusters=200, texts=50, words=300),
    "articles": Shape(clusters=2_000, texts=50, words=300),
    "articles-tenfold": Shape(clusters=20_000, texts=50, words=300),
    "versions": Shape(clusters=1, texts=500, words=10_000, change=0.02, evolving=False),
    "versions-tenfold": Shape(clusters=1, texts=5_000, words=10_000, change=0.02, evolving=False),
}
# A common word, a word that no text has, and words that seldom share a sentence.
SEARCHES = ("said", "xyzzy", "oil price bank")


def measure(docdyn: Path, sentences: list[str], shape: Shape, flags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        corpus, out = Path(name, "corpus.jsonl"), Path(name, "out")
        with corpus.open("w", encoding="utf-8") as lines:
            write_corpus(sentences, shape, lines)
        command: list[str | Path] = [docdyn, "run", corpus, "--out", out, *flags]
        print(f"  without --trace: {run(command, [])}", flush=True)
        shutil.rmtree(out)
        print(f"  with --trace: {run([*command, '--trace'], [])}", flush=True)
        for words in SEARCHES:
            print(f"  trace {words!r}: {run([docdyn, 'trace', out, words], [])}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with `text`")
    parser.add_argument("shapes", nargs="+", choices=SHAPES)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin")
    parser.add_argument("--threads", default="2")
    parser.add_argument("--methods", help="Such as `length`, to leave out the distances")
    given = parser.parse_args()
    flags = ["--threads", given.threads, *(["--methods", given.methods] if given.methods else [])]
    sentences = read_sentences(given.corpus)
    for name in given.shapes:
        print(name, flush=True)
        measure(given.bin / "docdyn", sentences, SHAPES[name], flags)


if __name__ == "__main__":
    main()
