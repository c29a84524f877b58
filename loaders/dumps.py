"""Pick the reader that fits a file."""

import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from graphqa.errors import InputError
from graphqa.loaders import bracketed, freebase, separated
from graphqa.loaders.lines import Line, StrPath, read_lines
from graphqa.loaders.triple import Role, Triple

Files = StrPath | Iterable[StrPath]
_SeparatedReader = Callable[[StrPath, Sequence[Line], Iterable[Line]], Iterator[Triple]]
_SAMPLE_LINES = 200


def read_dump(*triples: Files, types: Files = (), aliases: Files = (), encoding: str | None = None) -> Iterator[Triple]:
    """Every record of a dump's files. Each file is opened at once, so that a missing one is reported at once."""
    streams = [
        reader(file, encoding)
        for reader, files in (
            *((read_triples, files) for files in triples),
            (read_types, types),
            (read_aliases, aliases),
        )
        for file in ([files] if isinstance(files, str | os.PathLike) else files)
    ]
    if not streams:
        raise InputError("There is nothing to load; name at least one file.")
    return itertools.chain.from_iterable(streams)


def read_triples(file: StrPath, encoding: str | None = None) -> Iterator[Triple]:
    """PKUBASE, the FB2M layout or its names file, or separated triples."""
    return _not_empty(file, _read(file, encoding, separated.read_facts), "facts")


def read_types(file: StrPath, encoding: str | None = None) -> Iterator[Triple]:
    """Triples whose objects are types, or two columns: entity and type."""
    rows = _read(file, encoding, separated.read_types)
    return _not_empty(file, (Triple(*row[:6], Role.TYPE) for row in rows), "types")


def read_aliases(file: StrPath, encoding: str | None = None) -> Iterator[Triple]:
    """Columns of alias, entity and an optional rank, or Freebase's names file."""
    rows = _read(file, encoding, separated.read_aliases)
    return _not_empty(file, (row for row in rows if row.role is not Role.FACT), "aliases")


def _read(file: StrPath, encoding: str | None, read_separated: _SeparatedReader) -> Iterator[Triple]:
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"Expected the path of a file but got {type(file).__name__}; pass a str or a Path.")
    rest = itertools.dropwhile(lambda line: not line[1].strip(), read_lines(file, encoding))
    sample = list(itertools.islice(rest, _SAMPLE_LINES))
    if not sample:
        raise InputError(f"{file} is empty; check that it is the right file.")
    lines = itertools.chain(sample, rest)
    first = sample[0][1].lstrip()
    if first.startswith(freebase.PREFIX) and "\t" in first:
        return freebase.read_facts(file, lines)
    if first.startswith(freebase.NAMES_PREFIX):
        return freebase.read_names(file, lines)
    if 2 * sum(bool(bracketed.ROW.fullmatch(line)) for _, line in sample) >= sum(bool(s.strip()) for _, s in sample):
        return bracketed.read(file, lines)
    return read_separated(file, sample, lines)


def _not_empty(file: StrPath, rows: Iterator[Triple], what: str) -> Iterator[Triple]:
    first = next(rows, None)
    if first is None:
        raise InputError(f"{file} holds no {what}; check that it is the right file.")
    return itertools.chain([first], rows)
