import io
import tempfile
import warnings
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Self

import grpc
import numpy as np
import pandas as pd
from google.protobuf.empty_pb2 import Empty
from numpy.typing import NDArray

from docdyn import _tables
from docdyn._connection import Connection
from docdyn._credentials import StrPath
from docdyn._error import Error
from docdyn.v1 import job_pb2, results_pb2
from docdyn.v1 import job_service_pb2 as api

_CODES = {code.value[0]: code for code in grpc.StatusCode}


class Matrix(NamedTuple):
    """Word edit distances, with the id of each row and column. Their order is not the input's."""

    ids: list[str]
    distances: NDArray[np.unsignedinteger[Any]]


class Job:
    """A job on a coordinator. Its results can be read once `wait` has returned.

    Attributes:
        status: The job as last seen, which `watch`, `wait` and `cancel` update.
    """

    def __init__(self, connection: Connection, status: job_pb2.Job) -> None:
        self._connection = connection
        self._stub = connection.stub
        self.status = status

    def __repr__(self) -> str:
        return f"<docdyn.Job {self.name} {self.state}>"

    @property
    def name(self) -> str:
        """What `Client.get` and `docdyn jobs` find it by."""
        return self.status.name

    @property
    def state(self) -> str:
        """As last seen: uploading, queued, running, succeeded, failed or cancelled."""
        return job_pb2.Job.State.Name(self.status.state).removeprefix("STATE_").lower()

    def watch(self) -> Iterator[job_pb2.Progress]:
        """Yields progress until the job succeeds, and raises Error if it fails or is cancelled.

        Leaving the loop does not stop the job.
        """
        for status in self._connection.stream(self._stub.WatchJob, api.WatchJobRequest(name=self.name), job_pb2.Job):
            self.status = status
            yield status.progress if status.HasField("progress") else job_pb2.Progress(stage=self.state)
        if self.status.HasField("error"):
            raise Error(_CODES[self.status.error.code], f"{self.name} failed: {self.status.error.message}")
        if self.status.state != job_pb2.Job.STATE_SUCCEEDED:
            raise Error(grpc.StatusCode.CANCELLED, f"{self.name} was cancelled")
        if count := self.status.failed_cluster_count:
            warnings.warn(f"{count} of the clusters of {self.name} failed; clusters() says why", stacklevel=2)

    def wait(self) -> Self:
        """Watches the job to its end."""
        for _ in self.watch():
            pass
        return self

    def cancel(self) -> None:
        """Stops the job and discards its work, unless it has ended."""
        self.status = self._connection.call(self._stub.CancelJob, api.CancelJobRequest(name=self.name), job_pb2.Job)

    def delete(self) -> None:
        """Removes the job with its documents and results, unless it is gone already."""
        try:
            self._connection.call(self._stub.DeleteJob, api.DeleteJobRequest(name=self.name), Empty)
        except Error as error:
            # The first attempt's answer may have been lost.
            if error.code != grpc.StatusCode.NOT_FOUND:
                raise

    def clusters(self) -> pd.DataFrame:
        """A row for each cluster, with its notes and any error."""
        return _tables.clusters(self._clusters())

    def timeline(self, cluster: str = "") -> pd.DataFrame:
        """A row for each document of one cluster or of all, in the order of time."""
        return _tables.timeline(self._documents(cluster))

    def rankings(self, cluster: str = "") -> pd.DataFrame:
        """A row for each method and document of one cluster or of all."""
        return _tables.rankings(self._documents(cluster), self.status.options.methods)

    def evaluation(self) -> pd.DataFrame:
        """Kendall's tau against the known times, for each cluster and method."""
        return _tables.evaluation(self._clusters())

    def summary(self) -> pd.DataFrame:
        """Each method's median tau over the clusters."""
        return pd.read_csv(io.BytesIO(self.read_file("summary.tsv")), sep="\t", float_precision="round_trip")

    def matrix(self, cluster: str = "all", name: str = "distances") -> Matrix:
        """A cluster's distances, or with "distances-summN" those of its summaries."""
        ids = [document.id for _, documents in self._documents(cluster or "all") for document in documents]
        request = api.ReadMatrixRequest(job=self.name, cluster=cluster, matrix=name)
        distances = np.empty((0, 0), np.uint16)
        for part in self._connection.stream(self._stub.ReadMatrix, request, results_pb2.MatrixSlice):
            rows = np.frombuffer(part.entries, f"<u{part.entry_bytes}").reshape(-1, part.column_count)
            if part.first_row == 0:
                distances = np.empty((part.column_count, part.column_count), rows.dtype)
            request.first_row = part.first_row + len(rows)
            distances[part.first_row : request.first_row] = rows
        return Matrix(ids, distances)

    def newick(self, cluster: str = "all", method: str = "tree") -> str:
        """A cluster's tree, with ids for labels."""
        request = api.ReadTreeRequest(job=self.name, cluster=cluster, method=method, newick=True)
        parts = self._connection.read_all(self._stub.ReadTree, request, results_pb2.Tree)
        return b"".join(part.newick for part in parts).decode()

    def read_file(self, file: str) -> bytes:
        """One of the files that `docdyn run` writes, such as "report.html"."""
        request = api.ReadFilesRequest(start_file=file, single_file=True)
        return b"".join(chunk.data for chunk in self._chunks(request))

    def download(self, folder: StrPath) -> None:
        """Writes all those files to a new or empty folder, which appears only when it is whole."""
        folder = Path(folder).resolve()
        if folder.exists() and any(folder.iterdir()):
            raise FileExistsError(f"{folder} is not empty")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.") as staging:
            draft = Path(staging, folder.name)
            for name, chunks in groupby(self._chunks(api.ReadFilesRequest()), lambda chunk: chunk.file):
                path = (draft / name).resolve()
                if draft not in path.parents:
                    raise Error(grpc.StatusCode.DATA_LOSS, f"the coordinator sent a file named {name!r}")
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    file.writelines(chunk.data for chunk in chunks)
            draft.rename(folder)

    def _chunks(self, request: api.ReadFilesRequest) -> Iterator[api.FileChunk]:
        request.job = self.name
        for chunk in self._connection.stream(self._stub.ReadFiles, request, api.FileChunk):
            request.start_file = chunk.file
            request.offset = chunk.offset + len(chunk.data)
            yield chunk

    def _clusters(self) -> Iterator[results_pb2.Cluster]:
        request = api.ListClustersRequest(job=self.name)
        while True:
            page = self._connection.call(self._stub.ListClusters, request, api.ListClustersResponse)
            yield from page.clusters
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def _documents(self, cluster: str) -> _tables.ClusterDocuments:
        request = api.ReadDocumentsRequest(job=self.name, cluster=cluster)
        parts = self._connection.read_all(self._stub.ReadDocuments, request, api.ReadDocumentsResponse)
        for name, group in groupby(parts, lambda part: part.cluster):
            yield name, [document for part in group for document in part.documents]
