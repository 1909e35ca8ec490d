import os
from collections.abc import Iterator
from typing import Self

from docdyn._connection import Connection
from docdyn._credentials import Address, StrPath, given_token
from docdyn._documents import Documents
from docdyn._job import Job
from docdyn._options import Option, sort_options
from docdyn._upload import Upload
from docdyn.v1 import job_pb2
from docdyn.v1 import job_service_pb2 as api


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

    def submit(self, documents: Documents, *, request_id: str | None = None, **options: Option) -> Job:
        """Uploads documents and starts a job, without waiting for it.

        Args:
            documents: As for `docdyn.run`, and so are the options.
            request_id: Submitting the same documents and options under it again returns the same job.
        """
        chosen = sort_options(options)
        status = Upload(self._connection, chosen, request_id, dry_run=False).send(documents)
        return Job(self._connection, status, chosen.input_flags)

    def dry_run(self, documents: Documents, **options: Option) -> job_pb2.Job:
        """Checks a submission, and returns its counts, resolved options and estimate. Nothing is kept."""
        trial = Upload(self._connection, sort_options(options), None, dry_run=True).send(documents)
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
