"""Studies with no coordinator."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from docdyn import _native
from docdyn._connection import Response
from docdyn._credentials import StrPath
from docdyn._documents import Documents, read
from docdyn._options import Option, sort_options
from docdyn._progress import ProgressLine
from docdyn._results import Results, tell_outcome
from docdyn.v1.job_pb2 import Job


class _Folder(Results):
    """Results that the coordinator's own code reads from a folder."""

    def __init__(self, path: Path, input_flags: Sequence[str] = ()) -> None:
        super().__init__(input_flags)
        self.path = path
        self.description = f"<docdyn.Results {path}>"

    def __repr__(self) -> str:
        return self.description

    def _read(
        self, call: str, request: Any, kind: type[Response], consume: Callable[[Response], None], resumes: bool
    ) -> None:
        answer = getattr(_native, call)
        answer(bytes(self.path), request.SerializeToString(), lambda part: consume(kind.FromString(part)))


def run(
    documents: Documents,
    *,
    threads: int | None = None,
    memory: int | None = None,
    progress: bool | None = None,
    **options: Option,
) -> Results:
    """Orders each cluster's documents in this process, as `docdyn run` does.

    Args:
        documents: A DataFrame; any iterable of dicts, strings or Document messages; or the Path of a file or folder.
        threads: By default, all that the process may use.
        memory: A bound in bytes. By default, all that the process may use.
        progress: Whether to show it. By default, only in a terminal or a notebook.
        options: Those of the command, such as methods="paper" or text_column="body".
    """
    analysis, input_flags = sort_options(options)
    study = _native.Study(analysis.SerializeToString())
    read(documents, input_flags, study.add)
    folder = Path(tempfile.mkdtemp(prefix="docdyn-"))
    results = _Folder(folder / "results", input_flags)
    remove_folder = weakref.finalize(results, shutil.rmtree, folder, ignore_errors=True)
    try:
        with tempfile.TemporaryDirectory(dir=folder) as scratch, ProgressLine(progress) as line:
            job = Job.FromString(study.run(os.fsencode(scratch), bytes(results.path), threads, memory, line.update))
    except BaseException:
        remove_folder()  # A notebook keeps the traceback, and with it `results`.
        raise
    results.description = job.summary.strip() or results.description
    tell_outcome(job)
    return results


def load(folder: StrPath) -> Results:
    """The results in a folder that `docdyn run` or `download` wrote."""
    path = Path(folder).resolve()
    if not (path / "results.h5").is_file():
        raise FileNotFoundError(f"{path} has no results.h5")
    return _Folder(path)
