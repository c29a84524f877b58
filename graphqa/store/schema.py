"""Format 1 of the store, which docs/store.md describes."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from graphqa.errors import StoreError
from graphqa.text import spell_out

FORMAT = 1
QUERY_TIMEOUT_S = 60

# Neo4j Community holds 65,535 relationship types and never frees one, and its importer slows with their number.
OWN_TYPES = 256
SHARED_TYPE = "FACT"
SHARED_TYPE_STYLE = f"style relationship.{SHARED_TYPE} {{caption: '{{name}}'}}"

_FIT_FOR_A_TYPE = re.compile(r"\w[\w /·.()（）-]{0,58}[\w)）]|\w")
_PKUBASE_QUALIFIER = re.compile(r"(?<=.)_（.*）\Z", re.DOTALL)
_ADDRESS = re.compile(r"(?:https?://|www\.freebase\.com/)\S*\Z")


@dataclass(frozen=True, slots=True)
class State:
    """The properties of the one `GraphQA` node."""

    format: int = FORMAT
    load: int = -1  # the last committed load; readers skip anything stamped later
    writing: int = -1  # the last load begun
    version: str = ""  # new at every commit, so that caches can tell
    triples: int = 0
    entities: int = 0
    predicates: int = 0
    types: int = 0
    aliases: int = 0
    next_predicate: int = 0

    @classmethod
    def from_node(cls, properties: dict[str, Any]) -> "State":
        if properties.get("format") != FORMAT:
            raise StoreError(f"This KB has store format {properties.get('format')}; upgrade graphqa to open it.")
        return cls(**{name: value for name, value in properties.items() if name in cls.__slots__})


def digest(*parts: str) -> int:
    return int.from_bytes(hashlib.blake2b("\0".join(parts).encode(), digest_size=8).digest()) >> 1


def term_id(term: str, literal: bool = False, language: str = "", datatype: str = "") -> int:
    """The same in every KB and by either load route, so an answer's Cypher outlives a reload."""
    return digest("literal" if literal else "entity", language, datatype, term)


def is_address(term: str) -> bool:
    return _ADDRESS.match(term) is not None


def plain_name(entity: str) -> str:
    """How an entity reads when the dump gives it no name."""
    return _PKUBASE_QUALIFIER.sub("", entity) if entity.endswith("）") else entity


def predicate_name(term: str) -> str:
    return re.split("[/#]", term.rstrip("/#"))[-1] if is_address(term) else term


def predicate_topic(term: str) -> str:
    """What an address says before the predicate's name: `…/film/director/film` is about a director."""
    return spell_out(re.split("[/#]", term.rstrip("/#"))[-2]) if is_address(term) and term.count("/") > 2 else ""


def relationship_type(predicate_id: int, name: str) -> str:
    """Browser captions an edge with its type, so a frequent predicate's type is its name where that is harmless."""
    return name if predicate_id < OWN_TYPES and _FIT_FOR_A_TYPE.fullmatch(name) else SHARED_TYPE
