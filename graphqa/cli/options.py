"""Options that several commands share, and opening the KB that they name."""

import contextlib
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import graphqa
from graphqa.connection import folder_of
from graphqa.progress import say
from graphqa.systems import NAMES

Kb = Annotated[str | None, typer.Option(metavar="FOLDER_OR_URI", help="The KB. Default: one in your data directory.")]
Model = Annotated[Path | None, typer.Option(help="A folder that `graphqa train` wrote. Default: the shipped model.")]
System = Annotated[str | None, typer.Option(metavar="NAME", help=f"{', '.join(NAMES)}. Default: the model's own.")]
Device = Annotated[str | None, typer.Option(help="cpu, cuda or mps. Default: a GPU if there is one.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
MinConfidence = Annotated[float | None, typer.Option(help="Refuse answers less likely than this, from 0 to 1.")]


@contextlib.contextmanager
def open_kb(target: str | None, **options: Any) -> Iterator[graphqa.KB]:
    """Connect, and leave a folder's server running for the next command."""
    with graphqa.connect(target, **options) as base:
        folder = folder_of(target)
        newly_kept = folder is not None and folder.keep_running()
        try:
            yield base
        finally:
            if newly_kept:
                option = "" if target is None else f" --kb {shlex.quote(target)}"
                say(f"Neo4j stays running; `graphqa stop{option}` ends it.")
