"""Sources that are already in Python: triples, a DataFrame, a networkx graph. None of their libraries is imported."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from graphqa.errors import InputError
from graphqa.loaders.cells import Row
from graphqa.loaders.grid import Grid, texts
from graphqa.loaders.reading import Reading
from graphqa.loaders.triple import Triple, plain_fact

_RELATION_ATTRIBUTES = ("predicate", "relation", "label", "type")


def is_frame(source: Any) -> bool:
    return hasattr(source, "itertuples") and hasattr(source, "columns")


def is_graph(source: Any) -> bool:
    return hasattr(source, "is_multigraph")


def frame_grid(frame: Any) -> Grid:
    # An index that holds more than row numbers is data.
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index()

    def rows(_: bool) -> Iterator[Row]:
        yield 0, list(map(str, frame.columns))
        yield from enumerate(map(list, frame.itertuples(index=False, name=None)), 1)

    return Grid(rows, has_header=True)


def read_items(reading: Reading, items: Iterable[Any]) -> Iterator[Triple]:
    for number, item in enumerate(items, 1):
        if isinstance(item, Triple) and item.subject and item.predicate:
            yield item
            continue
        is_sequence = isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping | set)
        # Only None and "" are missing here: a program's text is never a database's marker.
        fields = (
            [[field] if isinstance(field, str) and field else texts(field) for field in item] if is_sequence else []
        )
        if len(fields) == 3 and len(fields[0]) == len(fields[1]) == 1:
            yield from (plain_fact(fields[0][0], fields[1][0], target) for target in fields[2])
            if not fields[2]:
                reading.note("triples with no object, which state no fact")
        elif reading.options.on_bad_row:
            reading.reject(number, "expected (subject, predicate, object)", repr(item))
        else:
            raise InputError(f"Item {number} is {item!r:.80}; give each triple as (subject, predicate, object).")


def read_graph(reading: Reading, graph: Any) -> Iterator[Triple]:
    """A node's attributes are facts about it. An undirected edge is a fact each way."""
    for node, attributes in graph.nodes(data=True):
        for name, value in attributes.items():
            yield from (plain_fact(str(node), str(name), text) for text in texts(value))
    edges = graph.edges(data=True, keys=True) if graph.is_multigraph() else graph.edges(data=True)
    for start, end, *key, attributes in edges:
        named_by = next((name for name in _RELATION_ATTRIBUTES if texts(attributes.get(name))), None)
        predicates = texts(attributes[named_by]) if named_by else [k for k in key if isinstance(k, str)]
        for predicate in predicates or ["related to"]:
            yield Triple(str(start), predicate, str(end))
            if not graph.is_directed():
                yield Triple(str(end), predicate, str(start))
        for name in attributes.keys() - {named_by}:
            reading.note(f"edges whose attribute {name} was left out")
