"""Result messages as DataFrames. Columns are named as in the files that `docdyn run` writes."""

from collections.abc import Iterable, Sequence
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from docdyn.v1.results_pb2 import Cluster, DocumentResult

# Each cluster's name, and its documents by index.
ClusterDocuments = Iterable[tuple[str, Sequence[DocumentResult]]]


def _frame(rows: Iterable[tuple[object, ...]], columns: str) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=columns.split())


def _number(message: Any, field: str) -> float:
    return float(getattr(message, field)) if message.HasField(field) else nan


def clusters(results: Iterable[Cluster]) -> pd.DataFrame:
    rows = (
        (cluster.name, cluster.group or None, cluster.document_count, [*cluster.notes], cluster.error.message or None)
        for cluster in results
    )
    return _frame(rows, "cluster group documents notes error")


def evaluation(results: Iterable[Cluster]) -> pd.DataFrame:
    rows = (
        (
            cluster.name,
            scores.method,
            *(scores.without_root.count, _number(scores.without_root, "tau"), _number(scores.without_root, "p")),
            *(_number(scores.with_root, "tau"), _number(scores.with_root, "p"), scores.with_root.count),
            _number(scores, "length_tau"),
        )
        for cluster in results
        for scores in cluster.evaluations
    )
    return _frame(rows, "cluster method n tau p tau_with_root p_with_root n_with_root length_tau")


def rankings(results: ClusterDocuments, methods: Sequence[str]) -> pd.DataFrame:
    rows = (
        (cluster, method, id_, score, rank)
        for cluster, documents in results
        for column, method in enumerate(methods)
        for rank, id_, score in sorted((d.ranks[column], d.id, d.scores[column]) for d in documents if d.ranks)
    )
    return _frame(rows, "cluster method id score rank")


def _estimate(document: DocumentResult) -> Sequence[str | None]:
    """As text, like the given times: not every pandas has timestamps before 1677."""
    if not document.HasField("estimate"):
        return document.time or None, None, None
    times = document.estimate.time, document.estimate.earliest_time, document.estimate.latest_time
    return [f"{np.datetime64(time.seconds, 's')}Z" for time in times]


def _parent(document: DocumentResult, documents: Sequence[DocumentResult]) -> tuple[str | None, float]:
    return (
        (documents[document.parent.index].id, document.parent.distance) if document.HasField("parent") else (None, nan)
    )


def timeline(results: ClusterDocuments) -> pd.DataFrame:
    rows = []
    extras = []
    for cluster, documents in results:
        for document in sorted(documents, key=lambda document: document.position):
            rows.append(
                (
                    *(cluster, document.id, document.source or None, document.position or nan, document.time or None),
                    *_estimate(document),
                    *_parent(document, documents),
                    *(document.ranks[:1] == [1], document.date_contradicted, document.fragment),
                    *(document.word_count, _number(document, "perplexity")),
                )
            )
            extras.append(dict(document.extra))
    table = _frame(
        rows,
        "cluster id source position time estimated_time earliest latest parent parent_distance"
        " root date_contradicted fragment words perplexity",
    )
    for name in sorted({name for extra in extras for name in extra}):
        column = name
        while column in table.columns:
            column = "field_" + column
        table[column] = [extra.get(name) for extra in extras]
    return table
