"""What work says on standard error."""

import logging
import sys
import time
from typing import Self

from docdyn._error import with_keywords

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_WIDTH = 50


def note(text: str) -> None:
    """Says what the command would. The logger "docdyn" prints it unless the program has set logging up otherwise."""
    logging.getLogger("docdyn").warning("note: %s", with_keywords(text))


class ProgressLine:
    """A line on standard error, redrawn as work goes on and wiped at its end. Quick work shows none."""

    def __init__(self, shown: bool | None) -> None:
        """By default it is shown in a terminal or a notebook, and not in a log."""
        if shown is None:
            shown = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._next_draw = time.monotonic() + _QUIET_SECONDS if shown else float("inf")
        self._drawn = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._drawn:
            self._draw("")

    def update(self, stage: str, fraction: float) -> None:
        if time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + _REDRAW_SECONDS
            self._draw(f"{fraction:4.0%} {stage}")

    def _draw(self, text: str) -> None:
        self._drawn = True
        print(f"\r{text:{_WIDTH}}", end="\r", file=sys.stderr, flush=True)
