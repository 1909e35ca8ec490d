"""Keyword options. Their names come from job.proto and from the command's input flags."""

import difflib
import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from docdyn import _native
from docdyn._error import with_keywords
from docdyn.v1 import job_pb2

Option = str | bool | float | os.PathLike[str] | Sequence[str] | None
Options = dict[str, Any]

_FIELDS = job_pb2.Options.DESCRIPTOR.fields_by_name
_FLAGS = {with_keywords(flag): flag for flag in _native.input_flags()}
_LIST = type(job_pb2.Options().methods)


class SortedOptions(NamedTuple):
    analysis: job_pb2.Options
    input_flags: list[str]


def _flags(flag: str, value: Option) -> list[str]:
    if isinstance(value, bool):
        return [flag] if value else []
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [f"{flag}={each}" for each in values]


def sort_options(options: Options) -> SortedOptions:
    """Tells the options of the analysis from those of the input. None leaves the default."""
    fields: Options = {}
    input_flags = []
    for name, value in options.items():
        if name not in _FIELDS and name not in _FLAGS:
            close = difflib.get_close_matches(name, [*_FIELDS, *_FLAGS], n=1)
            raise TypeError(f"there is no option {name!r}" + (f"; did you mean {close[0]!r}?" if close else ""))
        if value is None:
            continue
        if name in _FLAGS:
            input_flags += _flags(_FLAGS[name], value)
        elif isinstance(value, str) and isinstance(getattr(job_pb2.Options(), name), _LIST):
            fields[name] = value.split(",")
        else:
            fields[name] = value
    return SortedOptions(job_pb2.Options(**fields), input_flags)
