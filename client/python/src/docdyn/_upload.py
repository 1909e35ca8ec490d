import uuid
from collections.abc import Iterable
from contextlib import suppress

import grpc

from docdyn._connection import Connection
from docdyn._documents import Documents, read
from docdyn._error import Error
from docdyn._job import Job
from docdyn._options import SortedOptions
from docdyn.v1 import job_pb2
from docdyn.v1 import job_service_pb2 as api

# Proxies such as nginx refuse a request of over 1 MiB by default. A larger document goes alone.
_BATCH_BYTES = 1_000_000
_FRAMING_BYTES = 4  # Around each document.


class Upload:
    """Makes one job, sending its documents a batch at a time as they are read. A single batch takes a single call."""

    def __init__(self, connection: Connection, options: SortedOptions, request_id: str | None, dry_run: bool) -> None:
        self._connection = connection
        self._stub = connection.stub
        self._options = options
        self._request_id = request_id
        self._dry_run = dry_run
        self._batch: list[job_pb2.Document] = []
        self._batch_bytes = 0
        self._sent = 0
        self._receiver: job_pb2.Job | None = None  # Takes the batches, once there is more than one.
        self._started: job_pb2.Job | None = None  # The request id's job, if it had started already.

    def send(self, documents: Documents) -> job_pb2.Job:
        keep = False
        try:
            read(documents, self._options.input_flags, self._add)
            if self._receiver is None:
                return self._create(self._request_id, documents=self._batch, validate_only=self._dry_run)
            name = self._append()
            keep = not (self._dry_run or self._started)
            start = api.StartJobRequest(name=name, document_count=self._sent, validate_only=not keep)
            job = self._connection.call(self._stub.StartJob, start, job_pb2.Job)
        except Error as error:
            # An upload that was cut off can be resumed, and one with other documents is somebody else's.
            keep = error.code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.ALREADY_EXISTS)
            raise
        except KeyboardInterrupt:
            keep = True  # Deleting could mean waiting out an outage. An idle upload expires.
            raise
        finally:
            if self._receiver and not keep:
                with suppress(Error):
                    Job(self._connection, self._receiver).delete()
        if self._started and self._started.input_digest != job.input_digest:
            message = f"the request id {self._request_id!r} already made {self._started.name}, with other documents"
            raise Error(grpc.StatusCode.ALREADY_EXISTS, message)
        return self._started or job

    def _add(self, document: bytes) -> None:
        size = len(document) + _FRAMING_BYTES
        if self._batch and self._batch_bytes + size > _BATCH_BYTES:
            self._append()
        self._batch.append(job_pb2.Document.FromString(document))
        self._batch_bytes += size

    def _append(self) -> str:
        """Sends the batch, and returns the name of the job that took it."""
        if self._receiver is None:
            job = self._create(self._request_id, more_documents=True)
            if job.state != job_pb2.Job.STATE_UPLOADING:
                # A dry run tells whether that job has these documents.
                self._started, job = job, self._create(None, more_documents=True)
            self._receiver = job
        request = api.AppendDocumentsRequest(name=self._receiver.name, first_index=self._sent, documents=self._batch)
        self._connection.call(self._stub.AppendDocuments, request, job_pb2.Job)
        self._sent += len(self._batch)
        self._batch, self._batch_bytes = [], 0
        return self._receiver.name

    def _create(
        self,
        request_id: str | None,
        documents: Iterable[job_pb2.Document] = (),
        more_documents: bool = False,
        validate_only: bool = False,
    ) -> job_pb2.Job:
        request = api.CreateJobRequest(
            documents=documents,
            options=self._options.analysis,
            more_documents=more_documents,
            request_id=request_id or uuid.uuid4().hex,
            validate_only=validate_only,
        )
        return self._connection.call(self._stub.CreateJob, request, job_pb2.Job)
