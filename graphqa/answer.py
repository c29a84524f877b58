"""What asking returns."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple


class Status(StrEnum):
    ANSWERED = "answered"
    NO_ENTITY = "no_entity"  # the question names nothing that the KB knows
    NO_RELATION = "no_relation"  # it names something, and the KB doesn't hold what is asked of it
    NO_MATCH = "no_match"  # it was understood, and no fact meets all of its conditions
    EMPTY_KB = "empty_kb"


class Fact(NamedTuple):
    subject: str
    predicate: str
    object: str


@dataclass(frozen=True)
class Path:
    """A pattern and the facts that match it, with terms as the dump spells them and `?x` for the answer."""

    pattern: list[tuple[str, str, str]]
    facts: list[Fact]
    text: str  # the pattern as a person reads it

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {"pattern": [*map(list, self.pattern)], "facts": [*map(list, self.facts)], "text": self.text}


@dataclass(frozen=True)
class Reading:
    """One way to read a question, and what the KB says to it."""

    values: list[str]
    labels: list[str]
    confidence: float
    path: Path
    cypher: str
    browser_url: str
    complete: bool  # if not, `values` and `path.facts` are only the first ones, and `cypher` returns them all

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"path": self.path.to_dict()}


@dataclass(frozen=True)
class Answer:
    question: str
    status: Status
    confidence: float  # that this answer is right, or for a refusal, that the best reading is wrong
    values: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    path: Path | None = None
    alternatives: list[Reading] = field(default_factory=list)
    cypher: str | None = None
    browser_url: str | None = None

    def __bool__(self) -> bool:
        return self.status is Status.ANSWERED

    def __str__(self) -> str:
        return ", ".join(self.labels) if self else f"No answer: {_REASONS[self.status]}"

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        return vars(self) | {
            "status": self.status.value,
            "path": self.path and self.path.to_dict(),
            "alternatives": [reading.to_dict() for reading in self.alternatives],
        }


_REASONS = {
    Status.NO_ENTITY: "the question names nothing that the KB knows.",
    Status.NO_RELATION: "the KB knows the subject, but not what is asked about it.",
    Status.NO_MATCH: "no fact in the KB meets all of the question's conditions.",
    Status.EMPTY_KB: "the KB is empty.",
}
