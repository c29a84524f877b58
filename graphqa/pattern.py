"""A graph pattern as data. `graphqa.queries` turns any of them into Cypher."""

import datetime
from dataclasses import dataclass
from enum import IntEnum

ANSWER = "x"


@dataclass(frozen=True, slots=True)
class Term:
    id: int
    text: str  # as the dump spells it
    name: str  # as a person reads it


@dataclass(frozen=True, slots=True)
class Predicate:
    id: int
    text: str
    name: str
    type: str  # of its relationships in Neo4j
    gives_type: bool


@dataclass(frozen=True, slots=True)
class Amount:
    """A number or date. A year or a decade is a range, and is both, because KBs store years either way."""

    numbers: tuple[float, float]
    dates: tuple[datetime.date, datetime.date] | None = None

    def __str__(self) -> str:
        (low, high), dates = self.numbers, self.dates
        if dates and (dates[1] - dates[0]).days < 364:
            return dates[0].isoformat()[: 10 if dates[0] == dates[1] else 7]
        return f"{low:.12g}" if low == high else f"{low:.12g}–{high:.12g}"


@dataclass(frozen=True, slots=True)
class Edge:
    """Each end is a term, or the name of a variable."""

    subject: Term | str
    predicate: Predicate
    object: Term | str
    aside: bool = False  # it measures a node and is no part of the walk, so it may repeat the walk's last edge

    def __str__(self) -> str:
        return f"{_label(self.subject)} -[{self.predicate.name}]-> {_label(self.object)}"


@dataclass(frozen=True, slots=True)
class Among:
    variable: str
    terms: tuple[Term, ...]

    def __str__(self) -> str:
        return f"?{self.variable} is {' or '.join(term.name for term in self.terms)}"


@dataclass(frozen=True, slots=True)
class Namesake:
    """`entity` is the best-known term that goes by the name `value` and from which `step` leads on."""

    value: str
    entity: str
    step: int

    def __str__(self) -> str:
        return f"?{self.value} names ?{self.entity}"


@dataclass(frozen=True, slots=True)
class Bound:
    variable: str
    comparison: str  # >, <, >=, <= or =
    limit: Amount | str
    unit: str | None = None  # of the limit; values in other units are converted

    def __str__(self) -> str:
        limit = f"?{self.limit}" if isinstance(self.limit, str) else f"{self.limit} {self.unit or ''}".strip()
        return f"?{self.variable} {self.comparison} {limit}"


@dataclass(frozen=True, slots=True)
class Extreme:
    """Keeps the matches in which the variable's number or date is the greatest or the least, ties included."""

    variable: str
    greatest: bool
    unit: str | None = None

    def __str__(self) -> str:
        return f"{'greatest' if self.greatest else 'least'} ?{self.variable}"


@dataclass(frozen=True, slots=True)
class Busiest:
    """Keeps the matches in which the variable has the most or the fewest edges like this one, and at least one."""

    variable: str
    greatest: bool
    edge: Edge

    def __str__(self) -> str:
        return f"?{self.variable} has the {'most' if self.greatest else 'fewest'} of"


Clause = Edge | Among | Namesake | Bound | Extreme | Busiest


class Result(IntEnum):
    VALUES = 0
    COUNT = 1
    EXISTS = 2


@dataclass(frozen=True, slots=True)
class Pattern:
    """Clauses in the order in which to apply them. The variable `x` is the answer. A `Busiest` precedes its edge."""

    clauses: tuple[Clause, ...]
    result: Result = Result.VALUES

    @property
    def edges(self) -> list[Edge]:
        return [clause for clause in self.clauses if isinstance(clause, Edge)]

    @property
    def terms(self) -> list[Term]:
        named = (term for clause in self.clauses if isinstance(clause, Among) for term in clause.terms)
        return list(dict.fromkeys([*(end for end in self._ends() if isinstance(end, Term)), *named]))

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(end for end in self._ends() if isinstance(end, str)))

    def triples(self) -> list[tuple[str, str, str]]:
        """The edges, as question files write a pattern."""
        return [(_spell(edge.subject), edge.predicate.text, _spell(edge.object)) for edge in self.edges]

    def returns(self, edge: int) -> list[int]:
        """The earlier clauses whose relationship this edge must not take again: a walk never turns straight back."""
        clause = self.clauses[edge]
        assert isinstance(clause, Edge)
        variables = {end for end in (clause.subject, clause.object) if isinstance(end, str)}
        return [
            n
            for n, earlier in enumerate(self.clauses[:edge])
            if isinstance(earlier, Edge)
            and earlier.predicate == clause.predicate
            and not (earlier.aside or clause.aside)
            and variables & {earlier.subject, earlier.object}
        ]

    def __str__(self) -> str:
        text = "".join(f"{clause}{' ' if isinstance(clause, Busiest) else ', '}" for clause in self.clauses)[:-2]
        return text + {Result.COUNT: f", count ?{ANSWER}", Result.EXISTS: ", any?"}.get(self.result, "")

    def _ends(self) -> list[Term | str]:
        return [end for edge in self.edges for end in (edge.subject, edge.object)]


def _label(end: Term | str) -> str:
    return end.name if isinstance(end, Term) else f"?{end}"


def _spell(end: Term | str) -> str:
    return end.text if isinstance(end, Term) else f"?{end}"
