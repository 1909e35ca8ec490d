"""What users put in is read as the command would read it, and is what the coordinator gets."""

import datetime
import subprocess
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import pandas as pd
import pytest
from deployment import BIN, STORY

import docdyn
from docdyn.v1.job_pb2 import Document


def digest(client: docdyn.Client, documents: docdyn.Documents) -> str:
    return client.dry_run(documents).input_digest


def test_frame_with_gaps(client: docdyn.Client) -> None:
    frame = pd.DataFrame(
        {
            "ID": [101, 102, np.nan],
            "text": STORY[:3],
            "cluster": pd.Categorical([7, 7, 7]),
            "time": pd.to_datetime(["2002-04-18 12:22", "NaT", "2002-04-19 08:00"]).tz_localize("Etc/GMT+4"),
            "source": pd.array(["CNN", None, "NA"], dtype="string"),
            "root": [1, 0, np.nan],
            "views": pd.array([2**60 + 1, None, 0], dtype="Int64"),
            0: [["a", "é"], 0.5, None],
        }
    )
    first, last = "2002-04-18T12:22:00-04:00", "2002-04-19T08:00:00-04:00"
    extra = {"views": str(2**60 + 1), "0": '["a", "é"]'}
    expected = [
        Document(id="101", text=STORY[0], cluster="7", time=first, source="CNN", root=True, extra=extra),
        Document(id="102", text=STORY[1], cluster="7", extra={"0": "0.5"}),
        Document(id="3", text=STORY[2], cluster="7", time=last, source="NA", extra={"views": "0"}),
    ]
    assert digest(client, frame) == digest(client, expected)
    assert digest(client, frame.to_dict("records")) == digest(client, expected)
    assert digest(client, frame.set_index(["cluster", "ID"])) == digest(client, expected)
    assert digest(client, frame[:2]) != digest(client, expected)


@pytest.mark.parametrize(
    ("value", "time"),
    [
        (datetime.date(2002, 4, 18), "2002-04-18"),
        (datetime.datetime(2002, 4, 18, 12, 22, tzinfo=datetime.UTC), "2002-04-18T12:22:00Z"),
        (pd.Timestamp("2002-04-18 12:22:00.123456789"), "2002-04-18T12:22:00.123456789Z"),
        (pd.Period("2002-04"), "2002-04"),
        (pd.Period("2002Q1", "Q-MAR"), "2001-04-01/2001-06-30"),
        (pd.Period("2002-04-18 12:22", "min"), "2002-04-18T12:22:00Z"),
        (pd.Timestamp("1905-06-01 12:00", tz="Europe/Paris"), "1905-06-01T12:00:00+00:09:21"),
        (np.datetime64("1215-06-15"), "1215-06-15"),
        (np.float32(2002), "2002"),
        (np.int64(1019132520), "2002-04-18T12:22:00Z"),
        (1019132520000.0, "2002-04-18T12:22:00Z"),
        (b"18 April 2002", "2002-04-18"),
        (np.datetime64("NaT", "s"), ""),
        (pd.NA, ""),
        (None, ""),
    ],
    ids=repr,
)
def test_times(client: docdyn.Client, value: object, time: str) -> None:
    assert digest(client, [{"text": "a", "time": value}]) == digest(client, [Document(text="a", time=time)])


