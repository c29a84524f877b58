"""Commands that look after a KB's Neo4j."""

import dataclasses
from typing import Any

import graphqa
from graphqa import InputError
from graphqa.cli.options import AsJson, Kb, Model, open_kb
from graphqa.cli.output import print_fields
from graphqa.connection import folder_of
from graphqa.progress import say


def fetch(model: Model = None) -> None:
    """Download Neo4j, Java if there is none, and the base model, for use offline."""
    graphqa.fetch(model)
    say("Everything that graphqa needs is in the cache.")


def start(kb: Kb = None) -> None:
    """Start a folder's Neo4j, and leave it running."""
    if not (folder := folder_of(kb)):
        raise InputError("graphqa starts and stops only a folder's server; give --kb a folder.")
    with open_kb(kb):
        print(folder.uri)


def stop(kb: Kb = None) -> None:
    """Stop a folder's Neo4j."""
    if not (folder := folder_of(kb)):
        raise InputError("graphqa starts and stops only a folder's server; give --kb a folder.")
    say(f"Stopped Neo4j for {folder.home}." if folder.stop() else f"Neo4j is not running for {folder.home}.")


def status(as_json: AsJson = False, kb: Kb = None) -> None:
    """Say what the KB holds and whether its server is running. The server is left as it was."""
    folder = folder_of(kb)
    fields: dict[str, Any] = {"kb": str(folder.home) if folder else kb, "running": not folder or folder.is_running}
    if folder and not folder.exists:
        counts = graphqa.Counts()
    else:
        with graphqa.connect(kb) as base:
            counts = base.counts()
        if folder:
            fields |= {"uri": folder.uri, "browser": folder.browser}
    print_fields(fields | dataclasses.asdict(counts), as_json)
