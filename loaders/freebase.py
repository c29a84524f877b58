"""FB2M and FB5M, and the names file that goes with them."""

import re
from collections.abc import Iterable, Iterator

from graphqa.loaders import bracketed
from graphqa.loaders.lines import Line
from graphqa.loaders.reading import Reading
from graphqa.loaders.triple import Triple

PREFIX = "www.freebase.com/"
NAMES_PREFIX = "<fb:"

_ESCAPE = re.compile(r'\\(?:u([0-9A-Fa-f]{4})|([\\"nrt]))')
_ESCAPED = {"\\": "\\", '"': '"', "n": "\n", "r": "\r", "t": "\t"}


def read_facts(reading: Reading, lines: Iterable[Line]) -> Iterator[Triple]:
    for number, line in lines:
        cells = line.split()
        if len(cells) >= 3 and line.strip().count("\t") == 2:
            for target in cells[2:]:
                yield Triple(cells[0], cells[1], target)
        elif cells:
            reading.reject(number, "expected a subject, a predicate and objects, separated by tabs", line)


def read_names(reading: Reading, lines: Iterable[Line]) -> Iterator[Triple]:
    for row in bracketed.read(reading, lines):
        target = _unescape(row.object) if row.literal else _as_in_facts(row.object)
        yield row._replace(subject=_as_in_facts(row.subject), predicate=_as_in_facts(row.predicate), object=target)


def _as_in_facts(term: str) -> str:
    return PREFIX + term[3:].replace(".", "/") if term.startswith("fb:") else term


def _unescape(literal: str) -> str:
    if "\\" not in literal:
        return literal
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else _ESCAPED[escape[2]], literal)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins escaped surrogate pairs
