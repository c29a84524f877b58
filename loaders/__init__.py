"""Streaming readers for dumps. Each yields `Triple`, and none needs a server."""

from graphqa.loaders.dumps import Dump, read_aliases, read_triples, read_types
from graphqa.loaders.neo4j_graph import Neo4jGraph
from graphqa.loaders.reading import BadRow, Options, SourceSummary
from graphqa.loaders.triple import Role, Triple

__all__ = [
    "BadRow",
    "Dump",
    "Neo4jGraph",
    "Options",
    "Role",
    "SourceSummary",
    "Triple",
    "read_aliases",
    "read_triples",
    "read_types",
]
