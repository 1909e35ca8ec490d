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
    listed = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    git(copy, "init")
    git(copy, "add", ".")
    git(copy, "commit", "--message=Start")
    return copy


def test_install_from_git(repository: Path, tmp_path: Path) -> None:
    site = tmp_path / "site"
    flags = ["--no-index", "--no-build-isolation", "--no-deps", "--no-cache-dir", f"--target={site}"]
    flags += ["--config-settings=cmake.define.DOCDYN_WERROR=ON"]  # As `run` has it, so that ccache has the objects.
    requirement = f"git+{repository.as_uri()}#subdirectory=client/python"
    subprocess.run([sys.executable, "-m", "pip", "install", *flags, requirement], check=True)
    shutil.rmtree(repository)

    code = "import docdyn; print(docdyn.__file__, len(docdyn.run(['a b', 'a b c']).timeline()))"
    output = subprocess.check_output([sys.executable, "-c", code], env={**os.environ, "PYTHONPATH": str(site)})
    assert output.decode() == f"{site}/docdyn/__init__.py 2\n"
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
