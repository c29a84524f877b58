"""Write staged tables through transactions. Readers see none of it until the load commits."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from graphqa.cypher import query
from graphqa.errors import StoreError
from graphqa.progress import step
from graphqa.store.database import Database
from graphqa.store.schema import SHARED_TYPE, State
from graphqa.store.staging import ID_CLASH, Staging

_BATCH = 10_000
_PREDICATES = """
    SELECT struct_pack(id, digest, term, name, key, type, is_fact, gives_type, holder, facts := {facts})
    FROM predicate JOIN tally USING (id) WHERE is_new"""
_TERMS = """
    SELECT node, literal, id, name, key, steps, term, language, datatype, number, unit, date, precision, name_rank,
        name_key
    FROM term"""
_ALIASES = """
    SELECT id, text, language, is_name, alias.key, rank, alias.key IS DISTINCT FROM reading.key
    FROM alias JOIN reading USING (node)"""
_FACTS = f"""
    SELECT s.place, o.place, p, type, if(type = '{SHARED_TYPE}', name, NULL) FROM fact JOIN predicate ON id = p
    JOIN placed s ON s.node = subject JOIN placed o ON o.node = object WHERE is_fact = {{is_fact}}
    ORDER BY s.place, p, o.place"""


def write_batches(database: Database, staging: Staging, load: int, whole: bool, check: Callable[[], None]) -> State:
    """Return the counts of what was new. A `whole` KB is written beside any old one, and need check for nothing."""

    def write(what: str, statement: str, select: str) -> Iterator[Any]:
        text = query(f"write/{statement}")
        # One batch is made ready while Neo4j writes the one before it.
        with step(f"Writing {what}") as advance, ThreadPoolExecutor(1) as pool:
            pending: deque[Future[Any]] = deque()
            for batch in staging.batches(select, _BATCH):
                check()
                rows = [row[0] for row in batch] if len(batch[0]) == 1 else batch
                pending.append(pool.submit(database.write, text, rows=rows, stamp=load or None, whole=whole))
                if len(pending) > 1:
                    yield from pending.popleft().result()
                advance(len(batch))
            for future in pending:
                yield from future.result()

    def created(what: str, statement: str, select: str) -> int:
        return sum(row["created"] for row in write(what, statement, select))

    created("predicates", "predicates", _PREDICATES.format(facts="facts" if whole else 0))
    entities = 0
    for row in write("terms", "whole_terms" if whole else "terms", _TERMS):
        if row["clashes"]:
            raise StoreError(ID_CLASH)
        entities += row["created"]
        staging.append_columns("placed", [row["nodes"], row["places"]])
    edges: dict[bool, Counter[int]] = {True: Counter(), False: Counter()}
    for is_fact, tally in edges.items():
        for row in write(
            "facts" if is_fact else "types", "whole_facts" if whole else "facts", _FACTS.format(is_fact=is_fact)
        ):
            tally[row["p"]] += row["created"]
        if not whole:
            database.write(query("write/stage_tallies"), rows=list(tally.items()))
    return State(
        entities=entities,
        triples=edges[True].total(),
        types=edges[False].total(),
        aliases=created("aliases", "aliases", _ALIASES),
        predicates=staging.count("predicate WHERE is_new AND is_fact"),
        next_predicate=staging.count("predicate WHERE is_new"),
    )
