import html
import tempfile
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import grpc
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from docdyn._connection import Response
from docdyn._credentials import StrPath
from docdyn._documents import Documents, read
from docdyn._error import Error
from docdyn._progress import note
from docdyn._tables import frame_of
from docdyn.v1 import job_pb2, results_pb2
from docdyn.v1 import job_service_pb2 as api


class Matrix(NamedTuple):
    """Word edit distances, with the id of each row and column. Their order is not the input's."""

    ids: list[str]
    distances: NDArray[np.unsignedinteger[Any]]


def tell_outcome(job: job_pb2.Job) -> None:
    for message in job.messages:
        note(message)
    if count := job.failed_cluster_count:
        warnings.warn(f"{count} of the clusters failed; clusters() says why", stacklevel=3)


class Results(ABC):
    """What a study found, whether it ran in this process or on a coordinator. A notebook shows it as the report."""

    def __init__(self, input_flags: Sequence[str]) -> None:
        self._input_flags = list(input_flags)

    @abstractmethod
    def _read(
        self, call: str, request: Any, kind: type[Response], consume: Callable[[Response], None], resumes: bool
    ) -> None:
        """Makes a call of JobService. If it `resumes`, `consume` keeps `request` at the place to go on from."""

    def table(
        self, name: str, cluster: str = "", *, datetimes: bool = True, texts: Documents | None = None
    ) -> pd.DataFrame:
        """Any table that `docdyn run` writes, by its name without ".tsv", for one cluster or for all.

        Args:
            datetimes: Gives times in UTC, a period by its first date. Otherwise they are text, as in the file.
            texts: The study's documents again, to add a column `text` to a table that has ids.
        """
        request = api.ReadTableRequest(table=name, cluster=cluster)
        slices = []

        def keep(part: results_pb2.TableSlice) -> None:
            slices.append(part)
            request.first_row = part.first_row + part.row_count

        self._read("ReadTable", request, results_pb2.TableSlice, keep, resumes=True)
        table = frame_of(slices, datetimes)
        return table if texts is None else self._with_texts(table, texts)

    def timeline(self, cluster: str = "", *, datetimes: bool = True, texts: Documents | None = None) -> pd.DataFrame:
        """A row for each document, in the order of time. The arguments are those of `table`."""
        return self.table("timeline", cluster, datetimes=datetimes, texts=texts)

    def rankings(self, cluster: str = "", *, texts: Documents | None = None) -> pd.DataFrame:
        """A row for each method and document."""
        return self.table("rankings", cluster, texts=texts)

    def evaluation(self) -> pd.DataFrame:
        """Kendall's tau against the known times, for each cluster and method."""
        return self.table("evaluation")

    def summary(self) -> pd.DataFrame:
        """Each method's median tau over the clusters."""
        return self.table("summary")

    def clusters(self, *, datetimes: bool = True) -> pd.DataFrame:
        """A row for each cluster, with a list of its notes, and any error."""
        table = self.table("clusters", datetimes=datetimes)
        return table.assign(notes=pd.Series([text.split(" | ") if text else [] for text in table.notes.fillna("")]))

    def matrix(self, cluster: str = "all", name: str = "distances") -> Matrix:
        """A cluster's distances, or with "distances-summN" those of its summaries."""
        ids: list[str] = []
        self._read(
            "ReadDocuments",
            api.ReadDocumentsRequest(cluster=cluster or "all"),
            api.ReadDocumentsResponse,
            lambda part: ids.extend(document.id for document in part.documents),
            resumes=False,
        )
        request = api.ReadMatrixRequest(cluster=cluster, matrix=name)
        distances = np.empty((0, 0), np.uint16)

        def fill(part: results_pb2.MatrixSlice) -> None:
            nonlocal distances
            rows = np.frombuffer(part.entries, f"<u{part.entry_bytes}").reshape(-1, part.column_count)
            if part.first_row == 0:
                distances = np.empty((part.column_count, part.column_count), rows.dtype)
            request.first_row = part.first_row + len(rows)
            distances[part.first_row : request.first_row] = rows

        self._read("ReadMatrix", request, results_pb2.MatrixSlice, fill, resumes=True)
        return Matrix(ids, distances)

    def newick(self, cluster: str = "all", method: str = "tree") -> str:
        """A cluster's tree, with ids for labels."""
        parts: list[results_pb2.Tree] = []
        request = api.ReadTreeRequest(cluster=cluster, method=method, newick=True)
        self._read("ReadTree", request, results_pb2.Tree, parts.append, resumes=False)
        return b"".join(part.newick for part in parts).decode()

    def read_file(self, file: str) -> bytes:
        """One of the files that `docdyn run` writes, such as "report.html"."""
        chunks: list[api.FileChunk] = []
        self._read_files(api.ReadFilesRequest(start_file=file, single_file=True), chunks.append)
        return b"".join(chunk.data for chunk in chunks)

    def download(self, folder: StrPath) -> None:
        """Writes all those files to a new or empty folder, which appears only when it is whole."""
        folder = Path(folder).resolve()
        if folder.exists() and any(folder.iterdir()):
            raise FileExistsError(f"{folder} is not empty")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.") as staging:
            draft = Path(staging, folder.name)

            def write(chunk: api.FileChunk) -> None:
                path = (draft / chunk.file).resolve()
                if draft not in path.parents:
                    raise Error(grpc.StatusCode.DATA_LOSS, f"the coordinator sent a file named {chunk.file!r}")
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(chunk.data)

            self._read_files(api.ReadFilesRequest(), write)
            draft.rename(folder)

    def _repr_html_(self) -> str | None:
        try:
            page = self.read_file("report.html").decode()
        except Error:
            return None  # There is no report, or none yet.
        return (
            '<iframe title="docdyn report" sandbox="allow-scripts allow-downloads"'
            f' style="width: 100%; height: 700px; border: 0" srcdoc="{html.escape(page)}"></iframe>'
        )

    def _read_files(self, request: api.ReadFilesRequest, consume: Callable[[api.FileChunk], None]) -> None:
        def advance(chunk: api.FileChunk) -> None:
            request.start_file = chunk.file
            request.offset = chunk.offset + len(chunk.data)
            consume(chunk)

        self._read("ReadFiles", request, api.FileChunk, advance, resumes=True)

    def _with_texts(self, table: pd.DataFrame, documents: Documents) -> pd.DataFrame:
        if "id" not in table:
            raise ValueError("texts can only be added to a table that has ids")
        texts: dict[tuple[str, str], str] = {}

        def keep(serialized: bytes) -> None:
            document = job_pb2.Document.FromString(serialized)
            texts[document.cluster or "all", document.id] = document.text

        def text_of(cluster: str, id_: str) -> str:
            # A cluster that docdyn found is named NAME, or GIVEN/NAME.
            given = cluster.rpartition("/")[0] or "all"
            if (text := texts.get((cluster, id_), texts.get((given, id_)))) is None:
                raise ValueError(f"the texts given have no document {id_!r} of the cluster {cluster!r}")
            return text

        read(documents, self._input_flags, keep, quiet=True)
        keys = zip(table["cluster" if "cluster" in table else "given_cluster"].fillna("all"), table.id, strict=True)
        # Some tables have a `text` of their own, such as a sentence.
        return table.assign(**{"document_text" if "text" in table else "text": [text_of(*key) for key in keys]})
