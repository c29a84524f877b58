"""Write a KB as a file that loads back to an equal one."""

import contextlib
import csv
import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from graphqa.cypher import query
from graphqa.errors import InputError, StoreError
from graphqa.loaders import Triple
from graphqa.progress import step
from graphqa.store.database import Database

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SUFFIXES = (".jsonl", ".ndjson", ".txt", "", *_SEPARATORS)


def export(database: Database, path: Path, overwrite: bool) -> int:
    """Return the number of records. The file appears only when it is whole."""
    is_gzip = path.suffix.lower() == ".gz"
    suffix = (path.with_suffix("") if is_gzip else path).suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(
            f"A KB can't be exported as {suffix}; name the file .jsonl, .csv or .tsv, with .gz if you like."
        )
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; give another name, or --overwrite.")
    partial, count = path.with_name(f".{path.name}.part"), 0
    try:
        with (
            (
                gzip.open(partial, "wt", 4, "utf-8", newline="")
                if is_gzip
                else partial.open("w", -1, "utf-8", newline="")
            ) as file,
            step("Exporting") as advance,
        ):
            table = csv.writer(file, delimiter=_SEPARATORS.get(suffix, ","), quoting=csv.QUOTE_NONNUMERIC)
            if suffix in _SEPARATORS:
                table.writerow(Triple._fields)
            encode = json.JSONEncoder(ensure_ascii=False).encode
            for row in _records(database):
                if suffix in _SEPARATORS:
                    table.writerow([*row[:3], "true" if row[3] else "false", *row[4:]])
                else:
                    file.write(encode(dict(zip(Triple._fields, row, strict=True))) + "\n")
                count += 1
                advance(1)
        partial.replace(path)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
    return count


def _records(database: Database) -> Iterator[list[object]]:
    state = database.state()
    if not state.entities:
        raise InputError("The KB is empty, so there is nothing to export; check --kb.")
    bounds = {"first": state.first, "load": state.load}
    predicates = {id_: rest for id_, *rest in database.stream(query("read/all_predicates"), **bounds)}
    for (rows,) in database.stream(query("read/all_facts"), **bounds):
        for subject, p, *target in rows:
            term, role = predicates.get(p) or ("", "")  # unknown only if the KB was changed, which ends below
            yield [subject, term, *target, role, 0]
    for (record,) in database.stream(query("read/all_aliases"), **bounds):
        yield record
    if database.state().generation != state.generation:
        raise StoreError("Facts were removed or replaced during the export; run it again.")
