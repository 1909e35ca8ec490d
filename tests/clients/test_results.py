"""The package's results, against those of a local `docdyn run`."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import grpc
import numpy as np
import pandas as pd
import pytest
from deployment import BIN, STORY, Deployment

import docdyn

DOCUMENTS = [
    {"cluster": cluster, "id": f"v{index}", "text": STORY[index], "time": time, "source": "CNN", "words": "many"}
    for cluster, year in (("milan", 2002), ("città", 1500))
    for index, time in ((2, None), (0, f"{year}-04-18"), (3, f"{year}-04-21"), (1, f"{year}-04-19"))
]


@pytest.fixture(scope="module")
def job(secure: Deployment) -> Iterator[docdyn.Job]:
    with secure.client() as client:
        yield client.submit(DOCUMENTS, methods="all", seed=3).wait()


@pytest.fixture(scope="module")
def local(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("local") / "out"
    command = [str(BIN / "docdyn"), "run", "-", "--methods=all", "--seed=3", f"--out={folder}"]
    subprocess.run(command, input=json.dumps(DOCUMENTS).encode(), check=True)
    return folder


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def cells(table: pd.DataFrame) -> list[tuple[object, ...]]:
    return [tuple(None if pd.isna(cell) else cell for cell in row) for row in table.itertuples(index=False)]


@pytest.mark.parametrize("name", ["timeline", "rankings", "evaluation", "summary"])
def test_tables(job: docdyn.Job, local: Path, name: str) -> None:
    expected = pd.read_csv(local / f"{name}.tsv", sep="\t", float_precision="round_trip")
    table = getattr(job, name)()
    assert sorted(table.columns) == sorted(expected.columns)
    assert cells(table[expected.columns]) == cells(expected)


def test_one_cluster(job: docdyn.Job) -> None:
    assert list(job.timeline("milan").id) == ["v0", "v1", "v2", "v3"]
    assert set(job.rankings("milan").cluster) == {"milan"}
    assert cells(job.clusters()[["cluster", "documents", "error"]]) == [("città", 4, None), ("milan", 4, None)]


def test_matrix(job: docdyn.Job) -> None:
    ids, distances = job.matrix("milan")
    # Each version only adds words.
    lengths = np.array([len(STORY[int(id_[1:])].split()) for id_ in ids])
    assert np.array_equal(distances, abs(lengths[:, None] - lengths))
    assert distances.dtype == np.uint16


def test_wide_matrix(client: docdyn.Client) -> None:
    job = client.submit(["a " * 70_000, "a"], distances_only=True).wait()
    assert job.matrix().distances.tolist() == [[0, 69_999], [69_999, 0]]


def test_newick(job: docdyn.Job, local: Path) -> None:
    assert job.newick("milan") == (local / "trees/milan.nwk").read_text()
    assert job.newick("città", "tree-summ1") == (local / "trees/citt_.tree-summ1.nwk").read_text()


def test_download(job: docdyn.Job, local: Path, tmp_path: Path) -> None:
    job.download(tmp_path / "out")
    assert contents(tmp_path / "out") == contents(local)
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]
    with pytest.raises(FileExistsError):
        job.download(tmp_path / "out")


def test_text_stays_text(client: docdyn.Client) -> None:
    ids = ["007", "NA", "=1+1", "'=1\t\n"]
    job = client.submit({"cluster": "@x", "id": id_, "text": text} for id_, text in zip(ids, STORY, strict=True)).wait()
    assert sorted(job.timeline().id) == sorted(ids)
    assert "'=1+1'" in job.newick("@x")


def test_cluster_without_a_root(client: docdyn.Client) -> None:
    job = client.submit(STORY).wait()
    assert job.rankings().empty
    assert job.timeline().position.isna().all()
    assert job.clusters().notes[0]


def test_failed_cluster(client: docdyn.Client) -> None:
    two_roots = [{"cluster": "bad", "text": text, "root": True} for text in STORY[:2]]
    with pytest.warns(UserWarning, match="1 of the clusters"):
        job = client.submit([*DOCUMENTS, *two_roots]).wait()
    assert "one root" in job.clusters().set_index("cluster").error["bad"]
    assert set(job.timeline().cluster) == {"città", "milan"}


@pytest.mark.parametrize("call", ["timeline", "matrix", "newick", "read_file"])
def test_no_such_result(job: docdyn.Job, call: str) -> None:
    with pytest.raises(docdyn.Error, match="rome") as raised:
        getattr(job, call)("rome")
    assert raised.value.code == grpc.StatusCode.NOT_FOUND
