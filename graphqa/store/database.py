"""Run Cypher through the driver, and turn the driver's failures into graphqa's errors."""

import contextlib
import re
from collections.abc import Callable, Iterator
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from graphqa.cypher import query
from graphqa.errors import InputError, ServerError
from graphqa.store.schema import QUERY_TIMEOUT_S, State

_LOGIN_HINT = "auth=, or NEO4J_USERNAME and NEO4J_PASSWORD, or a KB folder's password file"


def open_driver(uri: str, auth: Any) -> neo4j.Driver:
    if "@" in uri:
        raise InputError("The URI holds a login; pass it as auth= or in NEO4J_USERNAME and NEO4J_PASSWORD.")
    try:
        return neo4j.GraphDatabase.driver(
            uri, auth=auth, connection_timeout=10, max_transaction_retry_time=10, telemetry_disabled=True
        )
    except (ConfigurationError, ValueError) as error:
        raise InputError(f"{uri} is not a Neo4j address; write it like bolt://localhost:7687.") from error


class Database:
    def __init__(
        self,
        driver: neo4j.Driver,
        name: str | None,
        where: str,
        *,
        may_be_cluster: bool = True,
        login_hint: str = _LOGIN_HINT,
        revive: Callable[[], None] = lambda: None,
    ) -> None:
        self._login_hint, self._revive = login_hint, revive
        self.driver = driver
        self.name = name
        self._where = where
        # Bookmarks let a cluster's reader see its own writes. In a folder they would not survive a bulk import.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if may_be_cluster else None

    def check(self, oldest: tuple[int, int] = (5, 26)) -> str:
        """Return the server's address. Fail now, without retries, if it is away, refuses the login or is too old."""
        with self._session(neo4j.READ_ACCESS) as session:
            result = session.run(query("read/server_version"))
            version = result.single(strict=True)["version"]
            summary = result.consume()
        if tuple(map(int, re.findall(r"\d+", version)[:2])) < oldest:
            raise ServerError(f"The server at {self._where} is Neo4j {version}; use {oldest[0]}.{oldest[1]} or later.")
        self.name = summary.database
        self.state()
        return str(summary.server.address)

    def state(self) -> State:
        rows = self.read(query("read/state"))
        return State.from_node(rows[0]["state"]) if rows else State()

    def read(self, text: str, **parameters: Any) -> list[neo4j.Record]:
        with self._session(neo4j.READ_ACCESS) as session:
            try:
                # One round trip, where a managed transaction takes three.
                return list(session.run(neo4j.Query(text, timeout=QUERY_TIMEOUT_S), parameters))
            except (DriverError, Neo4jError) as error:
                if not error.is_retryable():
                    raise
            self._revive()
            return session.execute_read(neo4j.unit_of_work(timeout=QUERY_TIMEOUT_S)(_fetch), text, parameters)

    def write(self, text: str, **parameters: Any) -> list[neo4j.Record]:
        """Run each statement once and with no time limit. A batch is never retried: it may have been committed."""
        rows: list[neo4j.Record] = []
        with self._session(neo4j.WRITE_ACCESS) as session:
            for statement in text.split(";\n"):
                rows = list(session.run(neo4j.Query(statement, timeout=0), parameters))
        return rows

    def stream(self, text: str, **parameters: Any) -> Iterator[neo4j.Record]:
        """Read a result of any size, with no time limit."""
        with self._session(neo4j.READ_ACCESS, fetch_size=5000) as session:
            yield from session.run(neo4j.Query(text, timeout=0), parameters)

    @contextlib.contextmanager
    def transaction(self, commit: bool) -> Iterator[neo4j.Transaction]:
        with self._session(neo4j.WRITE_ACCESS) as session:
            transaction = session.begin_transaction(timeout=0)
            try:
                yield transaction
                if commit:
                    transaction.commit()
            finally:
                with contextlib.suppress(DriverError, Neo4jError):
                    transaction.close()

    @contextlib.contextmanager
    def _session(self, access: str, fetch_size: int = -1) -> Iterator[neo4j.Session]:
        try:
            with self.driver.session(
                database=self.name,
                default_access_mode=access,
                bookmark_manager=self._bookmarks,
                fetch_size=fetch_size,
                notifications_min_severity="OFF",
            ) as session:
                yield session
        except (DriverError, Neo4jError) as error:
            raise ServerError(self._explain(error)) from error

    def _explain(self, error: Exception) -> str:
        if not isinstance(error, Neo4jError):
            return f"Neo4j can't be reached at {self._where}; check that it is running and that the address is right."
        if isinstance(error, AuthError) or "AuthenticationRateLimit" in error.code:
            return f"Neo4j at {self._where} refused the login; give the right user and password ({self._login_hint})."
        if "DatabaseNotFound" in error.code:
            return f"Neo4j at {self._where} has no database {self.name}; check database= or NEO4J_DATABASE."
        if "TransactionTimedOut" in error.code:
            return f"A query took more than {QUERY_TIMEOUT_S} s and was ended; ask a narrower question."
        return f"Neo4j at {self._where} failed with {error.code} ({' '.join(error.message.split())}); see its log."


def _fetch(transaction: neo4j.ManagedTransaction, text: str, parameters: dict[str, Any]) -> list[neo4j.Record]:
    return list(transaction.run(text, parameters))
