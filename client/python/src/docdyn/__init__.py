"""Recovers the order in which related texts were written.

`run` does so in this process, and a `Client` on a coordinator. The generated messages and stubs are in `docdyn.v1`.
"""

from docdyn._client import Client
from docdyn._documents import Documents
from docdyn._error import Error, InputError
from docdyn._job import Job
from docdyn._local import load, run
from docdyn._matrices import Tree, distances, tree
from docdyn._options import Options
from docdyn._results import Matrix, Results

__all__ = [
    "Client",
    "Documents",
    "Error",
    "InputError",
    "Job",
    "Matrix",
    "Options",
    "Results",
    "Tree",
    "distances",
    "load",
    "run",
    "tree",
]
