"""Writes Python's values as the text that a file would hold. The command's own code then says what they mean."""

import json
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from datetime import date
from typing import Any

import grpc
import numpy as np
import pandas as pd

from docdyn import _native
from docdyn._error import InputError
from docdyn._progress import note
from docdyn.v1.job_pb2 import Document

Documents = pd.DataFrame | Iterable[Mapping[Any, Any] | str | Document] | os.PathLike[str]
Row = tuple[str, list[tuple[bytes, bytes | None, bool]]]

_COLLECTIONS = (list, tuple, dict, np.ndarray)
_FLOATS = (float, np.floating)


def _period_text(period: pd.Period) -> str:
    """In ISO 8601: a year, month or day as such, a time of day as its start, and any other as a range of days."""
    first, last = period.asfreq("D", "start"), period.asfreq("D", "end")
    if period.freqstr in ("A-DEC", "Y-DEC", "M", "D"):
        return str(period)
    return period.start_time.isoformat() if first == last else f"{first}/{last}"


def _as_text(value: Any) -> str | None:
    """None for any of the ways in which a value can be missing."""
    if isinstance(value, str):
        return value
    if isinstance(value, _COLLECTIONS):
        return json.dumps(value.tolist() if isinstance(value, np.ndarray) else value, ensure_ascii=False, default=str)
    if pd.isna(value):
        return None
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, pd.Period):
        return _period_text(value)
    # One missing value makes floats of a whole column of ids or years.
    if isinstance(value, _FLOATS) and float(value).is_integer():
        return str(int(value))
    return str(value)


class _Reader:
    def __init__(self, consume: Callable[[bytes], None]) -> None:
        self._consume = consume
        # The texts of floats that are too large to hold every digit.
        self._rounded: set[str] = set()

    def rows(self, documents: Iterable[Any]) -> Iterator[Row]:
        if isinstance(documents, pd.DataFrame):
            levels = [name for name in documents.index.names if name is not None and name not in documents.columns]
            frame = documents.reset_index(levels) if levels else documents
            columns = tuple(frame.columns)
            for label, values in zip(documents.index, frame.itertuples(index=False, name=None), strict=True):
                yield self._row(f"row {label}", zip(columns, values, strict=True))
            return
        if isinstance(documents, str | bytes | Mapping):
            raise TypeError(f"expected a DataFrame, a list of documents or a Path, not one {type(documents).__name__}")
        saw_message = False
        for number, document in enumerate(documents, 1):
            if isinstance(document, Document):
                saw_message = True
                # It has no columns to interpret, so it goes round the reader.
                numbered = Document(id=str(number))
                numbered.MergeFrom(document)
                self._consume(numbered.SerializeToString())
                continue
            row = document if isinstance(document, Mapping) else {"text": document}
            if saw_message and "id" not in row:  # The reader's own count lacks the messages.
                row = {**row, "id": number}
            yield self._row(f"document {number}", row.items())

    def hand_over(self, serialized: bytes) -> None:
        if self._rounded:
            document = Document.FromString(serialized)
            for field, value in (("id", document.id), ("cluster", document.cluster)):
                if value in self._rounded:
                    problem = f"its {field} {value} is a float that has lost digits; read that column as text"
                    raise InputError(grpc.StatusCode.INVALID_ARGUMENT, f"{document.origin}: {problem}")
        self._consume(serialized)

    def _row(self, origin: str, values: Iterable[tuple[Hashable, Any]]) -> Row:
        cells = []
        try:
            for name, value in values:
                text = _as_text(value)
                if text and isinstance(value, _FLOATS) and value + 1 == value:
                    self._rounded.add(text)
                encoded = None if text is None else text.encode()
                cells.append((str(name).encode(), encoded, isinstance(value, _COLLECTIONS)))
        except UnicodeError as error:
            raise InputError(grpc.StatusCode.INVALID_ARGUMENT, f"{origin}: {error}") from None
        return origin, cells


def read(documents: Documents, flags: list[str], consume: Callable[[bytes], None], *, quiet: bool = False) -> None:
    """Hands on each document as a serialised Document, as soon as its meaning is settled."""
    reader = _Reader(consume)
    source = os.fsencode(documents) if isinstance(documents, os.PathLike) else reader.rows(documents)
    _native.read_input(source, flags, reader.hand_over, (lambda _: None) if quiet else note)
