"""FB2M and FB5M, and the names file that goes with them."""

import re
from collections.abc import Iterable, Iterator

from graphqa.loaders import bracketed
from graphqa.loaders.lines import Line, StrPath, bad_row
from graphqa.loaders.triple import Role, Triple

PREFIX = "www.freebase.com/"
NAMES_PREFIX = "<fb:"

_NAMING = {f"{PREFIX}type/object/name": Role.NAME, f"{PREFIX}common/topic/alias": Role.ALIAS}
_ESCAPE = re.compile(r'\\(?:u([0-9A-Fa-f]{4})|([\\"nrt]))')
_ESCAPED = {"\\": "\\", '"': '"', "n": "\n", "r": "\r", "t": "\t"}


def read_facts(file: StrPath, lines: Iterable[Line]) -> Iterator[Triple]:
    for number, line in lines:
        cells = line.split()
        if len(cells) >= 3 and line.strip().count("\t") == 2:
            for target in cells[2:]:
                yield Triple(cells[0], cells[1], target)
        elif cells:
            raise bad_row(file, number, "expected a subject, a predicate and objects, separated by tabs")


def read_names(file: StrPath, lines: Iterable[Line]) -> Iterator[Triple]:
    """Yield each row as a fact, and again as a name or alias where it is one."""
    for row in bracketed.read(file, lines):
        target = _unescape(row.object) if row.literal else _as_in_facts(row.object)
        fact = row._replace(subject=_as_in_facts(row.subject), predicate=_as_in_facts(row.predicate), object=target)
        yield fact
        if role := _NAMING.get(fact.predicate):
            yield fact._replace(role=role)


def _as_in_facts(term: str) -> str:
    return PREFIX + term[3:].replace(".", "/") if term.startswith("fb:") else term


def _unescape(literal: str) -> str:
    if "\\" not in literal:
        return literal
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else _ESCAPED[escape[2]], literal)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins escaped surrogate pairs
