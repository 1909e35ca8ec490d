"""A job's life, with and without outages."""

import socket
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from select import select

import grpc
import numpy as np
import pytest
from deployment import STORY, Deployment, wait_until

import docdyn
from docdyn import _connection


def bulky(count: int, word: str = "word") -> Iterator[str]:
    """A megabyte each, and quick to compare."""
    return (f"{word} {index} " + "x" * 2**20 for index in range(count))


@contextmanager
def fails_with(code: grpc.StatusCode, message: str) -> Iterator[None]:
    with pytest.raises(docdyn.Error, match=message) as raised:
        yield
    assert raised.value.code == code


def test_list_cancel_delete(idle: Deployment) -> None:
    client = idle.client()
    older, newer = client.submit(STORY), client.submit(STORY)
    assert [job.name for job in client.jobs()] == [newer.name, older.name]
    with fails_with(grpc.StatusCode.FAILED_PRECONDITION, "no results"):
        older.timeline()

    older.cancel()
    assert older.state == client.get(older.name).state == "cancelled"
    with fails_with(grpc.StatusCode.CANCELLED, "was cancelled"):
        older.wait()

    older.delete()
    older.delete()
    assert [job.name for job in client.jobs()] == [newer.name]
    with fails_with(grpc.StatusCode.NOT_FOUND, older.name):
        client.get(older.name)


def test_more_than_a_page_of_jobs(tmp_path: Path) -> None:
    with closing(Deployment(tmp_path, tls=False, flags=("--max-jobs=1001",))) as deployment:
        deployment.start_coordinator()
        client = deployment.client()
        names = [client.submit(["a"]).name for _ in range(1001)]
        assert [job.name for job in client.jobs()] == names[::-1]
        with fails_with(grpc.StatusCode.RESOURCE_EXHAUSTED, "1001 unfinished jobs"):
            client.submit(["a"])


def test_more_than_a_page_of_clusters(client: docdyn.Client) -> None:
    job = client.submit(({"cluster": index, "text": "a"} for index in range(1001)), distances_only=True).wait()
    assert list(job.clusters().cluster) == sorted(map(str, range(1001)))


@pytest.mark.parametrize("count", [1, 3])
def test_dry_run_keeps_nothing(idle: Deployment, count: int) -> None:
    trial = idle.client().dry_run(bulky(count), methods=["oov"], power=0)
    assert (trial.document_count, [*trial.options.methods], trial.options.power) == (count, ["oov"], 0)
    assert trial.estimate.memory_bytes > 0
    assert not list(idle.client().jobs())


@pytest.mark.parametrize("count", [1, 3])
def test_request_id(client: docdyn.Client, count: int) -> None:
    job = client.submit(bulky(count), request_id=f"run {count}").wait()
    assert client.submit(bulky(count), request_id=f"run {count}").name == job.name
    with fails_with(grpc.StatusCode.ALREADY_EXISTS, "other documents"):
        client.submit(bulky(count, "other"), request_id=f"run {count}")
    assert next(client.jobs()).name == job.name


@pytest.mark.parametrize("bad", [{"text": ["a"]}, {"text": "a", "time": "soon"}])
def test_failed_upload_is_removed(idle: Deployment, bad: dict[str, object]) -> None:
    with pytest.raises(docdyn.InputError, match="document 4"):
        idle.client().submit([*bulky(3), bad])
    assert not list(idle.client().jobs())


def test_upload_larger_than_a_request(idle: Deployment) -> None:
    assert idle.client().submit(bulky(90)).status.document_count == 90


def test_restart_during_upload_and_watch(idle: Deployment) -> None:
    def restart() -> None:
        idle.kill("coordinator")
        threading.Timer(0.3, idle.start_coordinator).start()

    def documents() -> Iterator[str]:
        yield from bulky(3)
        restart()
        yield from bulky(3, "later")

    job = idle.client().submit(documents(), distances_only=True)
    watch = job.watch()
    next(progress for progress in watch if progress.stage == "waiting for workers")
    restart()
    idle.start_worker()
    assert list(watch)[-1].fraction == 1
    assert len(job.matrix().ids) == 6


