"""Turn a stream of triples into the store's nodes and edges, on disk, before Neo4j is touched.

Both load routes read the same four tables (`predicate`, `term`, `fact`, `alias`), so they give the same graph.
"""

import contextlib
import gc
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa

from graphqa.errors import InputError, StoreError
from graphqa.loaders import Triple
from graphqa.progress import step
from graphqa.resources import memory_share
from graphqa.store import schema
from graphqa.store.schema import State
from graphqa.store.values import read_value
from graphqa.text import key_of

_BATCH = 100_000
Row = Sequence[Any]
# Given predicates' digests and the ids of their labels' holders: the id, type and label that the KB has for each.
Stored = tuple[int | None, str | None, str | None]
StoredPredicates = Callable[[list[tuple[int, int | None]]], list[Stored]]

_TABLES = """
CREATE TABLE given (subject TEXT, predicate TEXT, object TEXT, literal BOOL, language TEXT, datatype TEXT,
    role TEXT, rank INT);
CREATE TABLE predicate (id INT, digest BIGINT, term TEXT, name TEXT, key TEXT, type TEXT, is_fact BOOL, gives_type BOOL,
    holder BIGINT, is_new BOOL);
CREATE TABLE reading (node BIGINT, id BIGINT, plain_name TEXT, key TEXT, number DOUBLE, unit TEXT, date DATE,
    precision TEXT);
CREATE TABLE alias (node BIGINT, text TEXT, language TEXT, is_name BOOL, rank INT, key TEXT, name_rank INT,
    place BIGINT);
CREATE TABLE placed (node BIGINT, place BIGINT);
CREATE VIEW stated AS FROM given WHERE role IN ('fact', 'type');
"""
_NUMBER_TERMS = """
CREATE TABLE node AS SELECT row_number() OVER () - 1 AS node, * FROM (
    SELECT subject AS term, false AS literal, '' AS language, '' AS datatype FROM given
    UNION SELECT object, literal, language, datatype FROM stated);
CREATE VIEW entity AS SELECT node, term FROM node WHERE NOT literal;
"""
_ALIASES = """
SELECT node, object, nullif(language, ''), role = 'name', min(nullif(rank, 0)), min(given.rowid)
FROM given JOIN entity ON term = subject WHERE role IN ('name', 'alias') GROUP BY node, object, language, role
"""
_NAMES = """
CREATE TABLE named AS SELECT node, first(text ORDER BY name_rank, place) AS name, min(name_rank) AS name_rank,
    first(key ORDER BY name_rank, place) AS name_key FROM alias WHERE is_name GROUP BY node;
"""
_LABELS = "SELECT term, name FROM named JOIN entity USING (node) WHERE term IN (SELECT unnest($terms))"
_DEDUPLICATE = """
CREATE TABLE fact AS SELECT DISTINCT s.node AS subject, p.id AS p, o.node AS object FROM stated
    JOIN entity s ON s.term = subject
    JOIN predicate p ON p.term = predicate AND p.is_fact = (role = 'fact')
    JOIN node o ON o.term = object AND o.literal = stated.literal AND o.language = stated.language
        AND o.datatype = stated.datatype;
DROP TABLE given;
CREATE TABLE summary AS SELECT node, list_sort(list(step)) AS steps FROM (
    SELECT subject AS node, 2 * p AS step FROM fact UNION SELECT object, 2 * p + 1 FROM fact) GROUP BY node;
CREATE TABLE tally AS SELECT p AS id, count(*) AS facts FROM fact GROUP BY p;
CREATE VIEW term AS SELECT node, literal, id, coalesce(name, plain_name, term) AS name, name_rank, name_key,
        nullif(term, coalesce(name, plain_name, term)) AS term, key, nullif(language, '') AS language,
        nullif(datatype, '') AS datatype, number, unit, date, precision, steps
    FROM node JOIN reading USING (node) LEFT JOIN named USING (node) LEFT JOIN summary USING (node);
"""
ID_CLASH = "Two different terms have the same 63-bit id; rename one of them, and please report this."


