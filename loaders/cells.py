"""Split separated text into cells.

Dumps leave quotes as they come (`"Heroes" live`, `12" single`), spreadsheets double them, and databases escape them.
The `csv` module reads one kind and silently alters the rest, so a cell here is quoted only if it is well-formed so.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from graphqa.loaders.lines import MAX_LINE_LENGTH, Line
from graphqa.loaders.reading import Reading

SEPARATORS = {"\t": "tabs", "|||": "|||", "|": "|", ",": "commas", ";": "semicolons"}
_ALWAYS_QUOTING = (",", ";")
_DOUBLED, _ESCAPED = r'(?:[^"]++|"")*+', r'(?:[^"\\]++|\\.|"")*+'

Row = tuple[int, list[Any]]


class _Split(NamedTuple):
    cells: list[str]
    is_open: bool = False  # a cell opens a quote that the text never closes
    is_clean: bool = True  # every cell that starts with a quote is well-formed
    is_one_row: bool = True  # every line break is inside a quoted cell


def choose_separator(reading: Reading, sample: Sequence[Line]) -> tuple[str, int]:
    """The separator that splits the most lines alike, and into how many cells. Ties go to the rarest inside names."""
    best, best_width, best_count = "", 0, 0.0
    for separator in SEPARATORS:
        rows = [cells for _, cells in read_rows(None, sample, separator, 3)]
        if widths := Counter(len(cells) for cells in rows if any(cells[1:])):
            width, count = max(widths.items(), key=lambda item: (item[1], item[0] == 3))
            # Tabs and ||| don't occur in names by chance, so they win even where the rows are ragged.
            weight = 2 * widths.total() if separator in ("\t", "|||") else count * (1 if width > 2 else 0.9)
            weight /= len(rows)
            if weight > best_count:
                best, best_width, best_count = separator, width, weight
    if not best:
        raise reading.error(f"has no columns at line {sample[0][0]}; separate them with a tab, a comma or |.")
    return best, best_width


def read_rows(reading: Reading | None, lines: Iterable[Line], separator: str, width: int) -> Iterator[Row]:
    """Yield the rows that are not empty. Without `reading`, bad ones are passed over, as in a first look."""
    source = iter(lines)
    unread: list[Line] = []
    while line := (unread.pop() if unread else next(source, None)):
        number, text = line
        if '"' not in text:
            cells = list(map(str.strip, text.split(separator)))
        else:
            first = whole = _split(text, separator, width)
            ahead: list[Line] = []
            while whole.is_open and len(text) < MAX_LINE_LENGTH and len(ahead) < 10_000:
                if not (more := unread.pop() if unread else next(source, None)):
                    break
                ahead.append(more)
                if separator not in _ALWAYS_QUOTING and min(len(first.cells), more[1].count(separator) + 1) >= width:
                    break  # two whole rows, so the quote was text
                text += more[1]
                if '"' in more[1]:
                    whole = _split(text, separator, width)
            cells = whole.cells
            if whole.is_open or not whole.is_one_row:
                unread.extend(reversed(ahead))
                cells = first.cells
                if separator in _ALWAYS_QUOTING:
                    if reading:
                        reading.reject(number, "a quoted cell is never closed", line[1])
                    continue
        if any(cells):
            yield number, cells


def _split(text: str, separator: str, width: int) -> _Split:
    text = text.rstrip("\r\n")
    doubled = _scan(text, separator, _DOUBLED)
    if '\\"' not in text or (doubled.is_clean and len(doubled.cells) == width):
        return doubled
    escaped = _scan(text, separator, _ESCAPED)
    return escaped if (escaped.is_clean and len(escaped.cells) == width) or not doubled.is_open else doubled


def _scan(text: str, separator: str, inside: str) -> _Split:
    cell_pattern, unclosed = _patterns(separator, inside)
    cells, is_open, is_clean, is_one_row = [], False, True, True
    for cell in cell_pattern.finditer(text):
        quoted, plain, more = cell.groups()
        if quoted is None:
            cells.append(plain.strip())
            if cells[-1].startswith('"'):
                is_clean, is_open = False, is_open or unclosed.fullmatch(text, cell.start()) is not None
            is_one_row = is_one_row and "\n" not in plain and "\r" not in plain
        elif inside == _DOUBLED:
            cells.append(quoted.replace('""', '"'))
        else:
            cells.append(re.sub(r'\\(["\\\r\n])|"(")', lambda escape: escape[1] or escape[2], quoted))
        if not more:
            break
    return _Split(cells, is_open, is_clean, is_one_row)


@cache
def _patterns(separator: str, inside: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    end = rf"(?:({re.escape(separator)})|\Z)"
    return re.compile(rf'(?: *+"({inside})" *+|(.*?)){end}', re.DOTALL), re.compile(rf' *+"{inside}\\?', re.DOTALL)
