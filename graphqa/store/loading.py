"""A load from start to commit: it takes effect whole, or not at all."""

import contextlib
import dataclasses
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

from graphqa.cypher import query
from graphqa.errors import ServerError, StoreError
from graphqa.loaders import Dump
from graphqa.progress import step
from graphqa.resources import require_disk
from graphqa.server import process, switching
from graphqa.server.folder import Folder
from graphqa.store import batched, bulk, writing
from graphqa.store.database import Database, open_driver
from graphqa.store.schema import State
from graphqa.store.staging import Staging, Stored

_ROOM_TO_UNDO = 64_000_000


def load(database: Database, folder: Folder | None, dump: Dump, *, replace: bool, may_import: bool) -> None:
    with _scratch(folder) as scratch, Staging(scratch) as staging:
        # A first guess, to fail before the long read. Nothing spills to disk from a small dump.
        require_disk(scratch, 3 * dump.stored_bytes)
        is_empty = database.state().load < 0
        imports = folder is not None and may_import and (replace or is_empty)
        if is_empty or imports:
            _refuse_foreign_graph(database)
        staging.read(dump.batches())
        if replace and not staging.count("given"):
            raise StoreError("The sources hold nothing, so the KB was not replaced; check them.")
        if folder and imports:
            _import(database, folder, staging, is_empty)
        elif staging.count("given"):
            _transact(database, folder, staging, replace)


def _import(database: Database, folder: Folder, staging: Staging, is_empty: bool) -> None:
    staging.prepare(State(), _nothing_stored)
    require_disk(staging.scratch, 1.6 * bulk.store_bytes(staging))
    added, arguments = bulk.imported_counts(staging), bulk.write_import_files(staging)
    staging.close()  # the importer needs its memory
    with step("Importing"):
        built = switching.import_beside(folder, staging.scratch, arguments)

    def finish(target: Database) -> None:
        _make_indexes(target)
        _commit(target, State(generation=uuid.uuid4().hex), added)

    if is_empty:
        # Until its commit the new store reads as empty too, so it can be indexed in place, which spares a start.
        switching.switch_to(folder, built)
        database.state()  # a read waits for the restarted server, and a write doesn't
        finish(database)
    else:
        with built.joined(), open_driver(built.uri, built.auth) as driver:
            finish(Database(driver, "neo4j", built.uri, may_be_cluster=False))
        switching.switch_to(folder, built)


def _transact(database: Database, folder: Folder | None, staging: Staging, replace: bool) -> None:
    with writing.sole_writer(database) as old:
        number, whole = old.load + 1, replace or old.load < 0
        base = old
        if whole:
            ids = old.next_predicate
            base = State(
                load=old.load, first=number, first_predicate=ids, next_predicate=ids, generation=uuid.uuid4().hex
            )

        def stored(keys: list[tuple[int, int | None]]) -> list[Stored]:
            rows = database.read(query("write/stored_predicates"), rows=keys)
            return [(row["id"], row["type"], row["label"]) for row in rows]

        def check_disk() -> None:
            if folder:
                require_disk(folder.home, _ROOM_TO_UNDO)

        staging.prepare(base, _nothing_stored if whole else stored)
        if folder:
            require_disk(folder.home, 2 * bulk.store_bytes(staging))
        writing.set_state(database, writing=number, needs_sweep=whole)
        try:
            with process.killed_if_disk_fills(folder.home) if folder else contextlib.nullcontext():
                added = batched.write_batches(database, staging, number, whole, check_disk)
                if whole:
                    _make_indexes(database)
            _commit(database, dataclasses.replace(base, needs_sweep=whole and old.load >= 0), added)
        finally:
            # Readers are right without it, and the next writer does it if the server is away now.
            with contextlib.suppress(ServerError):
                writing.tidy(database)


def _nothing_stored(keys: list[tuple[int, int | None]]) -> list[Stored]:
    return [(None, None, None)] * len(keys)


def _commit(database: Database, base: State, added: State) -> None:
    totals = {
        name: getattr(base, name) + getattr(added, name)
        for name in ("triples", "entities", "predicates", "types", "aliases", "next_predicate")
    }
    stamps = {"load": base.load + 1, "writing": base.load + 1, "version": uuid.uuid4().hex}
    writing.set_state(database, **dataclasses.asdict(base) | totals | stamps)


def _make_indexes(database: Database) -> None:
    with step("Indexing"):
        database.write(query("write/claim_schema"))
        database.write(query("write/search_schema"))  # the slowest, so it fills beside the others
        with database.transaction(commit=True) as transaction:
            for statement in query("write/schema").split(";\n"):
                transaction.run(statement)
        database.write(query("write/await_indexes"))


@contextlib.contextmanager
def _scratch(folder: Folder | None) -> Iterator[Path]:
    with folder.scratch() if folder else tempfile.TemporaryDirectory(prefix="graphqa-") as scratch:
        yield Path(scratch)


def _refuse_foreign_graph(database: Database) -> None:
    nodes, markers, content = database.read(query("read/census"))[0]
    # Labels such as Term may be someone else's too, so they are ours only beside our marker.
    if nodes > (markers + content if markers else 0):
        raise StoreError(
            f"The database {database.name} holds a graph that graphqa did not load; "
            "load into an empty database or a new folder instead."
        )
