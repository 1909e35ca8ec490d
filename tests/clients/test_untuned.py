"""The generated stubs on a channel with gRPC's defaults, which take no response over 4 MiB."""

import threading

import grpc
import numpy as np
from deployment import STORY, Deployment

import docdyn
from docdyn.v1 import job_service_pb2 as api
from docdyn.v1.job_pb2 import Job
from docdyn.v1.job_service_pb2_grpc import JobServiceStub


def authorization(deployment: Deployment) -> list[tuple[str, str]]:
    return [("authorization", "Bearer " + deployment.token_file.read_text().strip())]


def test_quiet_watch_survives_pings(idle: Deployment) -> None:
    # By default a gRPC server hangs up on the third ping that comes too soon.
    pings = [("grpc.keepalive_time_ms", 100), ("grpc.http2.max_pings_without_data", 0)]
    job = idle.client().submit(STORY)
    worker = threading.Timer(6, idle.start_worker)
    worker.start()
    try:
        with grpc.insecure_channel(idle.address, pings) as channel:
            request = api.WatchJobRequest(name=job.name)
            *_, last = JobServiceStub(channel).WatchJob(request, metadata=authorization(idle), timeout=60)
    finally:
        worker.join()
    assert last.state == Job.STATE_SUCCEEDED


def test_downloads_a_1_gb_matrix(secure: Deployment, client: docdyn.Client) -> None:
    count, base = 23_000, 200
    documents = ({"id": i, "text": f"a{i // base} b{i % base}"} for i in range(count))
    job = client.submit(documents, distances_only=True).wait()
    with grpc.secure_channel(secure.address, grpc.ssl_channel_credentials(secure.certificate.read_bytes())) as channel:
        stub = JobServiceStub(channel)
        parts = stub.ReadDocuments(api.ReadDocumentsRequest(job=job.name), metadata=authorization(secure))
        words = np.array([divmod(int(document.id), base) for part in parts for document in part.documents], np.uint8)
        first, second = words.T.copy()
        received = 0
        for part in stub.ReadMatrix(api.ReadMatrixRequest(job=job.name), metadata=authorization(secure)):
            rows = np.frombuffer(part.entries, "<u2").reshape(-1, count)
            here = slice(part.first_row, part.first_row + len(rows))
            assert np.array_equal(
                rows, np.add(first[here, None] != first, second[here, None] != second, dtype=np.uint8)
            )
            received += rows.nbytes
    job.delete()
    assert received == 2 * count**2 > 10**9
