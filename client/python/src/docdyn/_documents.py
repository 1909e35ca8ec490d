"""Turns Python values into Document messages. The coordinator reads the times and checks the rest."""

import json
import re
import warnings
from collections.abc import Hashable, Iterable, Iterator, Mapping
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from docdyn.v1.job_pb2 import Document

Documents = pd.DataFrame | Iterable[Mapping[Any, Any] | str | Document]

_FIELDS = ("text", "id", "cluster", "time", "source", "root", "group")
_FLAGS = dict.fromkeys(("true", "yes", "1", "x"), True) | dict.fromkeys(("false", "no", "0", ""), False)
_BATCH_BYTES = 1 << 20


@lru_cache(maxsize=64)
def _names(columns: tuple[Hashable, ...]) -> tuple[str, ...]:
    """Each column's field, whatever its case, or its name as an extra field."""
    names = tuple(name.lower() if name.lower() in _FIELDS else name for name in map(str, columns))
    if len(set(names)) < len(names):
        raise ValueError(f"two of the columns {list(columns)} have the same name")
    if "text" not in names:
        raise ValueError(f"none of the columns {list(columns)} is named 'text'")
    return names


def _as_text(field: str, value: Any) -> str | None:
    """None for any of the ways in which a value can be missing."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | dict | np.ndarray):
        if field in _FIELDS:
            raise ValueError(f"its {field} is a {type(value).__name__}, not a single value")
        return json.dumps(value.tolist() if isinstance(value, np.ndarray) else value, ensure_ascii=False, default=str)
    if pd.isna(value):
        return None
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, date):
        return value.isoformat()
    # One missing value makes floats of a whole column of ids or years.
    if isinstance(value, float | np.floating) and float(value).is_integer():
        if field in ("id", "cluster") and value + 1 == value:
            raise ValueError(f"its {field} {value} is a float that has lost digits; read that column as text")
        return str(int(value))
    return str(value)


def _message(columns: tuple[Hashable, ...], values: Iterable[Any], origin: str) -> Document:
    try:
        pairs = zip(_names(columns), values, strict=True)
        extra = {name: text for name, value in pairs if (text := _as_text(name, value)) is not None}
        if "text" not in extra:
            raise ValueError("its text is missing")
        root = extra.pop("root", "").strip().lower()
        if root not in _FLAGS:
            raise ValueError(f"its root is {root!r}, which is neither true nor false")
        fields = {name: extra.pop(name) for name in _FIELDS if name in extra}
        return Document(**fields, root=_FLAGS[root], extra=extra, origin=origin)
    except ValueError as error:
        raise ValueError(f"{origin}: {error}") from None


def _messages(documents: Documents) -> Iterator[Document]:
    if isinstance(documents, pd.DataFrame):
        levels = [name for name in documents.index.names if name is not None and name not in documents.columns]
        frame = documents.reset_index(levels) if levels else documents
        columns = tuple(frame.columns)
        for label, values in zip(documents.index, frame.itertuples(index=False, name=None), strict=True):
            yield _message(columns, values, f"row {label}")
        return
    if isinstance(documents, str | bytes | Mapping):
        raise TypeError(f"expected a DataFrame or a list of documents, not one {type(documents).__name__}")
    for number, document in enumerate(documents, 1):
        if isinstance(document, Document):
            yield document
        else:
            row = document if isinstance(document, Mapping) else {"text": document}
            yield _message(tuple(row), row.values(), f"document {number}")


def warn_of_unused_times(batch: list[Document]) -> None:
    if any(document.time for document in batch):
        return
    for name in sorted({name for document in batch for name in document.extra}):
        if re.search("date|time|year|published|created", name, re.IGNORECASE):
            warnings.warn(f"{name!r} is only carried along; rename it 'time' to date the documents", stacklevel=4)


def batches(documents: Documents) -> Iterator[tuple[list[Document], bool]]:
    """At least one batch of about a megabyte, each with whether more follow."""
    batch: list[Document] = []
    size = 0
    for document in _messages(documents):
        if size >= _BATCH_BYTES:
            yield batch, True
            batch, size = [], 0
        batch.append(document)
        size += document.ByteSize()
    yield batch, False
