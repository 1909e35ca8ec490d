#!/usr/bin/env python3
"""Times docdyn's features through the command line, at one size and at ten times it.

Prints a Markdown table of CPU seconds, the least of several runs on one thread. Growth is
10 for a cost in proportion to the documents, and 100 for one in proportion to their pairs.
Texts are drawn from the corpus; once it runs out, they come again with a word changed.
"""

import argparse
import csv
import gzip
import html
import json
import random
import resource
import subprocess
import tempfile
from pathlib import Path

STORY_SIZE = 20
METHODS = ["length", "oov", "1gram", "3gram", "walk", "distance", "tree"]
METHODS += ["tree-summ1", "tree-summ8", "paper"]
FORMATS = ["a.jsonl", "a.jsonl.gz", "a.json", "a.csv", "a.tsv", "a.sgml", "folder"]
# A dry run only reads and checks the input. `model` reads it and splits it into words.
FEATURES = {
    **{f"Read {name}": f"run {name} --dry-run" for name in FORMATS},
    **{f"Tokenizer {name}": f"model a.jsonl --tokenizer {name}" for name in ("words", "whitespace")},
    **{f"{name}, one cluster": f"run a.jsonl --methods {name}" for name in METHODS},
    f"Default methods, clusters of {STORY_SIZE}": "run stories.jsonl",
    f"paper, clusters of {STORY_SIZE}": "run stories.jsonl --methods paper",
    "Report in full": "report results --input a.jsonl",
    **{f"Export {name}": f"export {name} results" for name in ("newick", "phylip", "svg")},
}


def draw_rows(texts: list[str], count: int) -> list[dict[str, str]]:
    """Dated documents, which are the same on every run."""
    rows = []
    for at in range(count):
        lap, place = divmod(at, len(texts))
        text = texts[place].replace(" ", f" copy{lap} ", 1) if lap else texts[place]
        rows.append({"id": f"d{at}", "time": str(1_000_000_000 + 3600 * at), "text": text})
    return rows


def write_inputs(rows: list[dict[str, str]], folder: Path) -> None:
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    files = {
        "a.jsonl": lines,
        "a.json": json.dumps(rows),
        "stories.jsonl": "".join(
            json.dumps({"cluster": at // STORY_SIZE, **row}) + "\n" for at, row in enumerate(rows)
        ),
        "a.sgml": "".join(
            f"<DOC><DOCNO>{row['id']}</DOCNO><DATE_TIME>{row['time']}</DATE_TIME>\n"
            f"<TEXT>{html.escape(row['text'])}</TEXT></DOC>\n"
            for row in rows
        ),
        **{f"folder/{row['id']}.txt": row["text"] for row in rows},
    }
    (folder / "folder").mkdir()
    for name, contents in files.items():
        (folder / name).write_text(contents, encoding="utf-8")
    (folder / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode(), compresslevel=1))
    for name, dialect in (("a.csv", "excel"), ("a.tsv", "excel-tab")):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, dialect).writerows([rows[0].keys(), *(row.values() for row in rows)])


def cpu_seconds(docdyn: Path, folder: Path, command: str, out: Path) -> float:
    words = command.split()
    threads = ["--threads", "1"] if words[0] == "run" else []
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [docdyn, *words, *threads, "--out", out, "--overwrite"],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        raise SystemExit(f"docdyn {command}: {done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_features(docdyn: Path, rows: list[dict[str, str]], runs: int) -> list[float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(rows, folder)
        cpu_seconds(docdyn, folder, "run a.jsonl", folder / "results")
        return [
            min(cpu_seconds(docdyn, folder, command, folder / f"out{at}") for _ in range(runs))
            for at, command in enumerate(FEATURES.values())
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with `text`")
    parser.add_argument("--size", type=int, default=200, help="documents in the smaller input")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--docdyn", type=Path, default=Path(__file__).parent.parent / "build/bin/docdyn")
    options = parser.parse_args()
    with options.corpus.open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines if line.strip()]
    random.Random(0).shuffle(texts)
    sizes = (options.size, 10 * options.size)
    columns = [time_features(options.docdyn.resolve(), draw_rows(texts, size), options.runs) for size in sizes]
    print(f"| CPU seconds | {sizes[0]:,} documents | {sizes[1]:,} documents | Growth |")
    print("|---|--:|--:|--:|")
    for feature, small, large in zip(FEATURES, *columns, strict=True):
        print(f"| {feature} | {small:.3f} | {large:.3f} | {large / small:.1f} |")


if __name__ == "__main__":
    main()
