"""Streaming readers for dumps. Each yields `Triple`, and none needs a server."""

from graphqa.loaders.dumps import read_aliases, read_dump, read_triples, read_types
from graphqa.loaders.triple import Role, Triple

__all__ = ["Role", "Triple", "read_aliases", "read_dump", "read_triples", "read_types"]
