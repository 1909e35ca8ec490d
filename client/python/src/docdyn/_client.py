import os
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Self, TypedDict, Unpack

import grpc

from docdyn._connection import Connection
from docdyn._credentials import Address, StrPath, given_token
from docdyn._documents import Documents, batches, warn_of_unused_times
from docdyn._error import Error
from docdyn._job import Job
from docdyn.v1 import job_pb2
from docdyn.v1 import job_service_pb2 as api


class Options(TypedDict, total=False):
    """The fields of `Options` in job.proto."""

    methods: str | Sequence[str]
    distances_only: bool
    tokenizer: str
    normalize: bool
    power: float
    seed: int
    effort: float
    trace: bool


def _options_message(options: Options) -> job_pb2.Options:
    methods = options.get("methods", ())
    listed: Options = {**options, "methods": methods.split(",") if isinstance(methods, str) else methods}
    return job_pb2.Options(**listed)


class Client:
    """A connection to a coordinator, which threads may share.

    Arguments that are not given come from the variables that the `docdyn` program reads.

    Args:
        address: HOST:PORT. By default DOCDYN_COORDINATOR, or else 127.0.0.1:7460.
        token: The client token. This user's own coordinator on loopback needs none.
        token_file: Holds it. By default DOCDYN_TOKEN_FILE, or else the token is DOCDYN_CLIENT_TOKEN.
        tls_ca: The certificate to trust, in place of gRPC's. By default DOCDYN_TLS_CA.
        insecure: Use no TLS without `tls_ca`, and a token only if one is given. By default DOCDYN_INSECURE.
        patience: Seconds to wait out an outage. By default 5, and 900 once the coordinator has answered.
    """

    def __init__(
        self,
        address: str | None = None,
        *,
        token: str | None = None,
        token_file: StrPath | None = None,
        tls_ca: StrPath | None = None,
        insecure: bool | None = None,
        patience: float | None = None,
    ) -> None:
        if insecure is None:
            insecure = os.environ.get("DOCDYN_INSECURE", "").lower() in ("1", "true", "yes", "on")
        self._connection = Connection(
            Address.parse(address or os.environ.get("DOCDYN_COORDINATOR") or "127.0.0.1:7460"),
            given_token(token, token_file),
            tls_ca or os.environ.get("DOCDYN_TLS_CA"),
            insecure,
            patience,
        )
        self._stub = self._connection.stub

    def close(self) -> None:
        """Disconnects. Jobs go on."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def submit(self, documents: Documents, *, request_id: str | None = None, **options: Unpack[Options]) -> Job:
        """Uploads documents and starts a job, without waiting for it.

        Args:
            documents: A DataFrame, or any iterable of dicts, strings or Document messages. The columns text, id,
                cluster, time, source, root and group are those of job.proto, and others are carried to the results.
            request_id: Submitting the same documents and options under it again returns the same job.
        """
        return Job(self._connection, self._create(documents, _options_message(options), request_id, dry_run=False))

    def dry_run(self, documents: Documents, **options: Unpack[Options]) -> job_pb2.Job:
        """Checks a submission, and returns its counts, resolved options and estimate. Nothing is kept."""
        trial = self._create(documents, _options_message(options), None, dry_run=True)
        trial.ClearField("name")
        return trial

    def get(self, name: str) -> Job:
        """Finds a job by its name, "jobs/ID"."""
        return Job(
            self._connection, self._connection.call(self._stub.GetJob, api.GetJobRequest(name=name), job_pb2.Job)
        )

    def jobs(self) -> Iterator[Job]:
        """Every job, the newest first."""
        request = api.ListJobsRequest()
        while True:
            page = self._connection.call(self._stub.ListJobs, request, api.ListJobsResponse)
            yield from (Job(self._connection, status) for status in page.jobs)
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def _create(
        self, documents: Documents, options: job_pb2.Options, request_id: str | None, dry_run: bool
    ) -> job_pb2.Job:
        remaining = batches(documents)
        first, more = next(remaining)
        warn_of_unused_times(first)
        if not more:
            return self._begin(options, request_id, documents=first, validate_only=dry_run)
        every_batch = chain([first], (batch for batch, _ in remaining))
        job = self._begin(options, request_id, more_documents=True)
        if job.state == job_pb2.Job.STATE_UPLOADING:
            return self._upload(job, every_batch, dry_run)
        # The request id's job has started. A dry run tells whether it has these documents.
        trial = self._upload(self._begin(options, None, more_documents=True), every_batch, dry_run=True)
        if trial.input_digest != job.input_digest:
            raise Error(
                grpc.StatusCode.ALREADY_EXISTS,
                f"the request id {request_id!r} already made {job.name}, with other documents",
            )
        return job

    def _begin(
        self,
        options: job_pb2.Options,
        request_id: str | None,
        documents: Iterable[job_pb2.Document] = (),
        more_documents: bool = False,
        validate_only: bool = False,
    ) -> job_pb2.Job:
        request = api.CreateJobRequest(
            documents=documents,
            options=options,
            more_documents=more_documents,
            request_id=request_id or uuid.uuid4().hex,
            validate_only=validate_only,
        )
        return self._connection.call(self._stub.CreateJob, request, job_pb2.Job)

    def _upload(self, job: job_pb2.Job, every_batch: Iterable[list[job_pb2.Document]], dry_run: bool) -> job_pb2.Job:
        keep = False
        try:
            count = 0
            for batch in every_batch:
                append = api.AppendDocumentsRequest(name=job.name, first_index=count, documents=batch)
                self._connection.call(self._stub.AppendDocuments, append, job_pb2.Job)
                count += len(batch)
            start = api.StartJobRequest(name=job.name, document_count=count, validate_only=dry_run)
            keep = not dry_run
            return self._connection.call(self._stub.StartJob, start, job_pb2.Job)
        except Error as error:
            # An upload that was cut off can be resumed, and one with other documents is somebody else's.
            keep = error.code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.ALREADY_EXISTS)
            raise
        except KeyboardInterrupt:
            keep = True  # Deleting could mean waiting out an outage. An idle upload expires.
            raise
        finally:
            if not keep:
                with suppress(Error):
                    Job(self._connection, job).delete()
