"""Read any mix of sources as one stream of triples."""

import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Any

from graphqa.errors import InputError
from graphqa.loaders import formats, neo4j_graph, objects
from graphqa.loaders.files import File, files_at
from graphqa.loaders.grid import Grid
from graphqa.loaders.mapping import Part
from graphqa.loaders.naming import names_in
from graphqa.loaders.neo4j_graph import Neo4jGraph
from graphqa.loaders.reading import Options, Reading, SourceSummary
from graphqa.loaders.triple import Role, Triple

_BATCH = 50_000
_SAMPLES = 3


class Dump:
    """A source is a path (a file, a folder, an archive, or `-`), a list of paths, an iterable of triples, a DataFrame,
    a networkx graph or a `Neo4jGraph`. A missing file is reported at once, and the rest as it is read."""

    def __init__(self, *sources: Any, types: Any = None, aliases: Any = None, options: Options | None = None) -> None:
        given = [*((source, Role.FACT) for source in sources), (types, Role.TYPE), (aliases, Role.ALIAS)]
        self._sources = [(each, role) for source, role in given if source is not None for each in _expand(source)]
        self._options = options or Options()
        self.summaries: list[SourceSummary] = []
        if not self._sources:
            raise InputError("There is nothing to load; name at least one file.")

    @property
    def stored_bytes(self) -> int:
        return sum(source.size for source, _ in self._sources if isinstance(source, File))

    def __iter__(self) -> Iterator[Triple]:
        return itertools.chain.from_iterable(self.batches())

    def batches(self) -> Iterator[list[Triple]]:
        self.summaries = []
        for source, role in self._sources:
            read = 0
            for reading, triples in _parts(source, role, self._options):
                summary = reading.summary
                self.summaries.append(summary)
                while batch := list(itertools.islice(triples, _BATCH)):
                    batch = _in_role(batch, role)
                    summary.samples += [triple[:3] for triple in batch[: _SAMPLES - len(summary.samples)]]
                    summary.records += len(batch)
                    yield batch
                read += summary.records + summary.skipped
            if not read and isinstance(source, File):
                what = {Role.FACT: "facts", Role.TYPE: "types"}.get(role, "aliases")
                raise InputError(f"{source.name} holds no {what}; check that it is the right file.")


def read_triples(source: Any, **options: Any) -> Iterator[Triple]:
    """The options are those of `Options`."""
    return iter(Dump(source, options=Options(**options)))


def read_types(source: Any, **options: Any) -> Iterator[Triple]:
    """Triples whose objects are types, or two columns: entity and type."""
    return iter(Dump(types=source, options=Options(**options)))


def read_aliases(source: Any, **options: Any) -> Iterator[Triple]:
    """Columns of alias, entity and an optional rank, NLPCC's alias file, or a dump of which only names are wanted."""
    return iter(Dump(aliases=source, options=Options(**options)))


def _expand(source: Any) -> list[Any]:
    if isinstance(source, str) and source.startswith(("bolt:", "bolt+", "neo4j:", "neo4j+")):
        return [Neo4jGraph(source)]
    if isinstance(source, str | os.PathLike):
        return files_at(source)
    if isinstance(source, Neo4jGraph) or objects.is_frame(source) or objects.is_graph(source):
        return [source]
    if not isinstance(source, Iterable) or isinstance(source, bytes | dict):
        raise InputError(f"A {type(source).__name__} can't be loaded; give a path, triples, a DataFrame or a graph.")
    rest = iter(source)
    first = list(itertools.islice(rest, 1))
    if first and isinstance(first[0], str | os.PathLike):
        return [file for path in (*first, *rest) for file in _expand(path)]
    return [itertools.chain(first, rest)]


def _parts(source: Any, role: Role, options: Options) -> Iterator[Part]:
    if isinstance(source, File):
        yield from formats.read_file(source, role, options)
    elif isinstance(source, Neo4jGraph):
        reading = Reading(SourceSummary(source.uri, "Neo4j graph"), options)
        yield reading, neo4j_graph.read(reading, source)
    elif objects.is_frame(source):
        reading = Reading(SourceSummary("The DataFrame", "DataFrame"), options)
        yield reading, formats.read_grid(reading, objects.frame_grid(source), role)
    elif objects.is_graph(source):
        reading = Reading(SourceSummary("The graph", "networkx"), options)
        yield reading, objects.read_graph(reading, source)
    elif role is Role.FACT:
        reading = Reading(SourceSummary("The triples", "Python"), options)
        yield reading, objects.read_items(reading, source)
    else:
        reading, rows = Reading(SourceSummary("The rows", "Python"), options), list(enumerate(map(list, source), 1))
        yield reading, formats.read_grid(reading, Grid(lambda _: iter(rows)), role) if rows else iter(())


def _in_role(batch: list[Triple], role: Role) -> list[Triple]:
    if role is Role.TYPE:
        return [triple if triple.role is role else triple._replace(role=role) for triple in batch]
    batch += names_in(batch)
    return batch if role is Role.FACT else [triple for triple in batch if triple.role in (Role.NAME, Role.ALIAS)]
