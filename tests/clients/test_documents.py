"""What users put in is what the coordinator gets."""

import datetime
from typing import Any

import grpc
import numpy as np
import pandas as pd
import pytest
from deployment import STORY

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
        (pd.DataFrame({"text": ["a", np.nan]}, index=["x", "y"]), "row y: its text is missing"),
        (pd.DataFrame({"body": ["a"]}), r"none of the columns \['body'\] is named 'text'"),
        (pd.DataFrame([["a", "b"]], columns=["text", "Text"]), "the same name"),
        ([{"text": "a", "id": 1234567890123456789.0}], "document 1: its id .* has lost digits"),
        ([{"text": ["a", "b"]}], "its text is a list"),
        (["a", "\ud800"], "document 2: "),
        ([{"text": "a", "root": "perhaps"}], "neither true nor false"),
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
def test_the_coordinator_names_the_row(client: docdyn.Client, documents: docdyn.Documents, message: str) -> None:
    with pytest.raises(docdyn.Error, match=message) as raised:
        client.submit(documents)
    assert raised.value.code == grpc.StatusCode.INVALID_ARGUMENT


def test_warns_of_dates_under_another_name(client: docdyn.Client) -> None:
    with pytest.warns(UserWarning, match="'date' is only carried along") as warnings:
        client.dry_run([{"text": "a", "date": "2002"}])
    assert warnings[0].filename == __file__
