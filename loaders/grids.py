"""A grid from each kind of tabular file."""

import csv
import io
import itertools
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from graphqa.loaders import cells
from graphqa.loaders.cells import Row
from graphqa.loaders.files import File, check_expansion
from graphqa.loaders.grid import Grid, filled, grid_of_records
from graphqa.loaders.lines import MAX_LINE_LENGTH, Line, lines_of, open_text
from graphqa.loaders.reading import Reading
from graphqa.loaders.triple import Triple

SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_EXPORT_HEADERS = {delimiter.join(f'"{field}"' for field in Triple._fields): delimiter for delimiter in ",\t"}
_JSON = json.JSONDecoder(parse_float=str, parse_int=str)  # numbers stay as they are written


def separated(reading: Reading, file: File, encoding: str, sample: Sequence[Line]) -> Grid:
    if delimiter := _EXPORT_HEADERS.get(sample[0][1].rstrip()):
        reading.summary.format = "graphqa export"
        return Grid(lambda _: _strict_rows(reading, file, encoding, delimiter))
    separator, width = cells.choose_separator(reading, sample)
    reading.summary.format = f"separated by {cells.SEPARATORS[separator]}"
    hints = sample[0][0] if re.fullmatch(r"sep=.\s*", sample[0][1]) else 0  # a first line that only Excel reads

    def rows(final: bool) -> Iterator[Row]:
        lines = itertools.islice(lines_of(file, encoding), hints, None)
        return cells.read_rows(reading if final else None, lines, separator, width)

    return Grid(rows)


def json_lines(reading: Reading, file: File, encoding: str, kind: type) -> Grid:
    """An object or an array on each line."""

    def values(final: bool) -> Iterator[tuple[int, Any]]:
        for number, line in lines_of(file, encoding):
            line = line.strip()
            try:
                value, end = _JSON.raw_decode(line)  # `decode` spends as long on the spaces around it
            except (ValueError, RecursionError):
                value, end = None, 0
            if isinstance(value, kind) and end == len(line):
                yield number, value
            elif final and line:
                reading.reject(number, f"expected one JSON {'object' if kind is dict else 'array'}", line)

    reading.summary.format = "JSONL"
    return grid_of_records(values) if kind is dict else Grid(values)


def json_array(reading: Reading, file: File, encoding: str) -> Grid:
    reading.summary.format = "JSON"
    with open_text(file, encoding) as text:
        content = text.read()
    try:
        items = _JSON.decode(content)
    except (ValueError, RecursionError) as error:
        raise reading.error(f"is not valid JSON ({error}); fix it and load again.") from error
    if not isinstance(items, list) or {type(item) for item in items} not in ({dict}, {list}):
        raise reading.error("is not a list of objects or of arrays; save it as one, or as JSONL.")
    if isinstance(items[0], dict):
        return grid_of_records(lambda _: enumerate(items, 1))
    return Grid(lambda _: enumerate(items, 1))


def parquet(reading: Reading, file: File) -> Grid:
    import pyarrow.parquet

    def rows(_: bool) -> Iterator[Row]:
        with file.open() as stream:
            try:
                table = pyarrow.parquet.ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
                names = [name for name in table.schema_arrow.names if not name.startswith("__index_level_")]
                yield 0, names
                batches = (batch.to_pydict().values() for batch in table.iter_batches(10_000, columns=names))
                records = itertools.chain.from_iterable(zip(*columns, strict=True) for columns in batches)
                yield from enumerate(map(list, records), 1)
            except pyarrow.ArrowException as error:
                raise reading.error(f"is not valid Parquet ({error}); check that the file is whole.") from error

    reading.summary.format = "Parquet"
    return Grid(rows, has_header=True)


def sheets(reading: Reading, file: File) -> Iterator[tuple[str, Grid]]:
    """Each sheet that is not empty, with its name."""
    from python_calamine import CalamineError, CalamineWorkbook

    with file.open() as stream:
        content = io.BytesIO(stream.read())
    try:
        if zipfile.is_zipfile(content):
            check_expansion(file.name, file.size, sum(part.file_size for part in zipfile.ZipFile(content).infolist()))
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
            values, (top, left) = sheet.to_python(), sheet.start or (0, 0)
            # A cell merged downwards holds for each of its rows.
            for (first, column), (last, _) in sheet.merged_cell_ranges or ():
                for below in values[first - top + 1 : last - top + 1] if first >= top else ():
                    if 0 <= column - left < len(below):
                        below[column - left] = values[first - top][column - left]
            rows = [row for row in enumerate(values, top + 1) if filled(row[1])]
            if rows:
                yield name, _grid_of(rows)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise reading.error(f"is not a readable spreadsheet ({error}); save it again, without a password.") from error


def _strict_rows(reading: Reading, file: File, encoding: str, delimiter: str) -> Iterator[Row]:
    """An export's dialect is known, so nothing in it is taken for another's escape."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    rows = csv.reader((text for _, text in lines_of(file, encoding)), delimiter=delimiter, strict=True)
    try:
        yield from ((rows.line_num, row) for row in rows if row)
    except csv.Error as error:
        raise reading.error(f"is damaged at line {rows.line_num} ({error}); export the KB again.") from error


def _grid_of(rows: list[Row]) -> Grid:
    return Grid(lambda _: ((n, [c.strip() if isinstance(c, str) else c for c in cells]) for n, cells in rows))
