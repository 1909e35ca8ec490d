import os
import socket
from contextlib import closing
from pathlib import Path

import grpc
import pytest
from deployment import STORY, Deployment

import docdyn


def refusal(client: docdyn.Client) -> grpc.StatusCode:
    with client, pytest.raises(docdyn.Error) as raised:
        client.dry_run(STORY)
    return raised.value.code


def as_if_remote(deployment: Deployment) -> str:
    """Reaches the deployment by a name that is not one of those known to be loopback."""
    return f"[::ffff:127.0.0.1]:{deployment.port}"


def test_own_token(idle: Deployment, monkeypatch: pytest.MonkeyPatch) -> None:
    assert refusal(docdyn.Client(idle.address)) == grpc.StatusCode.UNAUTHENTICATED
    monkeypatch.setenv("XDG_STATE_HOME", str(idle.folder))
    assert docdyn.Client(idle.address).dry_run(STORY).document_count == len(STORY)
    assert refusal(docdyn.Client(idle.address, insecure=True)) == grpc.StatusCode.UNAUTHENTICATED
    idle.token_file.chmod(0o640)
    assert refusal(docdyn.Client(idle.address)) == grpc.StatusCode.PERMISSION_DENIED


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can listen as another user")
def test_own_token_is_kept_from_another_user(idle: Deployment, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("XDG_STATE_HOME", str(idle.folder))
    client = docdyn.Client(idle.address)
    client.dry_run(STORY)
    idle.kill("coordinator")
    os.seteuid(65534)
    try:
        listener = socket.create_server(("127.0.0.1", idle.port))
    finally:
        os.seteuid(0)
    with listener:
        assert refusal(client) == grpc.StatusCode.PERMISSION_DENIED
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_beyond_loopback_takes_a_token_and_tls(idle: Deployment) -> None:
    address = as_if_remote(idle)
    with pytest.raises(ValueError, match="needs its client token"):
        docdyn.Client(address)
    assert refusal(docdyn.Client(address, token_file=idle.token_file, patience=0)) == grpc.StatusCode.UNAVAILABLE
    assert not list(docdyn.Client(address, token_file=idle.token_file, insecure=True).jobs())


def test_insecure(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("DOCDYN_INSECURE", "1")
    with closing(Deployment(tmp_path, tls=False, flags=("--insecure",))) as deployment:
        deployment.start_coordinator()
        assert not list(docdyn.Client(as_if_remote(deployment)).jobs())


def test_wrong_token_or_certificate(secure: Deployment, tmp_path: Path) -> None:
    workers = docdyn.Client(secure.address, token_file=secure.folder / "worker.token", tls_ca=secure.certificate)
    assert refusal(workers) == grpc.StatusCode.UNAUTHENTICATED
    other = Deployment(tmp_path, tls=True).certificate
    mistrustful = docdyn.Client(secure.address, token_file=secure.token_file, tls_ca=other, patience=0)
    assert refusal(mistrustful) == grpc.StatusCode.UNAVAILABLE


def test_token_in_the_environment(idle: Deployment, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("DOCDYN_CLIENT_TOKEN", idle.token_file.read_text())
    assert not list(docdyn.Client(idle.address).jobs())
    assert refusal(docdyn.Client(idle.address, token="x" * 32)) == grpc.StatusCode.UNAUTHENTICATED
    with pytest.raises(ValueError, match="16 to 1000"):
        docdyn.Client(idle.address, token="short")


@pytest.mark.parametrize("address", ["localhost", "::1:7460", "localhost:70000", "http://localhost:7460"])
def test_bad_address(address: str) -> None:
    with pytest.raises(ValueError, match="not HOST:PORT"):
        docdyn.Client(address)
