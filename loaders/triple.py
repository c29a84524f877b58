"""The one record that every reader yields."""

from enum import StrEnum
from typing import NamedTuple


class Role(StrEnum):
    FACT = "fact"
    TYPE = "type"  # the object is a type of the subject
    NAME = "name"  # the object is how a person reads the subject
    ALIAS = "alias"  # the object is another name for the subject


class Triple(NamedTuple):
    """Terms are as the dump spells them, less `<>` and quotes. A tuple, because dumps have tens of millions."""

    subject: str
    predicate: str
    object: str
    literal: bool = False  # the dump marks the object as a value, not an entity
    language: str = ""
    datatype: str = ""
    role: Role = Role.FACT
    rank: int = 0  # among the entities that share an alias, 1 is first; 0 is unranked


def plain_fact(subject: str, predicate: str, target: str) -> Triple:
    """From a source that doesn't tell values from entities. Any object may be an entity, except a link to a page."""
    is_link = target.startswith(("http://", "https://")) and "://" not in subject
    return Triple._make((subject, predicate, target, is_link, "", "", Role.FACT, 0))
