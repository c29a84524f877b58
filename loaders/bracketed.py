"""`<s>⇥<p>⇥<o> .` and `<s>⇥<p>⇥"literal" .`: PKUBASE, and the layout of Freebase's names file.

This is not N-Triples: names hold spaces, and PKUBASE escapes nothing.
"""

import re
from collections.abc import Iterable, Iterator

from graphqa.loaders.lines import Line, StrPath, bad_row
from graphqa.loaders.triple import Triple

ROW = re.compile(
    r'\s*<([^\t]+?)>\t<([^\t]+?)>\t(?:<([^\t]+)>|"(.*)"(?:@([A-Za-z][A-Za-z0-9-]*)|\^\^<([^<>]+)>)?)\s*\.?\s*'
)


def read(file: StrPath, lines: Iterable[Line]) -> Iterator[Triple]:
    for number, line in lines:
        if row := ROW.fullmatch(line):
            subject, predicate, entity, literal, language, datatype = row.groups("")
            if entity:
                yield Triple(subject, predicate, entity)
            elif literal:
                yield Triple(subject, predicate, literal, True, language.lower(), datatype)
        elif not line.isspace():
            raise bad_row(file, number, 'expected <subject>, <predicate> and <object> or "value", separated by tabs')
