"""Format 1 of the store, which docs/internals.md describes."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from graphqa.errors import StoreError
from graphqa.text import is_iri, key_of, local_name, spell_out, split_qualifier

FORMAT = 1
QUERY_TIMEOUT_S = 60

# Neo4j Community holds 65,535 relationship types and never frees one, and its importer slows with their number.
OWN_TYPES = 256
SHARED_TYPE = "FACT"
SHARED_TYPE_STYLE = f"style relationship.{SHARED_TYPE} {{caption: '{{name}}'}}"

_FIT_FOR_A_TYPE = re.compile(r"\w[\w /·.()（）-]{0,58}[\w)）]|\w")
_PKUBASE_QUALIFIER = re.compile(r"(?<=.)_（.*）\Z", re.DOTALL)
_FREEBASE = "www.freebase.com/"
_WIKIDATA_PROPERTY = re.compile(r"(?<=^http://www\.wikidata\.org/)prop/(?:[a-z-]+/)*(?=P\d+$)")
# As in NLPCC's predicates: a bullet, a footnote mark, or the spaces that pad 别 名 to a column's width.
_LITTER = re.compile(r"^[-•·]\s*(?=[\u4e00-\u9fff])|\s*\[\d+\]$|(?<=[\u4e00-\u9fff])\s+(?=[\u4e00-\u9fff])")

TYPE_PREDICATES = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type",
    "http://www.wikidata.org/prop/direct/P31",
    "http://rdf.freebase.com/ns/type.object.type",
}


@dataclass(frozen=True, slots=True)
class State:
    """The properties of the one `GraphQA` node."""

    format: int = FORMAT
    load: int = -1  # the last committed load; readers skip anything stamped later
    first: int = 0  # the load that last replaced the KB; readers skip anything stamped earlier
    writing: int = -1  # the last load begun
    needs_sweep: bool = False  # a whole KB that readers skip may still be stored
    version: str = ""  # new at every change, so that caches can tell
    generation: str = ""  # new when facts go away, so that a reader can tell that it must read again
    triples: int = 0
    entities: int = 0
    predicates: int = 0
    types: int = 0
    aliases: int = 0
    first_predicate: int = 0
    next_predicate: int = 0

    @property
    def salt(self) -> int:
        """XORed into term ids, so that a replacement can be written beside the old KB."""
        return digest("salt", str(self.first)) if self.first else 0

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


def entity_name_and_key(entity: str) -> tuple[str, str | None]:
    """How an entity reads and is looked up when the dump gives it no name."""
    if entity.startswith((_FREEBASE, "_:")):
        return entity, None
    if is_iri(entity):
        name = local_name(entity)
        return name, key_of(split_qualifier(name)[0])
    if not entity.endswith((")", "）")):
        return entity, key_of(entity)
    return _PKUBASE_QUALIFIER.sub("", entity), key_of(split_qualifier(entity)[0])


def name_rank(language: str | None) -> int:
    """Of an entity's names, the one with the lowest rank is shown."""
    return {"": 0, "mul": 0, "en": 1, "zh": 3}.get(language or "", {"en": 2, "zh": 4}.get((language or "")[:2], 5))


def predicate_digest(term: str, is_fact: bool) -> int:
    return digest("fact" if is_fact else "type", term)


def predicate_name(term: str) -> str:
    if term.startswith(_FREEBASE):
        return term.rstrip("/").rpartition("/")[2]
    return local_name(term) if is_iri(term) else _LITTER.sub("", term)


def predicate_key(name: str) -> str | None:
    return key_of(spell_out(name))


def predicate_topic(term: str) -> str:
    """What Freebase says before a predicate's name: `…/film/director/film` is about a director."""
    return spell_out(term.split("/")[-2]) if term.startswith(_FREEBASE) and term.count("/") > 2 else ""


def label_holder(predicate: str) -> str | None:
    """The term whose name would be this predicate's. Wikidata labels `wd:P19`, and states with `wdt:P19`."""
    return _WIKIDATA_PROPERTY.sub("entity/", predicate) if is_iri(predicate) else None


def relationship_type(place: int, name: str) -> str:
    """Browser captions an edge with its type, so a frequent predicate's type is its name where that is harmless."""
    return name if place < OWN_TYPES and _FIT_FOR_A_TYPE.fullmatch(name) else SHARED_TYPE
