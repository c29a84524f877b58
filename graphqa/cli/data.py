"""Commands that move facts into and out of a KB."""

import collections
import contextlib
import itertools
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, TextIO

import typer

from graphqa import InputError, LoadSummary
from graphqa.cli.options import Kb, open_kb
from graphqa.cli.output import printable, to_json
from graphqa.loaders import BadRow, Dump, Neo4jGraph, Options
from graphqa.progress import say

_PROPERTY = typer.Option(metavar="[LABEL.]PROPERTY", help="For a Neo4j graph as the source.")


def load(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="FILE...", help="Files, folders, - for stdin, or a Neo4j graph's URI.")
    ] = None,
    types: Annotated[list[str] | None, typer.Option(metavar="FILE", help="Entities' types.")] = None,
    aliases: Annotated[list[str] | None, typer.Option(metavar="FILE", help="Entities' other names.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Make this the whole KB.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Read and summarise, and write nothing.")] = False,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Write bad rows to a file, and go on.")] = False,
    encoding: Annotated[str | None, typer.Option(help="Needed unless UTF-8, UTF-16, GB18030 or cp1252.")] = None,
    columns: Annotated[str | None, typer.Option(metavar="ORDER", help="Such as object,subject,predicate.")] = None,
    key: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that names a table's rows.")] = None,
    split: Annotated[list[str] | None, typer.Option(metavar="COLUMN=SEP", help="A column that holds lists.")] = None,
    include: Annotated[list[str] | None, _PROPERTY] = None,
    exclude: Annotated[list[str] | None, _PROPERTY] = None,
    kb: Kb = None,
) -> None:
    """Add facts to the KB. One that it already has changes nothing."""
    separators = dict(item.partition("=")[::2] for item in split or ())
    if not all(separators.values()):
        raise InputError("--split takes a column and its separator, as in --split 'genres=;'.")
    if (include or exclude) and not any("://" in source for source in sources or ()):
        raise InputError("--include and --exclude choose a Neo4j graph's properties; give its URI as the source.")
    given = [_graph(source, include or [], exclude or []) if "://" in source else source for source in sources or ()]
    with _bad_rows_file(keep=not dry_run) as record:
        options = Options(encoding, columns, key, separators, record if skip_bad else None)
        dump = Dump(*given, types=types or None, aliases=aliases or None, options=options)
        if dry_run:
            collections.deque(dump.batches(), maxlen=0)
            summary = LoadSummary(dump.summaries, None)
        else:
            with open_kb(kb) as base:
                summary = base.load_dump(dump, replace=replace)
    print("\n".join(map(printable, summary.lines())))


def export(
    file: Annotated[Path, typer.Argument(help=".jsonl, .csv or .tsv, with .gz if you like.")],
    overwrite: Annotated[bool, typer.Option("--overwrite")] = False,
    kb: Kb = None,
) -> None:
    """Write the KB as a file that loads back to an equal KB."""
    with open_kb(kb) as base:
        say(f"Wrote {base.export(file, overwrite=overwrite):,} records to {file}.")


def _graph(uri: str, include: list[str], exclude: list[str]) -> Neo4jGraph:
    """The source has its own login: NEO4J_PASSWORD is the KB's, and is never sent to another server."""
    if not uri.startswith(("bolt", "neo4j")):
        raise InputError(f"graphqa downloads no dumps; save {uri} to a file and load that.")
    user, password, database = (
        os.environ.get(f"GRAPHQA_SOURCE_{name}") for name in ("USERNAME", "PASSWORD", "DATABASE")
    )
    return Neo4jGraph(uri, (user or "neo4j", password) if password else None, database, include, exclude)


@contextlib.contextmanager
def _bad_rows_file(keep: bool) -> Iterator[Callable[[BadRow], None]]:
    """A new file in the working directory, made when the first bad row comes."""
    names = (Path(f"bad-rows{f'-{n}' * (n > 1)}.jsonl") for n in itertools.count(1))
    with contextlib.ExitStack() as stack:
        files: list[TextIO] = []

        def record(row: BadRow) -> None:
            if keep and not files:
                path = next(name for name in names if not name.exists())
                files.append(stack.enter_context(path.open("x", encoding="utf-8", errors="backslashreplace")))
                stack.callback(say, f"The bad rows are in {path.absolute()}.")
            for file in files:
                print(to_json(row._asdict()), file=file)

        yield record
