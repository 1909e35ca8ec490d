"""Any table as a DataFrame. The slices say which columns it has, and of what types."""

from collections.abc import Sequence
from datetime import UTC
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from docdyn import _native
from docdyn.v1.results_pb2 import TableSlice

# For each type that is not text: the list that holds its cells, and NumPy's type.
_NUMERIC: dict[int, tuple[str, type]] = {
    TableSlice.TYPE_FLAG: ("flags", np.bool_),
    TableSlice.TYPE_INTEGER: ("integers", np.int64),
    TableSlice.TYPE_NUMBER: ("numbers", np.float64),
}


def _as_datetimes(texts: list[str | None]) -> "pd.Series[Any]":
    """In microseconds, which unlike nanoseconds reach back before 1677."""
    times = np.full(len(texts), "NaT", "datetime64[us]")
    times[[text is not None for text in texts]] = _native.start_microseconds([text for text in texts if text])
    try:
        return pd.Series(times).dt.tz_localize(UTC)
    except pd.errors.OutOfBoundsDatetime:  # pandas 1 has only nanoseconds.
        return pd.Series([time and time.replace(tzinfo=UTC) for time in times.tolist()], dtype=object)


def _cells(slices: Sequence[TableSlice], index: int) -> Any:
    """Those of one column. As in pandas' own readers, one empty cell makes floats of a column of integers."""
    pieces = [part.columns[index] for part in slices]
    if pieces[0].type not in _NUMERIC:
        texts = [text or None for piece in pieces for text in piece.texts]
        return texts if any(texts) else np.array(texts, object)
    field, dtype = _NUMERIC[pieces[0].type]
    values: NDArray[Any] = np.fromiter(chain.from_iterable(getattr(piece, field) for piece in pieces), dtype)
    if empty := [part.first_row + row for part in slices for row in part.columns[index].empty_rows]:
        values = values.astype(np.float64)
        values[empty] = np.nan
    return values


def frame_of(slices: Sequence[TableSlice], datetimes: bool) -> pd.DataFrame:
    columns = {}
    for index, column in enumerate(slices[0].columns):
        cells = _cells(slices, index)
        columns[column.name] = _as_datetimes(cells) if datetimes and column.type == TableSlice.TYPE_TIME else cells
        # The user's own date may be a month or a range, which no datetime can show.
        if datetimes and column.name == "time":
            columns["given_time"] = cells
    return pd.DataFrame(columns)
