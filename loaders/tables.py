"""Tables: an entity in each row, and a predicate in each column."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from graphqa.loaders.columns import split_values
from graphqa.loaders.grid import TITLE_ROWS, Grid, filled, spell_row, texts
from graphqa.loaders.reading import Reading
from graphqa.loaders.triple import Role, Triple, plain_fact

NAME_HEADING = re.compile(
    r"(.+[_ ])?(name|title)|label|entity|.*名称|姓名|名字|名|标题|实体|[书片歌药人地品]名", re.IGNORECASE
)
_ID_HEADING = re.compile(r"(.+[_ ])?id|.*编号|序号|工号|学号", re.IGNORECASE)
_NUMERIC = re.compile(r"[-+$¥€]?\d[\d.,:/ 年月日T%-]*")
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")

Record = dict[str, list[str]]


@dataclass(frozen=True)
class Layout:
    """How one table is read. Every field has a default that is worked out from the header."""

    key: str | None = None  # the column that names each row's entity
    id: str | None = None  # the column that tells namesakes apart, and that other tables refer to
    qualifier: str | None = None  # a template such as "{year}", to tell them apart by something else
    predicates: Mapping[str, str] | None = None  # the columns to load, each with its predicate
    split: Mapping[str, str] = field(default_factory=dict)
    missing: Mapping[str, list[str]] = field(default_factory=dict)  # by column, the values that mean none
    decimals: Mapping[str, int] = field(default_factory=dict)  # by column, for floats saved as 7.099999904632568
    type: str | None = None  # of every row


def header_place(grid: Grid) -> int:
    """Title rows above a header fill less than half of its width."""
    widest = max(sum(map(bool, cells)) for _, cells in grid.top)
    fills = (sum(map(bool, cells)) for _, cells in grid.top[:TITLE_ROWS])
    return 0 if grid.has_header else next((n for n, fill in enumerate(fills) if fill > 1 and 2 * fill >= widest), 0)


def looks_like_table(grid: Grid) -> bool:
    """Whether the first full row is a header, and not a fact like the rows below."""
    (_, header), *body = grid.top[header_place(grid) :]
    columns = [[cells[n] for _, cells in body if n < len(cells) and cells[n]] for n in range(filled(header))]
    named = [(name, column) for name, column in zip(header, columns, strict=False) if name]
    if grid.has_header:
        return not all(name.isdigit() for name, _ in named)  # a DataFrame's default labels
    if not body or len(named) < 2 or any(name in column for name, column in named) or _NUMERIC.fullmatch(named[0][0]):
        return False
    # A predicate may well be called `name`, so among three columns only the first counts.
    headings = header[:1] if len(named) == 3 else header
    if any(NAME_HEADING.fullmatch(name) or _ID_HEADING.fullmatch(name) for name in headings):
        return True
    over_numbers = any(
        len(column) > 1 and not _NUMERIC.fullmatch(name) and all(map(_NUMERIC.fullmatch, column))
        for name, column in named
    )
    is_one_predicate = len(named) == 3 and len(set(named[1][1])) == 1
    return over_numbers and len(set(named[0][1])) == len(named[0][1]) and not is_one_predicate


def may_be_table(grid: Grid) -> bool:
    """Whether three columns of text are as likely a table as triples: no subject recurs, nor does the first row."""
    header, *body = [cells[:3] for _, cells in grid.top if filled(cells) == 3] or [[]]
    subjects, middles, lasts = ({cells[n] for cells in body} for n in range(3))
    is_heading = not any(re.search(r"\d", name) or name in subjects | middles | lasts for name in header)
    return is_heading and len(subjects) == len(body) >= 12 and len(middles) > 1 and subjects.isdisjoint(lasts)


class Table:
    def __init__(self, reading: Reading, grid: Grid, tidy_spaces: bool = False) -> None:
        self._tidy_spaces = tidy_spaces
        self._reading, self._grid, self._header = reading, grid, header_place(grid)
        self.headings = [name or f"column {n}" for n, name in enumerate(grid.top[self._header][1], 1)]

    def heading(self, name: str) -> str:
        """The table's own spelling of a column's name."""
        for heading in sorted(self.headings, key=lambda heading: heading != name):
            if heading.casefold() == name.casefold():
                return heading
        raise self._reading.error(f"has no column {name}; its columns are {', '.join(self.headings)}.")

    def records(self, final: bool = True) -> Iterator[tuple[int, Record]]:
        width = len(self.headings)
        for number, cells in self._grid.below(self._header, final):
            if len(cells) > width and filled(cells) > width:
                if final:
                    self._reading.reject(
                        number, f"expected {width} columns but found {filled(cells)}", spell_row(cells)
                    )
                continue
            record: Record = {heading: [] for heading in self.headings}
            for heading, cell in zip(self.headings, cells, strict=False):
                record[heading] += texts(
                    " ".join(cell.split()) if self._tidy_spaces and isinstance(cell, str) else cell
                )
            if any(record.values()):
                yield number, record

    def facts(self, layout: Layout, remember: Callable[[str, str], None] | None = None) -> Iterator[Triple]:
        """`remember` is told each row's id and entity."""
        name = next(filter(NAME_HEADING.fullmatch, self.headings), None)
        key = self.heading(layout.key) if layout.key else name or self._first_heading()
        id_ = self.heading(layout.id) if layout.id else next(filter(_ID_HEADING.fullmatch, self.headings), None)
        predicates = {heading: heading for heading in self.headings if heading != key}
        if layout.predicates is not None:
            predicates = {self.heading(column): predicate for column, predicate in layout.predicates.items()}
        split = {self.heading(column): separator for column, separator in layout.split.items()}
        missing = {self.heading(column): values for column, values in layout.missing.items()}
        decimals = {self.heading(column): places for column, places in layout.decimals.items()}
        self._reading.summary.columns = [f"key: {key}", *predicates]

        entity_of = self._namer(key, id_, layout.qualifier)
        for number, record in self.records():
            if not record[key]:
                self._reading.reject(number, f"the key column {key} is empty", spell_row(list(record.values())))
                continue
            entity = entity_of(record)
            if remember and id_ and record[id_]:
                remember(record[id_][0], entity)
            if layout.type:
                yield Triple(entity, "type", layout.type, role=Role.TYPE)
            if name and key == id_ != name:
                yield from (Triple(entity, "name", text, True, role=Role.NAME) for text in record[name])
            for column, predicate in predicates.items():
                for value in split_values(record[column], split.get(column)):
                    if value not in missing.get(column, ()):
                        is_rounded = column in decimals and _DECIMAL.fullmatch(value)
                        yield plain_fact(
                            entity, predicate, f"{float(value):.{decimals[column]}f}" if is_rounded else value
                        )

    def _first_heading(self) -> str:
        return self.headings[next(n for n, name in enumerate(self._grid.top[self._header][1]) if name)]

    def _namer(self, key: str, id_: str | None, qualifier: str | None) -> Callable[[Record], str]:
        """Rows that share a key are namesakes if their ids differ, and otherwise one entity."""
        seen = Counter(
            (record[key][0], *(record[id_] if id_ else ())) for _, record in self.records(final=False) if record[key]
        )
        if repeats := seen.total() - len(seen):
            self._reading.note(f"rows that repeat an earlier row's {key}, and add to that entity", repeats)
        namesakes = {name for name, count in Counter(row[0] for row in seen).items() if count > 1}
        owners: dict[str, list[str]] = {}

        def entity_of(record: Record) -> str:
            name = record[key][0]
            if name not in namesakes or not id_:
                return name
            if qualifier:
                fields = {heading: " ".join(values) for heading, values in record.items()}
                try:
                    entity = f"{name}（{qualifier.format_map(fields)}）"
                except (KeyError, ValueError, IndexError, AttributeError) as error:
                    raise self._reading.error(f"can't fill the qualifier {qualifier}; name its columns.") from error
                if owners.setdefault(entity, record[id_]) == record[id_]:
                    return entity
            return f"{name}（{' '.join(record[id_])}）"

        return entity_of
