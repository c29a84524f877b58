"""Rows and columns, wherever they come from, and their cells as text."""

import datetime
import itertools
import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from graphqa.loaders.cells import Row

MISSING = ("", "\\N")
TITLE_ROWS = 10


@dataclass(frozen=True)
class Grid:
    # Each call starts again. Bad rows are reported only by the call that says it is the final one.
    rows: Callable[[bool], Iterator[Row]]
    has_header: bool = False  # for certain, as in Parquet

    @cached_property
    def top(self) -> list[tuple[int, list[str]]]:
        """The first rows, as text."""
        return [(n, [" ".join(texts(cell)) for cell in cells]) for n, cells in itertools.islice(self.rows(False), 200)]

    def below(self, header: int | None, final: bool = True) -> Iterator[Row]:
        """The rows after the one at this place in `top`, or all of them."""
        return itertools.islice(self.rows(final), 0 if header is None else header + 1, None)


def grid_of_records(records: Callable[[bool], Iterable[tuple[int, Mapping[Any, Any]]]]) -> Grid:
    """Records may each have their own keys, so a first pass finds them all."""
    keys = list(dict.fromkeys(itertools.chain.from_iterable(record for _, record in records(False))))

    def rows(final: bool) -> Iterator[Row]:
        yield 0, keys
        for number, record in records(final):
            yield number, list(map(record.get, keys))

    return Grid(rows, has_header=True)


def texts(cell: Any) -> list[str]:
    """A cell's values: none if it is missing, and several if it is a list. Text stays as it is written."""
    if isinstance(cell, str):
        return [] if cell in MISSING else [cell]
    if type(cell).__name__ in ("NoneType", "NAType", "NaTType"):
        return []
    if isinstance(cell, datetime.datetime):
        return [cell.isoformat().removesuffix("T00:00:00")]
    if hasattr(cell, "tolist"):  # numpy's arrays and numbers
        return texts(cell.tolist())
    if isinstance(cell, list | tuple | set):
        return [text for item in cell for text in texts(item)]
    if isinstance(cell, bool | dict):
        return [json.dumps(cell, ensure_ascii=False, default=str)]
    if isinstance(cell, float):
        # A spreadsheet or DataFrame keeps 1998 as 1998.0.
        return [] if math.isnan(cell) else [repr(cell).removesuffix(".0")]
    return [cell.hex() if isinstance(cell, bytes) else str(cell)]


def filled(cells: list[Any]) -> int:
    """How many cells there are, less any empty ones at the end."""
    return next((n for n in range(len(cells), 0, -1) if texts(cells[n - 1])), 0)


def spell_row(cells: list[Any]) -> str:
    return "\t".join("; ".join(texts(cell)) for cell in cells)
