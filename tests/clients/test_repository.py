"""Installing and checking from a fresh repository."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest
from deployment import BIN, ROOT


def git(repository: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    subprocess.run(["git", *identity, *arguments], cwd=repository, check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path: Path) -> Path:
    copy = tmp_path / "repository"
    for folder in ("client/python", "proto", "scripts", "tests/clients"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.rmtree(copy / "client/python/src/docdyn/v1", ignore_errors=True)
    git(copy, "init")
    git(copy, "add", ".")
    git(copy, "commit", "--message=Start")
    return copy


@pytest.mark.parametrize("source", ["git", "sdist"])
def test_install(repository: Path, tmp_path: Path, source: str) -> None:
    requirement = f"git+{repository.as_uri()}#subdirectory=client/python"
    if source == "sdist":
        build = [sys.executable, "-m", "hatchling", "build", "--target=sdist", f"--directory={tmp_path}"]
        subprocess.run(build, cwd=repository / "client/python", check=True)
        requirement = str(next(tmp_path.glob("*.tar.gz")))
    site = tmp_path / "site"
    flags = ["--no-index", "--no-build-isolation", "--no-deps", "--no-cache-dir", f"--target={site}"]
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, requirement], check=True)

    show = [sys.executable, "-c", "import docdyn.v1.job_pb2 as stubs; print(stubs.__file__)"]
    assert subprocess.check_output(show, env={**os.environ, "PYTHONPATH": str(site)}, text=True).startswith(str(site))
    assert (site / "docdyn/py.typed").exists() and (site / "docdyn/v1/job_pb2.pyi").exists()
    package = PathDistribution(next(site.glob("*.dist-info")))
    assert {need.split(">=")[0] for need in package.requires or []} == {"grpcio", "numpy", "pandas", "protobuf"}
    assert package.version in subprocess.check_output([BIN / "docdyn", "--version"], text=True).split()


@pytest.mark.parametrize("released", [False, True])
def test_a_breaking_change_is_caught(repository: Path, released: bool) -> None:
    def check() -> subprocess.CompletedProcess[str]:
        return subprocess.run([repository / "tests/clients/check-protos"], capture_output=True, text=True, check=False)

    if released:
        git(repository, "tag", "v1.0.0")
        (repository / "tests/clients/baseline.binpb").unlink()
    assert check().returncode == 0
    proto = repository / "proto/docdyn/v1/job.proto"
    proto.write_text(proto.read_text().replace("string text = 1;", "string text = 99;"))
    result = check()
    assert result.returncode != 0
    assert '"text"' in result.stdout
