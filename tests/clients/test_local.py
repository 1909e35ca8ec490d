"""Work in this process: its manners, the distances and the tree, and living beside other libraries."""

import gc
import html
import re
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import pandas as pd
import pytest
from deployment import BIN, STORY
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import docdyn
from docdyn import _native

# The distances of the tree ((A:2,B:1):3,C:2,D:3).
ADDITIVE = np.array([[0, 3, 7, 8], [3, 0, 6, 7], [7, 6, 0, 5], [8, 7, 5, 0]])


def random_texts(count: int, words: int) -> list[str]:
    generator = np.random.default_rng(count)
    return [" ".join(map(str, generator.integers(30, size=generator.integers(words)))) for _ in range(count)]


@pytest.mark.parametrize(("count", "threads"), [(1, 1), (10, None), (600, 1), (600, 2)])
def test_distances_are_in_the_order_given(count: int, threads: int | None) -> None:
    texts = random_texts(count, 40) * 2
    words = [text.split() for text in texts]
    expected = cdist(words, words, scorer=Levenshtein.distance)
    assert np.array_equal(docdyn.distances(pd.Series(texts), threads=threads), expected)


def test_distances_of_odd_texts() -> None:
    assert docdyn.distances([]).shape == (0, 0)
    assert docdyn.distances(["Café, now", "café now"])[0, 1] == 0
    assert docdyn.distances(["Café, now", "café now"], tokenizer="whitespace")[0, 1] == 1
    assert docdyn.distances(["a " * 70_000, "a"]).tolist() == [[0, 69_999], [69_999, 0]]


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        ("one text", TypeError, "not one str"),
        (pd.DataFrame({"text": STORY}), TypeError, "not one DataFrame"),
        (["a", np.nan], TypeError, r"texts\[1\] is a float"),
        (["\ud800"], UnicodeError, "surrogates"),
        (["a"] * 2_000_000, docdyn.Error, "2000000 texts need .* of memory"),
    ],
    ids=range(5),
)
def test_distances_refuse(texts: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        docdyn.distances(texts)


def test_tree_has_the_true_lengths() -> None:
    tree = docdyn.tree(pd.DataFrame(ADDITIVE, index=list("ABCD")), root="B")
    depths = np.zeros(len(tree.parent))
    for node in range(1, len(depths)):
        depths[node] = depths[tree.parent[node]] + tree.length[node]
    leaves = tree.row >= 0
    assert depths[leaves] == pytest.approx(ADDITIVE[1, tree.row[leaves]], abs=1e-4)
    assert tree.sum_of_squares == pytest.approx(0, abs=1e-6)
    assert sorted(re.findall("[A-D]", str(tree))) == list("ABCD")


@pytest.mark.parametrize("scale", [1, 0.25])
def test_tree_is_the_commands(tmp_path: Path, scale: float) -> None:
    matrix = docdyn.distances(random_texts(30, 40)) * scale
    ids = [f"t{row}" for row in range(len(matrix))]
    pd.DataFrame(matrix, index=ids).to_csv(tmp_path / "rows", sep=" ", header=False)
    (tmp_path / "infile").write_text(f"{len(ids)}\n" + (tmp_path / "rows").read_text())
    subprocess.run([BIN / "docdyn", "tree", "infile", "--power=1", "--seed=5", "--out=nwk"], cwd=tmp_path, check=True)
    assert docdyn.tree(docdyn.Matrix(ids, matrix), power=1, seed=5).newick == (tmp_path / "nwk").read_text()


def test_tree_forgives_rounding() -> None:
    noise = np.random.default_rng(1).normal(0, 1e-8, ADDITIVE.shape)
    assert docdyn.tree(ADDITIVE + noise).newick == docdyn.tree(ADDITIVE.tolist()).newick


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([1, 2, 3], {}, "square"),
        ([[0, 1], [2, 0]], {}, r"\[1, 0\] is 2, but the matrix must be symmetric"),
        (np.array([[0, 2], [1, 0]], np.uint16), {}, "symmetric"),
        ([[1, 2], [2, 0]], {}, "diagonal"),
        ([[0, -1], [-1, 0]], {}, "negative"),
        ([[0, np.nan], [np.nan, 0]], {}, "finite"),
        (ADDITIVE, {"labels": "AABC"}, "different labels"),
        (ADDITIVE, {"root": 4}, "no row labelled 4"),
        (ADDITIVE, {"power": -1}, "power"),
        (ADDITIVE, {"threads": 0}, "threads"),
    ],
)
def test_tree_refuses(matrix: Any, options: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        docdyn.tree(matrix, **options)


@pytest.mark.parametrize(
    "call", ["run(texts, effort=1000", "distances(long_texts", "tree(docdyn.distances(texts), effort=1000"]
)
def test_long_work_shows_progress_frees_the_gil_and_obeys_ctrl_c(tmp_path: Path, call: str) -> None:
    code = f"""if True:
        import docdyn, random, signal, sys, threading, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        words = [str(number) for number in range(1000)]
        texts = [" ".join(random.choices(words, k=random.randrange(20, 60))) for _ in range(1500)]
        long_texts = [f"{{number}} " + " ".join(texts[number : number + 300]) for number in range(1000)]
        if "run" in "{call}":
            texts = [dict(text=text, root=text is texts[0]) for text in texts]
        threading.Timer(0.3, print, ["another thread ran"], dict(file=sys.stderr)).start()
        try:
            docdyn.{call}, threads=1, progress=True)
        except KeyboardInterrupt:
            print(docdyn.distances(["a", "b"])[0, 1])
    """
    pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], env={"TMPDIR": str(tmp_path)}, **pipes) as python:
        try:
            awaited = {"another thread ran", "%"}
            while awaited:
                line = python.stderr.readline()
                assert line, f"it ended without {awaited}"
                awaited = {text for text in awaited if text not in line}
            python.send_signal(signal.SIGINT)
            assert python.communicate(timeout=30)[0] == "1\n"
        finally:
            python.kill()
    assert not list(tmp_path.iterdir())


