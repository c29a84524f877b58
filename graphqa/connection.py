"""Reach the Neo4j behind a folder, a URI or the caller's driver."""

import contextlib
import os
from dataclasses import dataclass
from typing import Any

import neo4j

from graphqa.browser import Browser, usual_page
from graphqa.errors import InputError
from graphqa.paths import data_dir
from graphqa.server.folder import USER, Folder
from graphqa.store.database import Database, open_driver

Target = str | os.PathLike[str] | neo4j.Driver | None


@dataclass(frozen=True)
class Connection:
    database: Database
    browser: Browser
    folder: Folder | None
    resources: contextlib.ExitStack


def folder_of(target: Target) -> Folder | None:
    """None where the target is a server that the user runs."""
    if isinstance(target, neo4j.Driver) or (isinstance(target, str) and "://" in target):
        return None
    if target == "" or not isinstance(target, str | os.PathLike | None):
        raise InputError(f"{target!r} is not a KB; give a folder, a bolt:// or neo4j:// URI, or a neo4j.Driver.")
    return Folder(data_dir() / "default" if target is None else target)


def open_connection(target: Target, auth: Any, name: str | None, page: str | None) -> Connection:
    folder = folder_of(target)
    with contextlib.ExitStack() as resources:
        if folder:
            if auth or name not in (None, "neo4j"):
                raise InputError("A folder has its own login and one database; give auth and database only with a URI.")
            folder.join()
            resources.callback(folder.leave)
            uri: str | None = folder.uri
            driver = resources.enter_context(open_driver(folder.uri, folder.auth))
            user, name, page = USER, "neo4j", page or folder.browser
        else:
            page = page or os.environ.get("GRAPHQA_BROWSER_URL")
            if isinstance(target, neo4j.Driver):
                driver, uri, user = target, None, None
            else:
                uri, name = str(target), name or os.environ.get("NEO4J_DATABASE") or None
                if auth is None and "NEO4J_PASSWORD" in os.environ:
                    auth = os.environ.get("NEO4J_USERNAME") or USER, os.environ["NEO4J_PASSWORD"]
                driver = resources.enter_context(open_driver(uri, auth))
                user = auth[0] if isinstance(auth, tuple) else None
        database = Database(
            driver,
            name,
            uri or "the driver's address",
            may_be_cluster=folder is None,
            revive=folder.revive if folder else lambda: None,
        )
        address = database.check()
        uri = uri or f"bolt{'+s' * driver.encrypted}://{address}"
        browser = Browser(page or usual_page(uri), uri, user, database.name)
        return Connection(database, browser, folder, resources.pop_all())
