"""A load from start to commit: it takes effect whole, or not at all."""

import contextlib
import dataclasses
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from graphqa.cypher import query
from graphqa.errors import ServerError, StoreError
from graphqa.loaders import Triple
from graphqa.progress import say
from graphqa.server.folder import Folder
from graphqa.store import batched, bulk
from graphqa.store.database import Database
from graphqa.store.schema import State
from graphqa.store.staging import Staging


def load(database: Database, folder: Folder | None, triples: Iterable[Triple]) -> None:
    with _scratch(folder) as scratch, Staging(scratch) as staging:
        staging.read(triples)
        _refuse_foreign_graph(database)
        if folder and database.state().load < 0:
            _import(database, folder, staging)
        else:
            _transact(database, staging)


def _import(database: Database, folder: Folder, staging: Staging) -> None:
    staging.prepare(lambda _: {}, next_predicate=0)
    arguments = bulk.write_import_files(staging)
    say("Importing")
    folder.import_store(staging.scratch, arguments)
    database.state()  # a read is retried until the restarted server answers, and a write is not
    with _sole_writer(database):
        _make_indexes(database)
        _commit(database, staging, State(), bulk.imported_counts(staging))


def _transact(database: Database, staging: Staging) -> None:
    def known(predicates: list[dict[str, Any]]) -> dict[int, tuple[int, str]]:
        rows = database.read(query("write/known_predicates"), rows=predicates)
        return {row["digest"]: (row["id"], row["type"]) for row in rows}

    with _sole_writer(database):
        state = _tidy(database)
        if state.load < 0:
            _make_indexes(database)
        staging.prepare(known, state.next_predicate)
        database.write(query("write/set_state"), changes={"writing": state.load + 1})
        try:
            _commit(database, staging, state, batched.write_batches(database, staging, state.load + 1))
        finally:
            # Readers are right without it, and the next load does it if the server is away now.
            with contextlib.suppress(ServerError):
                _tidy(database)


def _commit(database: Database, staging: Staging, old: State, added: State) -> None:
    new = State(
        load=old.load + 1,
        writing=old.load + 1,
        version=uuid.uuid4().hex,
        triples=old.triples + added.triples,
        entities=old.entities + added.entities,
        predicates=old.predicates + staging.count("predicate WHERE is_new AND NOT gives_type"),
        types=old.types + added.types,
        aliases=old.aliases + added.aliases,
        next_predicate=old.next_predicate + staging.count("predicate WHERE is_new"),
    )
    database.write(query("write/set_state"), changes=dataclasses.asdict(new))


def _tidy(database: Database) -> State:
    """Undo a load that did not commit, or settle one that did."""
    state = database.state()
    if state.writing > state.load:
        database.write(query("write/undo_first" if state.load < 0 else "write/undo"), load=state.load)
        database.write(query("write/set_state"), changes={"writing": state.load})
    else:
        database.write(query("write/settle"))
    return state


@contextlib.contextmanager
def _sole_writer(database: Database) -> Iterator[None]:
    database.write(query("write/claim_schema"))
    database.write(query("write/claim"), empty=dataclasses.asdict(State()))
    with database.holding(query("write/lock")):
        yield


def _make_indexes(database: Database) -> None:
    say("Indexing")
    database.write(query("write/schema"))
    database.write(query("write/await_indexes"))


@contextlib.contextmanager
def _scratch(folder: Folder | None) -> Iterator[Path]:
    with folder.scratch() if folder else tempfile.TemporaryDirectory(prefix="graphqa-") as scratch:
        yield Path(scratch)


def _refuse_foreign_graph(database: Database) -> None:
    nodes, markers, content = database.read(query("read/census"))[0]
    # Labels such as Term may be someone else's too, so they are ours only beside our marker.
    if nodes > (markers + content if markers else 0) and database.state().load < 0:
        raise StoreError(
            f"The database {database.name} holds a graph that graphqa did not load; "
            "load into an empty database or a folder instead."
        )