class Staging:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        config: dict[str, Any] = {
            "memory_limit": f"{memory_share(0.35, 16384)}MB",
            "temp_directory": str(scratch / "spill"),
            "preserve_insertion_order": True,
        }
        # In memory, and on disk only for what doesn't fit.
        self.sql = duckdb.connect(config=config)
        self.sql.execute("SET enable_progress_bar = false;" + _TABLES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.close()
        if isinstance(error, duckdb.IOException | duckdb.OutOfMemoryException):
            cause = str(error).splitlines()[0]
            raise StoreError(f"The load ran out of room ({cause}); free some disk or memory and run it again.")

    def close(self) -> None:
        self.sql.close()

    def read(self, batches: Iterable[Sequence[Triple]]) -> None:
        with step("Reading") as advance, _collector_paused():
            try:
                self._fill("given", batches, advance)
            except UnicodeEncodeError as error:
                raise InputError("The source holds text that is not valid Unicode; check its encoding.") from error

    def prepare(self, state: State, stored: StoredPredicates) -> None:
        """`state` is that of the KB to add to."""
        salt = state.salt
        with step("Numbering terms") as advance, _collector_paused():
            self.sql.execute(_NUMBER_TERMS)
            self._fill("alias", ([_read_alias(*row) for row in batch] for batch in self.batches(_ALIASES)), advance)
            self.sql.execute(_NAMES)
            self._number_predicates(state, stored)
        # DuckDB removes repeats on the cores that Python can't use.
        with step("Making keys", self.count("node")) as advance, _collector_paused(), ThreadPoolExecutor(1) as pool:
            deduplicated = pool.submit(self.sql.cursor().execute, _DEDUPLICATE)
            terms = ([_read_term(salt, *row) for row in batch] for batch in self.batches("FROM node"))
            self._fill("reading", terms, advance)
            deduplicated.result()
        if self.count("(SELECT DISTINCT id FROM reading)") != self.count("node"):
            raise StoreError(ID_CLASH)

    def count(self, table: str) -> int:
        return int(self.sql.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0])

    def batches(self, select: str, size: int = _BATCH) -> Iterator[list[tuple[Any, ...]]]:
        with self.sql.cursor() as cursor:
            cursor.execute(select)
            while batch := cursor.fetchmany(size):
                yield batch

    def append_columns(self, table: str, columns: Iterable[Sequence[Any]]) -> None:
        self.sql.from_arrow(_arrow(columns)).insert_into(table)

    def _fill(self, table: str, batches: Iterable[Sequence[Row]], advance: Callable[[int], None]) -> None:
        """One batch is inserted while Python makes the next."""
        with self.sql.cursor() as cursor, ThreadPoolExecutor(1) as pool:
            inserted = pool.submit(lambda: None)
            for batch in filter(None, batches):
                columns = _arrow(zip(*batch, strict=True))
                inserted.result()
                inserted = pool.submit(cursor.from_arrow(columns).insert_into, table)
                advance(len(batch))
            inserted.result()

    def _number_predicates(self, state: State, stored: StoredPredicates) -> None:
        """New predicates are numbered from the most frequent, which gives those their own relationship types."""
        new_ids = itertools.count(state.next_predicate)
        by_frequency = "SELECT predicate, role = 'fact' FROM stated GROUP BY ALL ORDER BY count(*) DESC, 1, 2"
        for batch in self.batches(by_frequency, 10_000):
            holders = {term: text for term, _ in batch if (text := schema.label_holder(term))}
            ids = {term: schema.term_id(text) ^ state.salt for term, text in holders.items()}
            keys = [(schema.predicate_digest(*row), ids.get(row[0])) for row in batch]
            labels = dict(self.sql.execute(_LABELS, {"terms": [*holders.values()]}).fetchall()) if holders else {}
            rows = []
            for (term, is_fact), (digest, holder), (id_, type_, label) in zip(batch, keys, stored(keys), strict=True):
                name = label or labels.get(holders.get(term)) or schema.predicate_name(term)
                number = next(new_ids) if id_ is None else id_
                type_ = type_ or schema.relationship_type(number - state.first_predicate, name)
                gives_type = not is_fact or term in schema.TYPE_PREDICATES
                key = schema.predicate_key(name)
                rows.append((number, digest, term, name, key, type_, is_fact, gives_type, holder, id_ is None))
            self.append_columns("predicate", zip(*rows, strict=True))


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and searching them for some takes a quarter of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _arrow(columns: Iterable[Sequence[Any]]) -> Any:
    return pa.table({str(n): column for n, column in enumerate(columns)})


def _read_alias(node: int, text: str, language: str | None, is_name: bool, rank: int | None, place: int) -> Row:
    return node, text, language, is_name, rank, key_of(text) or "", schema.name_rank(language), place


def _read_term(salt: int, node: int, term: str, literal: bool, language: str, datatype: str) -> Row:
    name, key = (term, key_of(term)) if literal else schema.entity_name_and_key(term)
    id_ = schema.term_id(term, literal, language, datatype) ^ salt
    return node, id_, None if name == term else name, key, *read_value(term)
