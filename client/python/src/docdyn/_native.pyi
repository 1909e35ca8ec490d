"""The engine, built from native/. Messages cross as bytes, and so do paths. An error is raised as docdyn.Error."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

# What messages call a row, and each cell's name, its value unless that is missing, and whether it is a list's JSON.
_Row: TypeAlias = tuple[str, list[tuple[bytes, bytes | None, bool]]]
# Is given the stage and the share that is done, several times a second. An exception stops the work.
_Show: TypeAlias = Callable[[str, float], None]
# Answers a request of JobService from a folder of results, with one message after another.
_Answer: TypeAlias = Callable[[bytes, bytes, Callable[[bytes], None]], None]

def input_flags() -> list[str]:
    """The names of the command's input flags, such as "--text-column"."""

def read_input(
    source: bytes | Iterable[_Row], flags: list[str], consume: Callable[[bytes], None], note: Callable[[str], None]
) -> None:
    """Hands on each Document of a path or of rows."""

def start_microseconds(times: list[str]) -> list[int]:
    """Of the first date written in each, since 1970."""

def distances(
    texts: tuple[str, ...], tokenizer: str, threads: int | None, show: _Show
) -> NDArray[np.unsignedinteger[Any]]: ...
def tree(
    matrix: NDArray[Any],
    labels: list[str],
    root: int | None,
    power: float | None,
    seed: int | None,
    effort: float | None,
    threads: int | None,
    show: _Show,
) -> tuple[str, float, NDArray[np.int32], NDArray[np.float64], NDArray[np.int32]]:
    """The fields of a Tree. The matrix must be sound, and of uint16, uint32 or float32."""

class Study:
    def __init__(self, options: bytes) -> None: ...
    def add(self, document: bytes) -> None: ...
    def run(self, scratch: bytes, results: bytes, threads: int | None, memory: int | None, show: _Show) -> bytes:
        """Writes the folder `results`, and returns a Job."""

ReadDocuments: _Answer
ReadFiles: _Answer
ReadMatrix: _Answer
ReadTable: _Answer
ReadTree: _Answer
