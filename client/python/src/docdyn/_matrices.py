"""The distances and the tree, each on its own."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from docdyn import _native
from docdyn._progress import ProgressLine
from docdyn._results import Matrix


@dataclass(frozen=True, eq=False)
class Tree:
    """A Fitch-Margoliash tree. The arrays have an entry for each node; node 0 is the top, and parents come first.

    Attributes:
        newick: The tree as text, which `str` also gives.
        sum_of_squares: How badly it fits, as PHYLIP reports it.
        parent: Each node's parent, or -1 for the top.
        length: That of the branch to the parent.
        row: A leaf's row in the matrix, or else -1.
    """

    newick: str
    sum_of_squares: float
    parent: NDArray[np.int32] = field(repr=False)
    length: NDArray[np.float64] = field(repr=False)
    row: NDArray[np.int32] = field(repr=False)

    def __str__(self) -> str:
        return self.newick


def distances(
    texts: Iterable[str], *, tokenizer: str = "words", threads: int | None = None, progress: bool | None = None
) -> NDArray[np.unsignedinteger[Any]]:
    """The word edit distance between every two texts, in the order given.

    The entries are uint16, or uint32 if a text has over 65,535 words.
    """
    if isinstance(texts, str | pd.DataFrame):
        raise TypeError(f"expected a list or a column of texts, not one {type(texts).__name__}")
    with ProgressLine(progress) as line:
        return _native.distances(tuple(texts), tokenizer, threads, line.update)


def _checked(matrix: ArrayLike, labels: list[str] | None) -> tuple[NDArray[Any], list[str]]:
    """The matrix in a type that the fit takes, and its labels."""
    given = np.asarray(matrix)
    if given.ndim != 2 or given.shape[0] != given.shape[1] or given.size == 0:
        raise ValueError(f"the matrix must be square and not empty, but its shape is {given.shape}")
    labels = [str(row) for row in range(len(given))] if labels is None else labels
    if not len(labels) == len(set(labels)) == len(given):
        raise ValueError(f"the {len(given)} rows need as many different labels, not {len(set(labels))}")

    def refuse(faults: NDArray[np.bool_], rule: str) -> None:
        if faults.any():
            row, column = np.argwhere(faults)[0]
            raise ValueError(f"the entry [{row}, {column}] is {given[row, column]}, but {rule}")

    if given.dtype in (np.uint16, np.uint32):
        entries, rounding = given, 0.0
    else:
        entries = given.astype(np.float32)
        refuse(~np.isfinite(entries), "a distance must be finite")
        # Libraries that work in floats leave such errors, as in 1 - cosine on the diagonal.
        rounding = 1e-6 * float(entries.max())
        refuse(entries < -rounding, "a distance cannot be negative")
    smaller = np.minimum(entries, entries.T, order="C")
    refuse(entries - smaller > rounding, "the matrix must be symmetric")
    refuse(np.diag(entries.diagonal() > rounding), "the diagonal must be zero")
    np.fill_diagonal(smaller, 0)
    return np.maximum(smaller, 0, out=smaller), labels


def tree(
    matrix: ArrayLike | Matrix,
    labels: Iterable[object] | None = None,
    *,
    root: object = None,
    power: float | None = None,
    seed: int | None = None,
    effort: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Tree:
    """Fits a tree to a square matrix of distances, as `docdyn tree` does.

    Args:
        labels: By default the ids of a `Matrix`, the index of a DataFrame, or else the row numbers from 0.
        root: The label of the row to root the tree at.
    """
    if isinstance(matrix, Matrix):
        labels, matrix = matrix.ids if labels is None else labels, matrix.distances
    elif isinstance(matrix, pd.DataFrame) and labels is None:
        labels = matrix.index
    entries, names = _checked(matrix, None if labels is None else [str(label) for label in labels])
    if root is not None and str(root) not in names:
        raise ValueError(f"the matrix has no row labelled {root!r}")
    top = None if root is None else names.index(str(root))
    with ProgressLine(progress) as line:
        return Tree(*_native.tree(entries, names, top, power, seed, effort, threads, line.update))
