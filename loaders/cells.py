"""Split separated text into cells.

Dumps leave quotes as they come (`"Heroes" live`, `12" single`), while spreadsheets quote cells. The `csv` module
reads one kind or the other and silently alters the rest, so a cell here is quoted only if it is well-formed as such.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from graphqa.errors import InputError
from graphqa.loaders.lines import MAX_LINE_LENGTH, Line, StrPath, bad_row

SEPARATORS = ("\t", "|||", "|", ",", ";")
_ALWAYS_QUOTING = (",", ";")

Row = tuple[int, list[str]]


def choose_separator(file: StrPath, sample: Sequence[Line], widths: Sequence[int]) -> str:
    """The separator that gives the most rows an expected width. Ties go to the one least likely inside a name."""
    fitting: Counter[str] = Counter()
    present: Counter[str] = Counter()
    for separator in SEPARATORS:
        for _, line in sample:
            cells = _split(line.rstrip("\r\n"), separator)[0]
            fitting[separator] += len(_trim(cells, min(widths))) in widths
            present[separator] += len(cells) > 1
    # Tabs don't occur in names by chance, so a file full of them is tab-separated even where its rows are wrong.
    if present["\t"] * 2 > sum(not line.isspace() for _, line in sample):
        return "\t"
    best = max(SEPARATORS, key=lambda separator: (fitting[separator], present[separator]))
    if not present[best]:
        first = next(number for number, line in sample if not line.isspace())
        raise InputError(f"{file}, line {first}: no columns were found; separate them with a tab, a comma or |.")
    return best


def read_rows(file: StrPath, lines: Iterable[Line], separator: str, width: int) -> Iterator[Row]:
    """Yield the rows that are not empty, less any empty cells past `width`."""
    source = iter(lines)
    unread: list[Line] = []
    while line := (unread.pop() if unread else next(source, None)):
        number, text = line
        cells, is_open = _split(text.rstrip("\r\n"), separator)
        if is_open:
            ahead: list[Line] = []
            while len(text) < MAX_LINE_LENGTH and (more := unread.pop() if unread else next(source, None)):
                ahead.append(more)
                if separator not in _ALWAYS_QUOTING and min(len(cells), more[1].count(separator) + 1) >= width:
                    break  # two whole rows, so the quote was text
                text += more[1]
                if '"' in more[1]:
                    joined, is_open = _split(text.rstrip("\r\n"), separator)
                    if not is_open:
                        break
            if not is_open and _closes(text, separator):
                cells = joined
            elif separator in _ALWAYS_QUOTING:
                raise bad_row(file, number, "a quoted cell is never closed")
            else:
                unread.extend(reversed(ahead))
        if any(cells):
            yield number, _trim(cells, width)


def _trim(cells: list[str], width: int) -> list[str]:
    while len(cells) > width and not cells[-1]:
        cells.pop()
    return cells


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    end = rf"(?:({re.escape(separator)})|\Z)"
    return re.compile(rf'(?: *"((?:[^"]++|"")*+)" *|(.*?)){end}', re.DOTALL)


_UNCLOSED = re.compile(r' *"(?:[^"]++|"")*+')


def _scan(text: str, separator: str) -> Iterator[re.Match[str]]:
    for cell in _cell_pattern(separator).finditer(text):
        yield cell
        if not cell[3]:
            return


def _split(text: str, separator: str) -> tuple[list[str], bool]:
    """The cells, and whether one opens a quote that the text never closes."""
    if '"' not in text:
        return [cell.strip() for cell in text.split(separator)], False
    cells = list(_scan(text, separator))
    is_open = any(cell[1] is None and _UNCLOSED.fullmatch(text, cell.start()) for cell in cells)
    return [cell[2].strip() if cell[1] is None else cell[1].replace('""', '"') for cell in cells], is_open


def _closes(text: str, separator: str) -> bool:
    """Whether every line break in the text is inside a quoted cell."""
    return not any(cell[2] and re.search("[\r\n]", cell[2]) for cell in _scan(text.rstrip("\r\n"), separator))
