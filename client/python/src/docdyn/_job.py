from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self

import grpc
from google.protobuf.empty_pb2 import Empty

from docdyn._connection import Connection, Response
from docdyn._error import Error, error_of
from docdyn._progress import ProgressLine, note
from docdyn._results import Results, tell_outcome
from docdyn.v1 import job_pb2
from docdyn.v1 import job_service_pb2 as api


class Job(Results):
    """A job on a coordinator. Its results can be read once `wait` has returned.

    Attributes:
        status: The job as last seen, which `watch`, `wait` and `cancel` update.
    """

    def __init__(self, connection: Connection, status: job_pb2.Job, input_flags: Sequence[str] = ()) -> None:
        super().__init__(input_flags)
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
            raise error_of(self.status.error.code, f"{self.name} failed: {self.status.error.message}")
        if self.status.state != job_pb2.Job.STATE_SUCCEEDED:
            raise Error(grpc.StatusCode.CANCELLED, f"{self.name} was cancelled")
        tell_outcome(self.status)

    def wait(self, *, progress: bool | None = None) -> Self:
        """Watches the job to its end, and says if it has to wait for anything, such as workers.

        Args:
            progress: Whether to show it. By default, only in a terminal or a notebook.
        """
        waits = set()
        with ProgressLine(progress) as line:
            for step in self.watch():
                if step.stage.startswith("waiting") and step.stage not in waits:
                    waits.add(step.stage)
                    note(f"{self.name} is {step.stage}")
                line.update(step.stage, step.fraction)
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

    def _read(
        self, call: str, request: Any, kind: type[Response], consume: Callable[[Response], None], resumes: bool
    ) -> None:
        request.job = self.name
        read = self._connection.stream if resumes else self._connection.read_all
        for part in read(getattr(self._stub, call), request, kind):
            consume(part)
