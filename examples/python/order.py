"""Prints text files in the order in which they were probably written. The first file is known to be the earliest."""

import sys
from pathlib import Path

import docdyn

paths = [Path(argument) for argument in sys.argv[1:]]
documents = ({"id": path.name, "text": path.read_text("utf-8"), "root": path == paths[0]} for path in paths)
job = docdyn.Client().submit(documents).wait()
for row in job.timeline().itertuples():
    print(f"{row.position}. {row.id} ({row.words} words)")
