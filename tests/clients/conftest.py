import os
import shutil
from collections.abc import Iterator
from contextlib import closing

import pytest
from deployment import BIN, Deployment

import docdyn


@pytest.fixture(scope="session", autouse=True)
def _clean_environment(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """Keeps the tests from the user's own coordinator, tokens and proxies."""
    assert (BIN / "docdyn-coordinator").exists(), f"build the programs, or set DOCDYN_BIN: {BIN} lacks them"
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("DOCDYN_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def secure(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Deployment]:
    """A coordinator with TLS, tokens and a worker, which tests share."""
    with closing(Deployment(tmp_path_factory.mktemp("secure"), tls=True)) as deployment:
        deployment.start_coordinator()
        deployment.start_worker()
        yield deployment
    shutil.rmtree(deployment.folder / "data")


@pytest.fixture
def client(secure: Deployment) -> Iterator[docdyn.Client]:
    with secure.client() as client:
        yield client


@pytest.fixture
def idle(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Deployment]:
    """A test's own coordinator, with default settings and no worker yet."""
    with closing(Deployment(tmp_path_factory.mktemp("idle"), tls=False)) as deployment:
        deployment.start_coordinator()
        yield deployment
