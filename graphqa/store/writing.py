"""One writer at a time, who first clears up after the last one."""

import contextlib
import dataclasses
from collections.abc import Iterator
from typing import Any

from graphqa.cypher import query
from graphqa.progress import step
from graphqa.store.database import Database
from graphqa.store.schema import State


@contextlib.contextmanager
def sole_writer(database: Database) -> Iterator[State]:
    if database.state().load < 0:
        database.write(query("write/claim_schema"))
    database.write(query("write/claim"), empty=dataclasses.asdict(State()))
    # The transaction only holds the lock, and Neo4j frees it if this process dies.
    with database.transaction(commit=False) as transaction:
        with step("Waiting for another writer"):
            transaction.run(query("write/lock")).consume()
        yield tidy(database)


def tidy(database: Database) -> State:
    """Undo a load that did not commit, or settle one that did. Either may be cut short and done again."""
    state = database.state()
    with step("Tidying"):
        if state.needs_sweep:
            database.write(query("write/sweep"), first=state.first, load=state.load)
        else:
            database.write(query("write/undo" if state.writing > state.load else "write/settle"), load=state.load)
    if state.needs_sweep or state.writing > state.load:
        set_state(database, writing=state.load, needs_sweep=False)
    return dataclasses.replace(state, writing=state.load, needs_sweep=False)


def set_state(database: Database, **changes: Any) -> None:
    database.write(query("write/set_state"), changes=changes)
