"""Triples, types and aliases with a field in each column."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from graphqa.errors import InputError
from graphqa.loaders.grid import MISSING, TITLE_ROWS, Grid, filled, spell_row, texts
from graphqa.loaders.reading import Reading
from graphqa.loaders.triple import Role, Triple, plain_fact

FACT = ("subject", "predicate", "object")
_HEADINGS = {
    "subject": "subject s subj head h entity source from start entity1 headentity 主语 主体 实体 头实体 实体1 起点",
    "predicate": "predicate p pred relation r rel relationship property attributename attribute type label "
    "谓语 谓词 关系 属性 属性名",
    "object": "object o obj tail t target to end value entity2 tailentity attributevalue attribute "
    "宾语 客体 值 属性值 尾实体 实体2 终点",
    "entity": "entity subject id name 实体 名称",
    "type": "type class category 类型 类别",
    "alias": "alias mention 别名 别称 指称",
}
_EXPORTED = list(Triple._fields)


def find_header(grid: Grid, fields: Sequence[str]) -> tuple[int, list[int]] | None:
    """The header's place among the top rows, and each field's column."""
    for place, (_, cells) in enumerate(grid.top[:TITLE_ROWS]):
        headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
        order: list[int] = []
        for field in fields:
            found = [headings.index(name) for name in _HEADINGS[field].split() if name in headings]
            order += [column for column in found if column not in order][:1]
        # One-letter headings count only in their usual sets, because `s, r, t` may as well be a fact.
        letters = "".join(headings[column] for column in order)
        if len(order) == len(fields) and (len(letters) > 3 or letters in ("spo", "hrt") or not letters.isascii()):
            return place, order
        if sum(map(bool, cells)) >= len(fields):
            break  # data, so there is no header, and no title above one
    return None


def read_facts(reading: Reading, grid: Grid) -> Iterator[Triple]:
    found = find_header(grid, FACT)
    header, order = found or (0 if grid.has_header else None, [0, 1, 2])
    if header is not None and grid.top[header][1] == _EXPORTED:
        yield from _read_exported(reading, grid)
        return
    width = 3 if header is None else len(grid.top[header][1])
    if reading.options.columns:
        order = _given_order(reading.options.columns)
        width = max(width, max(order) + 1, filled(grid.top[0][1]))
    names = [f"column {n + 1}" for n in range(width)] if header is None else grid.top[header][1]
    reading.summary.columns = [f"{field}: {names[column]}" for field, column in zip(FACT, order, strict=True)]
    for column, name in enumerate(names):
        if name and column not in order:
            reading.note(f"{name} is no part of a fact and was left out", 0)

    s, p, o = order
    split = next((sep for name, sep in reading.options.split.items() if name.lower() == names[o].lower()), None)
    for number, cells in grid.below(header):
        if len(cells) != width and not max(order) < len(cells) >= filled(cells) <= width:
            reading.reject(number, f"expected {width} columns but found {len(cells)}", spell_row(cells))
            continue
        subject, predicate, target = cells[s], cells[p], cells[o]
        is_text = type(subject) is type(predicate) is type(target) is str
        if is_text and not (split or subject in MISSING or predicate in MISSING or target in MISSING):
            yield plain_fact(subject, predicate, target)
        elif not (subjects := texts(subject)):
            reading.reject(number, "the subject is empty", spell_row(cells))
        elif not (texts(predicate) and texts(target)):
            reading.note("rows with no predicate or no object, which state no fact")
        else:
            objects = split_values(texts(target), split)
            yield from (plain_fact(a, b, c) for a in subjects for b in texts(predicate) for c in objects)


def read_types(reading: Reading, grid: Grid) -> Iterator[Triple]:
    """`entity, type`, or triples."""
    if max(filled(cells) for _, cells in grid.top) > 2:
        yield from read_facts(reading, grid)
        return
    for _, entity, kind, _ in _pairs(reading, grid, ("entity", "type"), 2):
        yield Triple(entity, "type", kind)


def read_aliases(reading: Reading, grid: Grid) -> Iterator[Triple]:
    """`alias, entity` and perhaps a rank. NLPCC's file lists an alias's entities in one cell, between tabs."""
    for number, alias, entities, rest in _pairs(reading, grid, ("alias", "entity"), 3):
        rank = rest[0] if rest else "0"
        if not (rank.isdecimal() and len(rank) < 10):
            reading.reject(number, "expected an alias, an entity and a whole number", f"{alias}\t{entities}\t{rank}")
            continue
        ranked = enumerate(split_values([entities], "\t"), 1) if "\t" in entities else [(int(rank), entities)]
        for place, entity in ranked:
            yield Triple._make((entity, "alias", alias, True, "", "", Role.ALIAS, place))


def split_values(values: list[str], separator: str | None) -> list[str]:
    if not separator:
        return values
    return [item for value in values for part in value.split(separator) if (item := part.strip())]


def _pairs(
    reading: Reading, grid: Grid, fields: Sequence[str], width: int
) -> Iterator[tuple[int, str, str, list[str]]]:
    """Each row's number, its two fields, and the text of any other cell."""
    header, (a, b) = find_header(grid, fields) or (0 if grid.has_header else None, (0, 1))
    reading.summary.columns = [f"{fields[0]}: column {a + 1}", f"{fields[1]}: column {b + 1}"]
    others = [column for column in range(width) if column not in (a, b)]
    for number, cells in grid.below(header):
        if len(cells) <= max(a, b) or (len(cells) > width and filled(cells) > width):
            reading.reject(number, f"expected the columns {' and '.join(fields)}", spell_row(cells))
        elif (firsts := texts(cells[a])) and (seconds := texts(cells[b])):
            rest = [text for column in others if column < len(cells) for text in texts(cells[column])]
            for first in firsts:
                for second in seconds:
                    yield number, first, second, rest
        else:
            reading.note(f"rows with no {fields[0]} or no {fields[1]}")


def _given_order(columns: str | Sequence[str]) -> list[int]:
    """`object,subject,predicate`, `osp`, or with `-` for a column to leave out."""
    if isinstance(columns, str):
        columns = re.split(r"[,，\s]+", columns.strip()) if re.search(r"[,，\s]", columns) else list(columns)
    names = [name.lower() for name in columns]
    order = [next((n for n, name in enumerate(names) if name in _HEADINGS[field].split()), -1) for field in FACT]
    if -1 in order or len(set(order)) < 3:
        raise InputError(
            "--columns must name the subject, the predicate and the object, as in object,subject,predicate."
        )
    return order


def _read_exported(reading: Reading, grid: Grid) -> Iterator[Triple]:
    """What `graphqa export` writes: every field of `Triple`."""
    reading.summary.columns = _EXPORTED
    for number, cells in grid.below(0):
        try:
            subject, predicate, target, literal, language, datatype, role, rank = cells
            fields: list[Any] = [subject, predicate, target, language, datatype]
            if not (subject and predicate and all(isinstance(field, str) for field in fields)):
                raise ValueError
            triple = Triple(
                subject, predicate, target, literal in (True, "true"), language, datatype, Role(role), int(rank)
            )
        except (ValueError, TypeError):
            reading.reject(number, "expected the fields that `graphqa export` writes", spell_row(cells))
        else:
            yield triple
