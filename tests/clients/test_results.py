"""The package's results, against those of a local `docdyn run`."""

import json
import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from string import ascii_lowercase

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


@pytest.fixture(scope="module", params=["remote", "in process", "loaded"])
def job(request: pytest.FixtureRequest, secure: Deployment, local: Path) -> Iterator[docdyn.Results]:
    if request.param == "remote":
        with secure.client() as client:
            yield client.submit(DOCUMENTS, methods="all", seed=3).wait()
    else:
        yield docdyn.load(local) if request.param == "loaded" else docdyn.run(DOCUMENTS, methods="all", seed=3)


@pytest.fixture(scope="module")
def local(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("local") / "out"
    command = [str(BIN / "docdyn"), "run", "-", "--methods=all", "--seed=3", f"--out={folder}"]
    subprocess.run(command, input=json.dumps(DOCUMENTS).encode(), check=True)
    return folder


def contents(folder: Path) -> dict[Path, bytes]:
    """Without the hidden list by which --overwrite knows the command's own files."""
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("[!.]*") if path.is_file()}


def cells(table: pd.DataFrame) -> list[tuple[object, ...]]:
    return [tuple(None if pd.isna(cell) else cell for cell in row) for row in table.itertuples(index=False)]


def test_every_table(job: docdyn.Results, local: Path) -> None:
    files = list(local.glob("*.tsv"))
    assert len(files) >= 8
    for file in files:
        expected = pd.read_csv(file, sep="\t", float_precision="round_trip")
        table = job.table(file.stem, datetimes=False)
        assert list(table.columns) == list(expected.columns)
        assert cells(table) == cells(expected)


@pytest.mark.parametrize("name", ["timeline", "rankings", "evaluation", "summary"])
def test_named_tables(job: docdyn.Results, name: str) -> None:
    assert getattr(job, name)().equals(job.table(name))


def test_datetimes(job: docdyn.Results) -> None:
    timeline = job.timeline("città").set_index("id")
    assert timeline.time["v0"] == datetime(1500, 4, 18, tzinfo=UTC)
    assert timeline.given_time["v0"] == "1500-04-18"
    assert timeline.time["v2"] is pd.NaT
    assert timeline.time["v1"] <= timeline.estimated_time["v2"] <= timeline.time["v3"] + timedelta(days=1)
    assert list(timeline.select_dtypes("datetimetz")) == ["time", "estimated_time", "earliest", "latest"]


def test_a_period_is_its_first_date() -> None:
    times = ["1520/1540", "1541-03", "1600-01-01T12:00:00+02:00", "1610/.."]
    timeline = docdyn.run(pd.DataFrame({"text": STORY, "time": times})).timeline()
    assert list(timeline.given_time) == times
    starts = ["1520-01-01 00", "1541-03-01 00", "1600-01-01 10", "1610-01-01 00"]
    assert list(timeline.time.dt.strftime("%Y-%m-%d %H")) == starts


def test_texts_beside_a_table(job: docdyn.Results) -> None:
    assert list(job.timeline("milan", texts=DOCUMENTS).text) == STORY
    sentences = job.table("sentences", texts=DOCUMENTS)
    assert list(sentences.document_text) == [STORY[int(id_[1])] for id_ in sentences.id]
    with pytest.raises(ValueError, match="no document 'v0' of the cluster 'città'"):
        job.timeline(texts=DOCUMENTS[:4])


def test_texts_are_read_with_the_studys_options(client: docdyn.Client) -> None:
    frame = pd.DataFrame({"prose": STORY[::-1], "root": [0, 0, 0, 1]})
    for results in (client.submit(frame, text_column="prose").wait(), docdyn.run(frame, text_column="prose")):
        assert list(results.timeline(texts=frame).text) == STORY


