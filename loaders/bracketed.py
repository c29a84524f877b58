"""`<s>⇥<p>⇥<o> .` and `<s>⇥<p>⇥"literal" .`: PKUBASE, and the layout of Freebase's names file.

This is not N-Triples: names hold spaces, and PKUBASE escapes nothing.
"""

import re
from collections.abc import Iterable, Iterator

from graphqa.loaders.lines import Line
from graphqa.loaders.reading import Reading
from graphqa.loaders.triple import Role, Triple

ROW = re.compile(
    r'\s*+<([^\t]+)>\t<([^\t]+)>\t(?:<([^\t]+)>|"(.*)"(?:@([A-Za-z][A-Za-z0-9-]*+)|\^\^<([^<>]++)>)?)\s*+\.?\s*+'
)


def read(reading: Reading, lines: Iterable[Line], role: Role = Role.FACT) -> Iterator[Triple]:
    match, make = ROW.fullmatch, Triple._make
    for number, line in lines:
        if row := match(line):
            subject, predicate, entity, literal, language, datatype = row.groups("")
            yield make((subject, predicate, entity or literal, not entity, language.lower(), datatype, role, 0))
        elif not line.isspace():
            reading.reject(number, 'expected <subject>, <predicate> and <object> or "value", separated by tabs', line)