def test_runs_on_several_threads_at_once() -> None:
    def order(_: int) -> list[str]:
        return list(docdyn.run(pd.DataFrame({"text": STORY[::-1]}), root="4").timeline().id)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(order, range(8))) == [["4", "3", "2", "1"]] * 8


def test_results_take_their_files_with_them(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    results = docdyn.run(STORY)
    (folder,) = tmp_path.iterdir()
    assert folder.stat().st_mode & 0o077 == 0
    del results
    gc.collect()
    with pytest.raises(docdyn.Error, match="memory") as raised:
        docdyn.run(STORY, memory=1000)
    assert raised.value.code == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert not list(tmp_path.iterdir())


def test_a_notebook_shows_the_report() -> None:
    results = docdyn.run([*STORY, '"></iframe><script>alert(1)</script>'], tokenizer="whitespace")
    frame = re.fullmatch(r'<iframe [^<>]*sandbox="[^<>]* srcdoc="([^"<>]*)"></iframe>', results._repr_html_())
    assert html.unescape(frame[1]) == results.read_file("report.html").decode()
    assert docdyn.run(STORY, distances_only=True)._repr_html_() is None


@pytest.mark.parametrize("order", ["docdyn, h5py, pyarrow.parquet, grpc", "grpc, pyarrow.parquet, h5py, docdyn"])
def test_beside_libraries_with_their_own_hdf5_protobuf_and_abseil(tmp_path: Path, order: str) -> None:
    code = f"""if True:
        import {order}
        with h5py.File("own.h5", "w") as own:
            results = docdyn.run({STORY})
            own["distances"] = results.matrix().distances
            results.download("out")
            with h5py.File("out/results.h5") as file:
                assert (file["clusters/all/distances"][:] == own["distances"][:]).all()
        results.timeline().to_parquet("timeline.parquet")
        assert pyarrow.parquet.read_table("timeline.parquet").num_rows == 4
    """
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


def test_the_module_exports_one_symbol() -> None:
    symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", "-j", _native.__file__], text=True)
    assert symbols.split() == ["PyInit__native"]