def test_patience_ends_and_the_upload_resumes(idle: Deployment) -> None:
    def documents() -> Iterator[str]:
        yield from bulky(3)
        idle.kill("coordinator")

    with fails_with(grpc.StatusCode.UNAVAILABLE, f"cannot reach the coordinator at {idle.address}"):
        idle.client(patience=0.2).submit(documents(), request_id="resumed")
    idle.start_coordinator()
    (partial,) = idle.client().jobs()
    job = idle.client().submit(bulky(3), request_id="resumed")
    assert (job.name, partial.status.document_count, job.status.document_count) == (partial.name, 2, 3)


def test_waiting_for_workers_is_said(idle: Deployment, caplog: pytest.LogCaptureFixture) -> None:
    job = idle.client().submit(STORY)
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(job.wait)
        try:
            wait_until(lambda: f"{job.name} is waiting for workers" in caplog.text)
        finally:
            idle.start_worker()
        assert waiting.result().state == "succeeded"
    assert caplog.text.count("waiting for workers") == 1


def test_a_frozen_coordinator_is_noticed_by_pings(idle: Deployment, monkeypatch: pytest.MonkeyPatch) -> None:
    # With the package's own waits shortened, only gRPC's default of a minute could hold the watch up.
    for setting, milliseconds in _connection._CHANNEL_SETTINGS.items():
        if setting.endswith("_ms") and milliseconds >= 10_000:
            monkeypatch.setitem(_connection._CHANNEL_SETTINGS, setting, milliseconds // 10)
    watch = idle.client(patience=0).submit(STORY).watch()
    next(watch)
    idle.freeze("coordinator")
    with ThreadPoolExecutor(1) as thread:
        try:
            error = thread.submit(list, watch).exception(timeout=40)
        finally:
            idle.kill("coordinator")
    assert isinstance(error, docdyn.Error) and "cannot reach the coordinator" in error.message


def test_through_nginx(idle: Deployment, tmp_path: Path) -> None:
    client = docdyn.Client(idle.start_proxy(), token_file=idle.token_file, patience=60)
    job = client.submit((f"{index} " + "x" * 300_000 for index in range(10)), distances_only=True)
    watch = job.watch()
    next(watch)
    idle.kill("coordinator")
    idle.start_coordinator()
    idle.start_worker()
    assert list(watch)[-1].fraction == 1
    assert len(job.matrix().ids) == 10
    with pytest.raises(docdyn.Error, match="client_max_body_size"):
        client.submit(bulky(1))


def relay(listener: socket.socket, port: int, limit: int) -> None:
    """Passes one connection on, and drops it once `limit` bytes have come back."""
    with listener.accept()[0] as near, socket.create_connection(("127.0.0.1", port)) as far, suppress(ConnectionError):
        while limit > 0:
            source = select([near, far], [], [])[0][0]
            if not (data := source.recv(1 << 16)):
                return
            (far if source is near else near).sendall(data)
            limit -= len(data) if source is far else 0


@contextmanager
def over_a_broken_link(deployment: Deployment, job: docdyn.Job) -> Iterator[docdyn.Job]:
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as thread:
        listener.settimeout(30)
        links = [thread.submit(relay, listener, deployment.port, limit) for limit in (1_500_000, 3_000_000, 2**40)]
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        with docdyn.Client(address, token_file=deployment.token_file, tls_ca=deployment.certificate) as client:
            yield client.get(job.name)
        for link in links:
            link.result()


def test_reads_resume(secure: Deployment, client: docdyn.Client, tmp_path: Path) -> None:
    job = client.submit(("a " * (index % 50) for index in range(2000)), distances_only=True).wait()
    with over_a_broken_link(secure, job) as remote:
        assert np.array_equal(remote.matrix().distances, job.matrix().distances)
    with over_a_broken_link(secure, job) as remote:
        remote.download(tmp_path)
    assert (tmp_path / "results.h5").read_bytes() == job.read_file("results.h5")

    job = client.submit(({"text": "a", "note": f"{i:x>100000}"} for i in range(60)), distances_only=True).wait()
    with over_a_broken_link(secure, job) as remote:
        assert remote.timeline().equals(job.timeline())
