"""Read the files in domains/, whose README gives their format. As a script, check the ones that are named."""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

LANGUAGES = ("en", "zh")
FOLDER = Path(__file__).with_name("domains")
KINDS = ("person", "place", "org", "title", "code", "word")
COMPARISONS = (">", "<", ">=", "<=", "=")
THINGS, NUMBERS, DATES = "ABC", "NM", "YZD"


@dataclass(frozen=True, eq=False)
class Type:
    kind: str
    nouns: dict[str, list[str]]
    members: list[dict[str, str]] = field(default_factory=list)
    bounds: tuple[float, float] = (1, 1000)
    units: dict[str, str] = field(default_factory=dict)

    @property
    def is_value(self) -> bool:
        return self.kind in ("date", "number")


class Wording(NamedTuple):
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
    spellings: dict[str, list[str]]
    degrees: list[list[str]] = field(default_factory=lambda: [[]] * 6)
    is_main: bool = False  # the first between its two types, which "X's books" is taken to mean


class Move(NamedTuple):
    verb: str  # hop, with, is, max, min, most, fewest, or a comparison
    relation: Relation | None = None
    forward: bool = True
    slot: str = ""

    @property
    def ends(self) -> tuple[Type, Type]:
        return (self.relation.subject, self.relation.object)[:: 1 if self.forward else -1]


class Program(NamedTuple):
    start: str  # A, AB, or nothing for all
    moves: tuple[Move, ...]
    result: str = "values"

    @property
    def slots(self) -> set[str]:
        return {*self.start, *(move.slot for move in self.moves if move.slot)}


class Domain(NamedTuple):
    name: str
    relations: list[Relation]
    questions: list[tuple[Program, str]]


DATE = Type("date", {"en": ["date", "year"], "zh": ["日期", "时间"]})


def read_domain(path: Path) -> Domain:
    types: dict[str, Type] = {}
    relations: dict[str, Relation] = {}
    questions: list[tuple[Program, str]] = []
    for block in re.split(r"\n+(?=\S)", path.read_text(encoding="utf-8").strip()):
        head, *body = [line.strip() for line in block.splitlines() if line.strip()]
        try:
            if head.startswith("type "):
                types[head.split()[1]] = _type(head)
            elif head.startswith("? "):
                program = _program(head.split()[1:], relations)
                for text in body:
                    _require(set(re.findall(r"{(.*?)}", text)) == program.slots, f"the slots differ in: {text}")
                    questions.append((program, text))
            else:
                name, _, ends = head.partition(":")
                relations[name] = _relation(ends.split(), body, types, list(relations.values()))
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(f"{path.name}, at `{head}`: {error!r}") from error
    return Domain(path.stem, list(relations.values()), questions)


def _type(line: str) -> Type:
    kind, (_, english, chinese, *members) = line.split()[2], _cells(line)
    _require(kind in KINDS and english and chinese, "it needs a kind and nouns")
    pairs = [dict(zip(LANGUAGES, pair.split("="), strict=True)) for cell in members for pair in cell]
    _require(len(pairs) >= 3 or kind != "word", "it needs three members or more")
    return Type(kind, {"en": english, "zh": chinese}, pairs)


def _relation(ends: list[str], body: list[str], types: dict[str, Type], earlier: list[Relation]) -> Relation:
    subject, _, target, *rest = ends
    if target == "number":
        nouns, units = {"en": ["number"], "zh": ["数字"]}, dict(zip(LANGUAGES, rest[2:], strict=False))
        object_ = Type("number", nouns, bounds=(float(rest[0]), float(rest[1])), units=units)
    else:
        object_ = DATE if target == "date" else types[target]
    _require(len(body) == 3 + object_.is_value, f"it needs {3 + object_.is_value} lines")
    wording = {language: Wording(*_cells(line)) for language, line in zip(LANGUAGES, body, strict=False)}
    for roles, *lists in wording.values():
        _require(roles and "{" not in "".join(roles), "it needs roles, without {}")
        for phrase in (phrase for phrases in lists for phrase in phrases):
            _require(re.findall("{.*?}", phrase) == ["{}"], f"`{phrase}` needs one {{}}")
    spellings, degrees = dict(zip(LANGUAGES, _cells(body[2]), strict=True)), _cells((*body, "|" * 5)[3])
    _require(all(spellings.values()) and len(degrees) == 6, "it needs predicates in both languages, and six degrees")
    is_main = types[subject] is not object_ and all({r.subject, r.object} != {types[subject], object_} for r in earlier)
    return Relation(types[subject], object_, "many" in rest, wording, spellings, degrees, is_main)


def _program(words: list[str], relations: dict[str, Relation]) -> Program:
    def step(word: str) -> tuple[Relation, bool]:
        return relations[word.removeprefix("~")], not word.startswith("~")

    result = words.pop() if words[-1] in ("count", "exists") else "values"
    spelled = words[:3] if words[1:2] == ["or"] else words[:1]
    start, words = {"A": "A", "A or B": "AB", "all": ""}[" ".join(spelled)], words[len(spelled) :]
    moves = []
    while words:
        word = words.pop(0)
        if word == "is":
            moves.append(Move(word, slot=words.pop(0)))
        elif word == "with":
            moves.append(Move(word, *step(words.pop(0)), words.pop(0)))
        elif word in ("max", "min", "most", "fewest"):
            moves.append(Move(word, *step(words.pop(0))))
        elif words and words[0] in COMPARISONS:
            moves.append(Move(words.pop(0), *step(word), words.pop(0)))
        else:
            moves.append(Move("hop", *step(word)))
    program = Program(start, tuple(moves), result)
    _check(program)
    return program


def _check(program: Program) -> None:
    moves = program.moves
    _require(1 <= len(moves) <= 4 and sum(move.verb == "hop" for move in moves) <= 3, "it is too short or too long")
    _require(moves[0].verb not in ("with", "is"), "start from the named thing, with a step")
    _require(program.start != "AB" or moves[0].verb in ("max", "min", "most", "fewest"), "`A or B` needs a choice")
    _require(program.result == "exists" or all(move.verb != "is" for move in moves), "`is` needs `exists`")
    slots = [*program.start, *(move.slot for move in moves if move.slot)]
    _require(len(slots) == len(set(slots)), "a slot is used twice")
    here = moves[0].ends[0]
    for move in moves:
        _require(move.verb == "is" or move.ends[0] is here, f"a `{move.verb}` does not start from the type at hand")
        if move.verb in ("with", "is"):
            _require(move.slot in tuple(THINGS), "`with` and `is` take B or C")
        elif move.verb in ("max", "min", *COMPARISONS):
            _require(move.ends[1].is_value, f"`{move.verb}` needs a number or date")
            _require(move.slot in THINGS + (DATES if move.ends[1] is DATE else NUMBERS), "the slot is of another kind")
        here = move.ends[1] if move.verb == "hop" else here


def _require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def _cells(line: str) -> list[list[str]]:
    return [[item.strip() for item in cell.split(",") if item.strip()] for cell in line.split("|")]


if __name__ == "__main__":
    for domain in (read_domain(Path(name)) for name in sys.argv[1:]):
        print(f"{domain.name}: {len(domain.relations)} relations, {len(domain.questions)} questions")
