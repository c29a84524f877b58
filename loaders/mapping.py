"""Tables that refer to each other by id, read as a short TOML file describes them (see docs/loading.md)."""

import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from graphqa.loaders.files import File, file_at
from graphqa.loaders.grid import Grid
from graphqa.loaders.lines import detect_encoding, open_text
from graphqa.loaders.reading import Reading
from graphqa.loaders.tables import Layout, Table
from graphqa.loaders.triple import Triple

Part = tuple[Reading, Iterator[Triple]]


def read(reading: Reading, file: File, open_grid: Callable[[File], tuple[Reading, Grid]]) -> Iterator[Part]:
    """Links come last, when every table's ids are known."""
    try:
        with open_text(file, detect_encoding(file)) as text:
            document = tomllib.loads(text.read())
        tables = {name: (fields.pop("file"), Layout(**fields)) for name, fields in document.pop("tables").items()}
        links = [_link(tables, **fields) for fields in document.pop("links", [])]
        tidy_spaces = document.pop("tidy_spaces", False)
        if document:
            raise KeyError(*document)
    except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError, ValueError) as error:
        raise reading.error(f"is not a mapping of tables ({error!r}); see docs/loading.md for its form.") from error

    def open_table(name: str) -> tuple[Reading, Table]:
        part, grid = open_grid(file_at(Path(file.name).parent / name))
        return part, Table(part, grid, tidy_spaces)

    entities: dict[str, dict[str, str]] = {name: {} for name in tables}
    for name, (path, layout) in tables.items():
        part, table = open_table(path)
        yield part, table.facts(layout, entities[name].__setitem__)
    for path, predicate, ends in links:
        part, table = open_table(path)
        yield part, _linked(part, table, predicate, [(table.heading(column), entities[name]) for column, name in ends])


def _link(tables: dict[str, Any], file: str, subject: str, predicate: str, object: str) -> tuple[str, str, list[Any]]:
    """Each end is `column -> table`."""
    ends = [[word.strip() for word in end.split("->")] for end in (subject, object)]
    for _, table in ends:
        if table not in tables:
            raise KeyError(table)
    return file, predicate, ends


def _linked(reading: Reading, table: Table, predicate: str, ends: list[tuple[str, dict[str, str]]]) -> Iterator[Triple]:
    reading.summary.columns = [f"subject: {ends[0][0]}", f"predicate: {predicate}", f"object: {ends[1][0]}"]
    for _, record in table.records():
        subjects, objects = ([known[id_] for id_ in record[column] if id_ in known] for column, known in ends)
        if not (subjects and objects):
            reading.note(f"rows whose {ends[bool(subjects)][0]} is no row's id, which state no fact")
        yield from (Triple(subject, predicate, target) for subject in subjects for target in objects)