@pytest.mark.parametrize("given", ["", "wire"])
def test_options_and_tables_that_python_never_names(client: docdyn.Client, tmp_path: Path, given: str) -> None:
    lead = "Rescue crews searched the upper floors of the Pirelli building on Thursday evening, officials said. "
    unrelated = [" ".join(f"w{text}x{word}" for word in range(30)) for text in range(22)]
    texts = [*(lead + text for text in STORY), *unrelated]
    frame = pd.DataFrame({"id": list(ascii_lowercase), "cluster": given, "time": range(2001, 2027), "text": texts})
    frame.to_csv(tmp_path / "in.csv", index=False)
    flags = ["--find-clusters", "--trace", "--support=10"]
    subprocess.run([BIN / "docdyn", "run", "in.csv", "--out=out", *flags], cwd=tmp_path, check=True)
    expected = docdyn.load(tmp_path / "out")
    options: docdyn.Options = {"find_clusters": True, "trace": True, "support": 10}
    for results in (client.submit(frame, **options).wait(), docdyn.run(frame, **options)):
        for name in ("timeline", "unclustered", "passages"):
            assert len(results.table(name)) and results.table(name).equals(expected.table(name))
        (cluster,) = results.clusters().cluster
        assert results.newick(cluster) == expected.newick(cluster)
        assert [*results.timeline(texts=frame).text, *results.table("unclustered", texts=frame).text] == texts


def test_a_sentence_larger_than_grpcs_default_message(client: docdyn.Client) -> None:
    sentence = "A " + "x" * 4_500_000
    job = client.submit([{"text": sentence, "root": True}, {"text": STORY[0]}], methods="paper").wait()
    assert len(job.timeline()) == len(job.matrix().ids) == 2
    assert sentence in set(job.table("sentences").text)


def test_one_cluster(job: docdyn.Results) -> None:
    assert list(job.timeline("milan").id) == ["v0", "v1", "v2", "v3"]
    assert set(job.rankings("milan").cluster) == {"milan"}
    assert cells(job.clusters()[["cluster", "documents", "error"]]) == [("città", 4, None), ("milan", 4, None)]


def test_matrix(job: docdyn.Results) -> None:
    ids, distances = job.matrix("milan")
    # Each version only adds words.
    lengths = np.array([len(STORY[int(id_[1:])].split()) for id_ in ids])
    assert np.array_equal(distances, abs(lengths[:, None] - lengths))
    assert distances.dtype == np.uint16


def test_wide_matrix(client: docdyn.Client) -> None:
    job = client.submit(["a " * 70_000, "a"], distances_only=True).wait()
    assert job.matrix().distances.tolist() == [[0, 69_999], [69_999, 0]]


def test_newick(job: docdyn.Results, local: Path) -> None:
    assert job.newick("milan") == (local / "trees/milan.nwk").read_text()
    assert job.newick("città", "tree-summ1") == (local / "trees/citt_.tree-summ1.nwk").read_text()


def test_download(job: docdyn.Results, local: Path, tmp_path: Path) -> None:
    job.download(tmp_path / "out")
    assert contents(tmp_path / "out") == contents(local)
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]
    with pytest.raises(FileExistsError):
        job.download(tmp_path / "out")


def test_text_stays_text(client: docdyn.Client) -> None:
    ids = ["007", "NA", "=1+1", "'=1\t\n2"]
    job = client.submit({"cluster": "@x", "id": id_, "text": text} for id_, text in zip(ids, STORY, strict=True)).wait()
    assert sorted(job.timeline().id) == sorted(ids)
    assert "'=1+1'" in job.newick("@x")


def test_cluster_without_a_root(client: docdyn.Client) -> None:
    job = client.submit(STORY).wait()
    assert sorted(job.timeline().position) == [1, 2, 3, 4]
    assert job.rankings().empty and "score" in job.rankings()
    assert isinstance(job.clusters().notes[0], list) and job.clusters().notes[0]


def test_failed_cluster(client: docdyn.Client) -> None:
    two_roots = [{"cluster": "bad", "text": text, "root": True} for text in STORY[:2]]
    with pytest.warns(UserWarning, match="1 of the clusters"):
        job = client.submit([*DOCUMENTS, *two_roots]).wait()
    assert "one root" in job.clusters().set_index("cluster").error["bad"]
    assert set(job.timeline().cluster) == {"città", "milan"}


@pytest.mark.parametrize("call", ["table", "timeline", "matrix", "newick", "read_file"])
def test_no_such_result(job: docdyn.Results, call: str) -> None:
    with pytest.raises(docdyn.Error, match="rome") as raised:
        getattr(job, call)("rome")
    assert raised.value.code == grpc.StatusCode.NOT_FOUND
