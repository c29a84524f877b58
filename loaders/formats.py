"""Pick the reader that fits a file, from its name and its first lines."""

import json
import re
from collections.abc import Iterator, Sequence

from pyoxigraph import RdfFormat

from graphqa.loaders import bracketed, columns, freebase, grids, mapping, rdf, tables
from graphqa.loaders.files import File
from graphqa.loaders.grid import Grid, filled
from graphqa.loaders.lines import Line, detect_encoding, first_lines, lines_of
from graphqa.loaders.mapping import Part
from graphqa.loaders.reading import Options, Reading, SourceSummary
from graphqa.loaders.triple import Role, Triple

_ALIAS_FILE = re.compile(r"mention2(ent|id)")
_LISTED_ROLES = {"aliases": Role.ALIAS, "types": Role.TYPE, "pkubase-types": Role.TYPE}
_RDF_SIGNS = {
    RdfFormat.TURTLE: re.compile(r"(@prefix|@base|(?i:prefix|base))\s[^<\t,]*<"),
    RdfFormat.RDF_XML: re.compile(r"<\?xml|<rdf:RDF"),
    RdfFormat.N_QUADS: re.compile(r"(<[a-z]+:[^\s<>]*>|_:\S+)\s+<[a-z]+:[^\s<>]*>\s.*\.\s*$"),
}


def read_file(file: File, role: Role, options: Options) -> Iterator[Part]:
    """One part for most files, and one for each sheet of a workbook or table of a mapping."""
    name = file.plain_name
    if role is Role.FACT and _ALIAS_FILE.search(name.name):
        role = Role.ALIAS
    elif role is Role.FACT and file.is_listed:
        role = _LISTED_ROLES.get(name.stem, role)

    def open_grid(table: File) -> tuple[Reading, Grid]:
        return next(_grids(table, options))

    if name.suffix == ".toml":
        yield from mapping.read(Reading(SourceSummary(file.name), options), file, open_grid)
        return
    if name.suffix not in (".parquet", *grids.SPREADSHEETS):
        reading, sample = _start(file, options)
        if triples := _read_statements(reading, file, sample, role):
            yield reading, triples
            return
    for reading, grid in _grids(file, options):
        yield reading, read_grid(reading, grid, role)


def read_grid(reading: Reading, grid: Grid, role: Role) -> Iterator[Triple]:
    if not grid.top:
        raise reading.error("has no whole row; check that it is the right file.")
    if role is not Role.FACT:
        return (columns.read_types if role is Role.TYPE else columns.read_aliases)(reading, grid)
    options = reading.options
    if options.columns or _has_fact_header(grid, options.key):
        return columns.read_facts(reading, grid)
    if options.key or tables.looks_like_table(grid):
        reading.summary.format += ", a table"
        return tables.Table(reading, grid).facts(tables.Layout(options.key, split=options.split))
    # Dumps come with tabs or bars, and tables from spreadsheets.
    if reading.summary.format.endswith(("commas", "semicolons", "spreadsheet")) and tables.may_be_table(grid):
        raise reading.error(
            f"may be a table or triples; if line {grid.top[0][0]} is a header, give --key {grid.top[0][1][0]}, "
            "and if it is a fact, give --columns subject,predicate,object."
        )
    widths = [filled(cells) for _, cells in grid.top]
    if 2 * widths.count(3) >= sum(width >= 3 for width in widths) > 0 or {len(cells) for _, cells in grid.top} == {3}:
        return columns.read_facts(reading, grid)
    raise reading.error(
        f"has {max(widths)} columns and no header that says what they are (line {grid.top[0][0]}); give their order "
        "with --columns, as in object,subject,predicate, or if the first row is a table's header, its --key."
    )


def _has_fact_header(grid: Grid, key: str | None) -> bool:
    """A table of events has a start, an end and a type too, but beside a column that names each row."""
    if not (found := columns.find_header(grid, columns.FACT)):
        return False
    headings = [heading.casefold() for heading in grid.top[found[0]][1]]
    others = [heading for column, heading in enumerate(headings) if column not in found[1]]
    return not (key and key.casefold() in headings) and not any(map(tables.NAME_HEADING.fullmatch, others))


def _start(file: File, options: Options) -> tuple[Reading, list[Line]]:
    encoding = options.encoding or detect_encoding(file)
    reading = Reading(SourceSummary(file.name, encoding=encoding), options)
    if not (sample := first_lines(file, encoding)):
        raise reading.error("is empty; check that it is the right file.")
    return reading, sample


def _read_statements(reading: Reading, file: File, sample: Sequence[Line], role: Role) -> Iterator[Triple] | None:
    """None for a file of rows and columns."""
    summary, lines = reading.summary, lines_of(file, reading.summary.encoding or "")
    first = next((text.lstrip() for _, text in sample if not text.startswith("#")), "")
    if first.startswith(freebase.PREFIX) and "\t" in first:
        summary.format = "Freebase subset"
        return freebase.read_facts(reading, lines)
    if first.startswith(freebase.NAMES_PREFIX):
        summary.format = "Freebase names"
        return freebase.read_names(reading, lines)
    is_bracketed = 2 * sum(bool(bracketed.ROW.fullmatch(text)) for _, text in sample) >= len(sample)
    if is_bracketed and not re.match(r"<(/|[a-z]+:/)", first):
        summary.format = "PKUBASE"
        return bracketed.read(reading, lines, Role.TYPE if role is Role.TYPE else Role.FACT)
    signed = next((syntax for syntax, sign in _RDF_SIGNS.items() if sign.match(first)), None)
    syntax = rdf.FORMATS.get(file.plain_name.suffix) or signed
    if file.plain_name.suffix in (".owl", ".rdf") and signed:
        syntax = signed
    if first.startswith(("{", "[")) and any(re.search(r'"@(context|graph|id)"\s*:', text) for _, text in sample):
        syntax = syntax or RdfFormat.JSON_LD
    if syntax:
        summary.format = syntax.name
        return rdf.read(reading, file, syntax)
    return None


def _grids(file: File, options: Options) -> Iterator[tuple[Reading, Grid]]:
    suffix, reading = file.plain_name.suffix, Reading(SourceSummary(file.name), options)
    if suffix == ".parquet":
        yield reading, grids.parquet(reading, file)
    elif suffix in grids.SPREADSHEETS:
        if not (sheets := list(grids.sheets(reading, file))):
            raise reading.error("is empty; check that it is the right file.")
        for name, grid in sheets:
            yield Reading(SourceSummary(f"{file.name}, sheet {name}", "spreadsheet"), options), grid
    else:
        reading, sample = _start(file, options)
        encoding, kind = reading.summary.encoding or "", _json_kind(sample[0][1])
        if suffix == ".json" and (kind is None or (kind is list and len(sample) == 1)):
            yield reading, grids.json_array(reading, file, encoding)
        elif kind or suffix in (".jsonl", ".ndjson"):
            yield reading, grids.json_lines(reading, file, encoding, kind or dict)
        else:
            yield reading, grids.separated(reading, file, encoding, sample)


def _json_kind(line: str) -> type | None:
    try:
        kind = type(json.loads(line))
    except (ValueError, RecursionError):
        return None
    return kind if kind in (dict, list) else None
