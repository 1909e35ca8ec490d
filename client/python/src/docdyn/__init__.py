"""A client of docdyn, which recovers the order in which related texts were written.

The generated messages and stubs are in `docdyn.v1`.
"""

from docdyn._client import Client, Options
from docdyn._documents import Documents
from docdyn._error import Error
from docdyn._job import Job, Matrix

__all__ = ["Client", "Documents", "Error", "Job", "Matrix", "Options"]
