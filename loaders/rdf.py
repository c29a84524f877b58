"""RDF in any of its syntaxes, through Oxigraph's parsers. They fetch nothing: a remote JSON-LD context is an error."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from graphqa.loaders.files import File
from graphqa.loaders.lines import Line, lines_of, open_text
from graphqa.loaders.reading import Reading
from graphqa.loaders.triple import Role, Triple

FORMATS = {
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".ttl": RdfFormat.TURTLE,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
}
_PLAIN = ("http://www.w3.org/2001/XMLSchema#string", "http://www.w3.org/1999/02/22-rdf-syntax-ns#langString")


def read(reading: Reading, file: File, syntax: RdfFormat, base: str | None = None) -> Iterator[Triple]:
    encoding = reading.summary.encoding or "utf-8"
    if syntax in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS):
        quads = _by_line(reading, lines_of(file, encoding), syntax)
    else:
        quads = _whole(reading, file, encoding, syntax, base or f"file:///{quote(PurePath(file.name).name)}")
    with file.open() as stream:
        scope = hashlib.blake2b(stream.read(1 << 20), digest_size=5).hexdigest()
    blanks: dict[str, int] = {}

    def spell(term: Any) -> str:
        if isinstance(term, BlankNode):
            # The parser's labels are random. Ours repeat for the same file, so loading it again adds nothing.
            return f"_:{scope}-{blanks.setdefault(term.value, len(blanks))}"
        return term.value if isinstance(term, NamedNode) else f"<<( {term} )>>"

    make, fact, has_graphs = Triple._make, Role.FACT, syntax.supports_datasets
    for quad in quads:
        subject, predicate, target = spell(quad.subject), quad.predicate.value, quad.object
        if isinstance(target, Literal):
            language = target.language or ""
            datatype = "" if language or (datatype := target.datatype.value) in _PLAIN else datatype
            yield make((subject, predicate, target.value, True, language, datatype, fact, 0))
        else:
            yield make((subject, predicate, spell(target), False, "", "", fact, 0))
        if has_graphs and isinstance(quad.graph_name, NamedNode | BlankNode):
            reading.note("statements in named graphs, whose graph name was left out")


def _by_line(reading: Reading, lines: Iterable[Line], syntax: RdfFormat) -> Iterator[Quad]:
    """Many lines at a time, and one at a time around a bad one."""
    remaining = iter(lines)
    while batch := list(itertools.islice(remaining, 500)):
        try:
            yield from list(parse("".join([text for _, text in batch]), syntax))
        except (SyntaxError, MemoryError):
            for number, text in batch:
                try:
                    # DBpedia's dumps give this datatype to strings with no language.
                    yield from list(parse(text.replace(f'"^^<{_PLAIN[1]}>', '"'), syntax))
                except (SyntaxError, MemoryError) as error:
                    reading.reject(number, _cause(error), text)


def _whole(reading: Reading, file: File, encoding: str, syntax: RdfFormat, base: str) -> Iterator[Quad]:
    """A statement may span lines here, so a bad one can't be skipped without guessing where it ends."""
    with open_text(file, encoding) as text:
        try:
            yield from parse(text, syntax, base_iri=base)
        except (SyntaxError, MemoryError) as error:
            where = f" at line {line}" if (line := getattr(error, "lineno", None)) else ""
            raise reading.error(
                f"is not valid {syntax.name}{where} ({_cause(error)}); fix it and load again."
            ) from error


def _cause(error: Exception) -> str:
    message = str(error.args[0])
    return message.partition(": ")[2] if message.startswith("Parser error") else message
