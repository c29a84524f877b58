"""A property graph in a Neo4j that the user already has. It is only read."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

from graphqa.cypher import query
from graphqa.loaders.grid import texts
from graphqa.loaders.reading import Reading
from graphqa.loaders.triple import Role, Triple, plain_fact
from graphqa.progress import say
from graphqa.store.database import Database, open_driver

_NAME_PROPERTIES = ("name", "title", "label", "名称", "姓名", "id")
_VECTOR_LENGTH = 32


@dataclass(frozen=True)
class Neo4jGraph:
    """`include` and `exclude` name node properties, each as `born` or `Person.born`."""

    uri: str
    auth: Any = field(default=None, repr=False)
    database: str | None = None
    include: Collection[str] = ()  # if given, only these and each node's name are copied
    exclude: Collection[str] = ()

    def copies(self, labels: Collection[str], name: str) -> bool:
        spellings = {name, *(f"{label}.{name}" for label in labels)}
        is_included = not self.include or name.lower() in _NAME_PROPERTIES or not spellings.isdisjoint(self.include)
        return is_included and spellings.isdisjoint(self.exclude)


def read(reading: Reading, graph: Neo4jGraph) -> Iterator[Triple]:
    with open_driver(graph.uri, graph.auth) as driver:
        database = Database(driver, graph.database, graph.uri, login_hint="GRAPHQA_SOURCE_USERNAME and _PASSWORD")
        database.check(oldest=(5, 0))
        if database.state().load >= 0:
            raise reading.error("is a graphqa KB; copy it with `graphqa export`.")
        properties = _announce(reading, graph, database)

        def nodes() -> Iterator[tuple[str, list[str], dict[str, Any]]]:
            for id_, labels, pairs in database.stream(query("source/nodes"), properties=properties):
                yield id_, labels, {name: value for name, value in pairs if graph.copies(labels, name)}

        names = Counter(_name(values) for _, _, values in nodes())
        entities = {}
        for id_, labels, values in nodes():
            name, tag = _name(values), " ".join([*labels[:1], id_.rpartition(":")[2]])
            entity = entities[id_] = tag if name is None else name if names[name] == 1 else f"{name}_（{tag}）"
            yield from (Triple(entity, "type", label, role=Role.TYPE) for label in labels)
            for predicate, value in values.items():
                if isinstance(value, list) and len(value) >= _VECTOR_LENGTH and isinstance(value[0], float):
                    reading.note(f"vectors in {predicate} that were left out")
                elif not (value == name and predicate.lower() in _NAME_PROPERTIES):
                    native = value.to_native() if hasattr(value, "year") else value
                    yield from (plain_fact(entity, predicate, text) for text in texts(native))
        for subject, type_, target in database.stream(query("source/relationships")):
            if subject in entities and target in entities:
                yield Triple(entities[subject], type_, entities[target])
            else:
                reading.note("relationships of nodes that were made during the copy, left out")


def _announce(reading: Reading, graph: Neo4jGraph, database: Database) -> list[str]:
    """Say what will be copied, and return the node properties to fetch."""
    found = [tuple(row) for row in database.stream(query("source/node_properties"))]
    known = {spelling for label, name, _ in found for spelling in (name, f"{label}.{name}")}
    if unknown := sorted({*graph.include, *graph.exclude} - known):
        raise reading.error(f"has no node property {unknown[0]}; check its spelling and letter case.")
    copied = defaultdict(list)
    for label, name, _ in found:
        if name and graph.copies([label], name):
            copied[label].append(name)
    lines = [f"{n:,} (:{label} {{{', '.join(copied[label])}}})" for label, name, n in found if not name]
    for type_, name, count in database.stream(query("source/relationship_properties")):
        if name:
            reading.note(f"{type_} relationships whose property {name} was left out", count)
        else:
            lines.append(f"{count:,} [:{type_}]")
    reading.summary.columns = lines
    for line in (f"To copy from {graph.uri}:", *(f"  {line}" for line in lines)):
        say(line)
    return sorted({name for names in copied.values() for name in names})


def _name(values: dict[str, Any]) -> str | None:
    by_name = {name.lower(): value for name, value in values.items()}
    return next((text for name in _NAME_PROPERTIES for text in texts(by_name.get(name))), None)
