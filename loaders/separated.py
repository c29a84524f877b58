"""Triples, types and aliases in columns, with or without a header."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from graphqa.loaders.cells import Row, choose_separator, read_rows
from graphqa.loaders.lines import Line, StrPath, bad_row
from graphqa.loaders.triple import Role, Triple

_HEADINGS = {
    "subject": "subject s subj head h source from entity entity1 主语 主体 实体 头实体 实体1",
    "predicate": "predicate p pred relation r rel relationship property attribute 谓语 谓词 关系 属性",
    "object": "object o obj tail t target to value entity2 宾语 客体 值 属性值 尾实体 实体2",
    "entity": "entity subject id 实体",
    "type": "type class category 类型 类别",
    "alias": "alias mention 别名 别称 指称",
    "rank": "rank order 排名 排序",
}
_MISSING = ("", "\\N")
_TITLE_ROWS = 10


def read_facts(file: StrPath, sample: Sequence[Line], lines: Iterable[Line]) -> Iterator[Triple]:
    for number, (subject, predicate, target) in _table(file, sample, lines, ("subject", "predicate", "object"), 3):
        if subject in _MISSING or predicate in _MISSING:
            raise bad_row(file, number, f"the {'subject' if subject in _MISSING else 'predicate'} is empty")
        if target not in _MISSING:
            yield Triple(subject, predicate, target)


def read_types(file: StrPath, sample: Sequence[Line], lines: Iterable[Line]) -> Iterator[Triple]:
    """`entity, type`, or triples."""
    separator = choose_separator(file, sample, (2, 3))
    if len(next(read_rows(file, sample, separator, 2), (0, []))[1]) > 2:
        yield from read_facts(file, sample, lines)
        return
    for number, (entity, kind) in _table(file, sample, lines, ("entity", "type"), 2):
        if entity in _MISSING:
            raise bad_row(file, number, "the entity is empty")
        if kind not in _MISSING:
            yield Triple(entity, "type", kind)


def read_aliases(file: StrPath, sample: Sequence[Line], lines: Iterable[Line]) -> Iterator[Triple]:
    for number, (alias, entity, rank) in _table(file, sample, lines, ("alias", "entity", "rank"), 2):
        if entity in _MISSING:
            raise bad_row(file, number, "the entity is empty")
        if rank not in _MISSING and not (rank.isdecimal() and len(rank) < 10):
            raise bad_row(file, number, "expected an alias, an entity and a whole number for its rank")
        if alias not in _MISSING:
            yield Triple(entity, "alias", alias, True, role=Role.ALIAS, rank=0 if rank in _MISSING else int(rank))


def _table(
    file: StrPath, sample: Sequence[Line], lines: Iterable[Line], columns: Sequence[str], required: int
) -> Iterator[Row]:
    """Rows with their cells in the order of `columns`, of which the first `required` must be there."""
    width = len(columns)
    separator = choose_separator(file, sample, range(required, width + 1))
    rows = read_rows(file, lines, separator, required)
    top = list(itertools.islice(rows, _TITLE_ROWS))
    order = None
    for position, (_, cells) in enumerate(top):
        if order := _column_order(cells, columns, required):
            top = top[position + 1 :]
            break
        if sum(map(bool, cells)) >= required:
            break  # data, so there is no header, and no title above one
    for number, cells in itertools.chain(top, rows):
        if len(cells) != width:
            if not required <= len(cells) < width:
                raise bad_row(file, number, f"expected {width} columns ({', '.join(columns)}) but found {len(cells)}")
            cells += [""] * (width - len(cells))
        yield number, [cells[index] for index in order] if order else cells


def _column_order(cells: list[str], columns: Sequence[str], required: int) -> list[int] | None:
    """Where each column is, if these cells are a header."""
    headings = [cell.lower() for cell in cells]
    order: list[int] = []
    for position, column in enumerate(columns):
        found = [index for index, heading in enumerate(headings) if heading in _HEADINGS[column].split()]
        if not found and position < required:
            return None
        order.append(found[0] if found else ({*range(len(columns))} - {*order}).pop())
    # One-letter headings count only in their usual sets, because `s, r, t` may as well be a fact.
    letters = "".join(headings[index] for index in order[:required])
    return order if len(letters) > required or letters in ("spo", "hrt") or not letters.isascii() else None
