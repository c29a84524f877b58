"""Turn a stream of triples into the store's nodes and edges, on disk, before Neo4j is touched.

Both load routes read the same four tables (`predicate`, `term`, `fact`, `alias`), so they give the same graph.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import duckdb
import pyarrow as pa

from graphqa.errors import InputError, StoreError
from graphqa.loaders import Triple
from graphqa.progress import track
from graphqa.server.settings import memory_share
from graphqa.store import schema
from graphqa.store.values import read_value
from graphqa.text import key_of, spell_out, split_qualifier

_BATCH = 100_000
Row = Sequence[Any]
# Given predicates' digests, terms and kinds, the id and relationship type of those that the KB already has.
KnownPredicates = Callable[[list[dict[str, Any]]], dict[int, tuple[int, str]]]

_TABLES = """
CREATE TABLE given (subject TEXT, predicate TEXT, object TEXT, literal BOOL, language TEXT, datatype TEXT,
    role TEXT, rank INT);
CREATE TABLE predicate (id INT, digest BIGINT, term TEXT, name TEXT, key TEXT, type TEXT, gives_type BOOL, is_new BOOL);
CREATE TABLE reading (node BIGINT, id BIGINT, plain_name TEXT, key TEXT, number DOUBLE, unit TEXT, date DATE,
    precision TEXT);
CREATE TABLE alias (node BIGINT, text TEXT, language TEXT, is_name BOOL, rank INT, key TEXT);
CREATE VIEW stated AS FROM given WHERE role IN ('fact', 'type');
"""
_NUMBER_AND_DEDUPLICATE = """
CREATE TABLE node AS SELECT row_number() OVER () - 1 AS node, * FROM (
    SELECT subject AS term, false AS literal, '' AS language, '' AS datatype FROM given
    UNION SELECT object, literal, language, datatype FROM stated);
CREATE VIEW entity AS SELECT node, term FROM node WHERE NOT literal;
CREATE TABLE fact AS SELECT DISTINCT s.node AS subject, p.id AS p, o.node AS object FROM stated
    JOIN entity s ON s.term = subject
    JOIN predicate p ON p.term = predicate AND p.gives_type = (role = 'type')
    JOIN node o ON o.term = object AND o.literal = stated.literal AND o.language = stated.language
        AND o.datatype = stated.datatype;
CREATE TABLE summary AS SELECT node, list_sort(list(step)) AS steps FROM (
    SELECT subject AS node, 2 * p AS step FROM fact UNION SELECT object, 2 * p + 1 FROM fact) GROUP BY node;
CREATE TABLE named AS SELECT node, arg_min(object, given.rowid) AS name FROM given
    JOIN entity ON term = subject WHERE role = 'name' GROUP BY node;
CREATE VIEW term AS SELECT node, literal, plain_name, id, coalesce(name, plain_name) AS name,
        nullif(term, coalesce(name, plain_name)) AS term, key, nullif(language, '') AS language,
        nullif(datatype, '') AS datatype, number, unit, date, precision, steps
    FROM node JOIN reading USING (node) LEFT JOIN named USING (node) LEFT JOIN summary USING (node);
"""
_ALIASES = """
SELECT node, object, nullif(language, ''), role = 'name', min(nullif(rank, 0)) FROM given JOIN entity ON term = subject
WHERE role IN ('name', 'alias') GROUP BY node, object, language, role
"""
ID_CLASH = "Two different terms have the same 63-bit id; rename one of them, and please report this."


class Staging:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        config: dict[str, Any] = {"memory_limit": f"{memory_share(0.3, 16384)}MB"}
        self.sql = duckdb.connect(str(scratch / "staging.duckdb"), config=config)
        self.sql.execute("SET enable_progress_bar = false;" + _TABLES)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.sql.close()
        if isinstance(error, duckdb.IOException | duckdb.OutOfMemoryException):
            cause = str(error).splitlines()[0]
            raise StoreError(f"The load ran out of room ({cause}); free some disk or memory and run it again.")

    def read(self, triples: Iterable[Triple]) -> None:
        try:
            self._append("given", track(triples, "Reading"))
        except UnicodeEncodeError as error:
            raise InputError("The dump holds text that is not valid Unicode; check its encoding.") from error

    def prepare(self, known: KnownPredicates, next_predicate: int) -> None:
        self._append("predicate", self._predicates(known, itertools.count(next_predicate)))
        self.sql.execute(_NUMBER_AND_DEDUPLICATE)
        terms = track(self._rows("FROM node"), "Preparing terms", self.count("node"))
        self._append("reading", itertools.starmap(_read_term, terms))
        self._append("alias", ((*row, key_of(row[1]) or "") for row in self._rows(_ALIASES)))
        if self.count("(SELECT DISTINCT id FROM reading)") != self.count("node"):
            raise StoreError(ID_CLASH)

    def count(self, table: str) -> int:
        return int(self.sql.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0])

    def batches(self, select: str, size: int = _BATCH) -> Iterator[list[tuple[Any, ...]]]:
        with self.sql.cursor() as cursor:
            cursor.execute(select)
            while batch := cursor.fetchmany(size):
                yield batch

    def _rows(self, select: str) -> Iterator[Row]:
        return itertools.chain.from_iterable(self.batches(select))

    def _append(self, table: str, rows: Iterable[Row]) -> None:
        source = iter(rows)
        while batch := list(itertools.islice(source, _BATCH)):
            self.sql.from_arrow(
                pa.table({str(index): column for index, column in enumerate(zip(*batch, strict=True))})
            ).insert_into(table)

    def _predicates(self, known: KnownPredicates, new_ids: Iterator[int]) -> Iterator[Row]:
        """New predicates are numbered from the most frequent, which gives those their own relationship types."""
        by_frequency = "SELECT predicate, role = 'type' FROM stated GROUP BY ALL ORDER BY count(*) DESC, 1, 2"
        for batch in self.batches(by_frequency, 10_000):
            digests = [schema.digest("type" if gives_type else "fact", term) for term, gives_type in batch]
            stored = known(
                [{"digest": d, "term": t, "gives_type": g} for d, (t, g) in zip(digests, batch, strict=True)]
            )
            for digest, (term, gives_type) in zip(digests, batch, strict=True):
                name = schema.predicate_name(term)
                number, type_ = stored.get(digest) or (new := next(new_ids), schema.relationship_type(new, name))
                yield number, digest, term, name, key_of(spell_out(name)), type_, gives_type, digest not in stored


def _read_term(node: int, term: str, literal: bool, language: str, datatype: str) -> Row:
    if literal:
        name, key = term, key_of(term)
    else:
        name, key = schema.plain_name(term), None if schema.is_address(term) else key_of(split_qualifier(term)[0])
    return node, schema.term_id(term, literal, language, datatype), name, key, *read_value(term)
