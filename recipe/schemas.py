"""Read schemas.txt."""

from dataclasses import dataclass
from pathlib import Path

LANGUAGES = ("en", "zh")


@dataclass(frozen=True)
class Type:
    name: str
    kind: str
    nouns: dict[str, list[str]]

    @property
    def is_value(self) -> bool:
        return self.kind in ("date", "number")


@dataclass(frozen=True)
class Wording:
    roles: list[str]
    of_subject: list[str]
    of_object: list[str]
    asks_object: list[str]
    asks_subject: list[str]


@dataclass(frozen=True, eq=False)
class Relation:
    subject: Type
    object: Type
    many: bool
    wording: dict[str, Wording]


def read_domains(held_out: bool) -> list[list[Relation]]:
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    lines = (line for line in text.splitlines() if line and not line.startswith("#"))
    types: dict[str, Type] = {}
    domains: list[tuple[str, list[Relation]]] = []
    for line in lines:
        words = line.split()
        if words[0] == "type":
            types[words[1]] = Type(words[1], words[2], dict(zip(LANGUAGES, _lists(line)[1:], strict=True)))
        elif words[0] in ("domain", "held-out"):
            domains.append((words[0], []))
        else:
            wording = {language: Wording(*_lists(next(lines))) for language in LANGUAGES}
            domains[-1][1].append(Relation(types[words[0]], types[words[2]], "many" in words, wording))
    return [relations for use, relations in domains if (use == "held-out") == held_out]


def _lists(line: str) -> list[list[str]]:
    return [[item.strip() for item in cell.split(",") if item.strip()] for cell in line.split("|")]