def test_plain_strings(client: docdyn.Client) -> None:
    assert digest(client, pd.Series(STORY)) == digest(client, (Document(text=text) for text in STORY))


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (pd.DataFrame({"prose": ["a"]}, index=["x"]), "row x: found no text.* with text_column"),
        (pd.DataFrame([["a", "b"]], columns=["body", "content"]), "choose with text_column"),
        (pd.DataFrame({"text": ["a"], "date": ["01/02/2002"]}), " date_order"),
        ([{"text": "a", "uid": 1234567890123456789.0}], "document 1: its id .* has lost digits"),
        ([{"text": ["a", "b"]}], "is a list"),
        (["a", "\ud800"], "document 2: "),
        ([{"text": "a", "root": "perhaps"}], "true or false"),
        ("corpus.jsonl", "not one str"),
        ({"text": "a"}, "not one dict"),
    ],
)
def test_values_that_cannot_be_sent(client: docdyn.Client, documents: Any, message: str) -> None:
    with pytest.raises((ValueError, TypeError), match=message):
        client.submit(documents)


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (pd.DataFrame({"text": ["a", "b"], "time": ["2002", "soon"]}, index=[10, 20]), "row 20.*soon"),
        (pd.DataFrame({"text": ["a", "b"], "id": [1, 1]}), "row 1.*twice.*row 0"),
        ([], "no documents"),
    ],
)
def test_errors_name_the_row(client: docdyn.Client, documents: docdyn.Documents, message: str) -> None:
    with pytest.raises(docdyn.Error, match=message) as raised:
        client.submit(documents)
    assert raised.value.code == grpc.StatusCode.INVALID_ARGUMENT


def test_messages_among_rows(client: docdyn.Client) -> None:
    carried = Document(text="b", extra={"date": "soon"})
    expected = [Document(id="1", text="a"), Document(id="2", text="b", extra=carried.extra), Document(id="3", text="c")]
    assert digest(client, ["a", carried, "c"]) == digest(client, expected)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"body": STORY, "date": ["01/04/2002", "18/04/2002", None, "c. 2010"]}, {}),
        ({"Full Text": STORY, "date": ["2002-04-18"] * 4, "time": [930, 1015, 1130, 1800]}, {}),
        (
            {"prose": STORY, "day": ["01/02/2002"] * 4},
            {"text_column": "prose", "time_column": "day", "date_order": "mdy"},
        ),
        ({"text": STORY, "root": list("abcd"), "html": "x"}, {"ignore_column": ["root", "html"], "root": "c"}),
        ({"text": STORY, "cluster": [-1, -1, 0, 0]}, {"exact_labels": True}),
    ],
)
def test_same_rules_as_the_command(tmp_path: Path, columns: dict[str, Any], options: dict[str, Any]) -> None:
    frame = pd.DataFrame({"doc_id": list("abcd"), **columns})
    frame.to_csv(tmp_path / "in.csv", index=False)
    flags = [
        f"--{name.replace('_', '-')}={each}"
        for name, value in options.items()
        for each in (value if isinstance(value, list) else [value])
    ]
    subprocess.run([BIN / "docdyn", "run", "in.csv", "--out=out", *flags], cwd=tmp_path, check=True)
    expected = (tmp_path / "out/timeline.tsv").read_bytes()
    assert docdyn.run(frame, **options).read_file("timeline.tsv") == expected
    assert docdyn.run(tmp_path / "in.csv", **options).read_file("timeline.tsv") == expected


def test_notes_say_what_was_read(client: docdyn.Client, caplog: pytest.LogCaptureFixture) -> None:
    client.dry_run(pd.DataFrame({"body": ["a", None], "date": "2002"}, index=["x", "y"]))
    assert 'text from "body", time from "date"' in caplog.text
    assert "empty document (row y)" in caplog.text


def test_a_path_is_only_carried(client: docdyn.Client) -> None:
    expected = [Document(text="", extra={"path": __file__})]
    assert digest(client, [{"text": "", "path": __file__}]) == digest(client, expected)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"text_colum": "body"}, TypeError, "did you mean 'text_column'"),
        ({"date_order": "myd"}, docdyn.InputError, "date_order"),
        ({"methods": "tree,wlak"}, docdyn.InputError, "wlak"),
        ({"ignore_column": "a --b"}, docdyn.InputError, '^ignore_column: .*"a --b"'),
    ],
)
def test_bad_options(client: docdyn.Client, options: dict[str, Any], error: type[Exception], message: str) -> None:
    for start in (client.submit, docdyn.run):
        with pytest.raises(error, match=message):
            start(STORY, **options)
