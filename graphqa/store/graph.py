"""What the stages ask of the graph. Every query but `bindings` is bounded, whatever hubs it meets."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import neo4j

from graphqa.cypher import query
from graphqa.errors import InputError
from graphqa.pattern import Pattern, Predicate, Term, quote_type
from graphqa.store.database import Database
from graphqa.store.schema import SHARED_TYPE, State, term_id

SAMPLED_EDGES = 100  # each way, from a term whose tail relations are wanted
HUB_DEGREE = 2_000
_NAMESAKES_SCANNED = 2_000
_NAMESAKES_KEPT = 12
_CACHED_PREDICATES = 200_000
_BOUNDS = {"first_steps": 200, "tail_steps": 48}

# A step follows a predicate: 2 * its id, plus 1 against the edge's direction.
Step = int


@dataclass(frozen=True, slots=True)
class Entry:
    """A term that was found under a key."""

    key: str
    term: Term
    literal: bool
    by_name: bool  # rather than only by an alias
    rank: int | None
    spellings: list[str]
    degree: int
    named_steps: int  # how many of its steps the question names outright


@dataclass(frozen=True, slots=True)
class Tails:
    """A sample of the nodes that some steps reach."""

    count: int = 0
    degree: int = 0  # the largest
    repeats: bool = False  # one of them has some step twice, so a walk may turn back by another edge
    steps: tuple[Step, ...] = ()  # their tail relations, the commonest first


class Graph:
    """The KB as of one committed load."""

    def __init__(self, database: Database, state: State) -> None:
        self.state = state
        self._database = database
        self._predicates: dict[int, Predicate] = {}

    def require_facts(self) -> None:
        if not self.state.entities:
            raise InputError("The KB is empty; load the dump that the questions are about first.")

    def predicates(self, steps: Iterable[Step]) -> dict[int, Predicate]:
        ids = {step // 2 for step in steps}
        if len(self._predicates) > _CACHED_PREDICATES:
            self._predicates = {}
        cache = self._predicates
        if missing := [number for number in ids if number not in cache]:
            cache.update({row["id"]: Predicate(*row) for row in self._read("predicates", ids=missing)})
        return {number: cache[number] for number in ids}

    def named_steps(self, keys: Sequence[str]) -> list[Step]:
        return [2 * row["id"] + backward for row in self._read("named_predicates", keys=keys) for backward in (0, 1)]

    def entries(self, keys: Sequence[str], words: Sequence[str], named: Sequence[Step]) -> list[Entry]:
        rows = self._read(
            "link", keys=keys, words=words, named_steps=named, scanned=_NAMESAKES_SCANNED, kept=_NAMESAKES_KEPT
        )
        return [Entry(key, Term(number, text, name), *rest) for key, number, text, name, *rest in rows]

    def search(self, clauses: Sequence[str], limit: int) -> list[str]:
        return [row["key"] for row in self._read("search", search=" ".join(clauses), limit=limit)]

    def neighbourhoods(self, ids: Collection[int], named: Sequence[Step]) -> dict[int, dict[Step, Tails]]:
        """Each term's steps. Where a hub's sample of edges missed a step, its tails are empty."""
        rows = self._read("neighbourhood", ids=list(ids), named_steps=named, edges=SAMPLED_EDGES, **_BOUNDS)
        return {
            number: dict.fromkeys(steps, Tails()) | {step: _tails(*sample) for step, *sample in reached}
            for number, steps, reached in rows
        }

    def tail_relations(self, term: Term, step: Step, named: Sequence[Step]) -> Tails:
        type_ = quote_type(self.predicates([step])[step // 2].type)
        text = query("read/tail_relations").replace(f"r:{SHARED_TYPE}", f"r:{type_}")
        bounds = {"scanned": 5 * HUB_DEGREE, "edges": SAMPLED_EDGES, **_BOUNDS}
        rows = self._database.read(text, id=term.id, step=step, named_steps=named, load=self.state.load, **bounds)
        return _tails(*rows[0]["reached"][1:]) if rows else Tails()

    def meetings(
        self, pairs: Sequence[tuple[Entry, Entry]], named: Sequence[Step]
    ) -> list[tuple[list[tuple[int, Step]], Tails]]:
        """For each group of nodes where terms meet, the ids and steps that lead there. A pair is (smaller, larger)."""
        ids = [[small.term.id, large.term.id, large.degree <= HUB_DEGREE] for small, large in pairs]
        rows = self._read("meetings", pairs=ids, named_steps=named, edges=HUB_DEGREE, met=300, **_BOUNDS)
        return [
            ([(number, step) for number, step in arms], _tails(count, degree, False, summaries))
            for arms, count, degree, summaries in sorted(rows, key=lambda row: row["arms"])
        ]

    def adjacent(self, pairs: Sequence[tuple[Entry, Entry]]) -> set[tuple[int, int]]:
        ids = [[small.term.id, large.term.id] for small, large in pairs if small.degree <= HUB_DEGREE]
        return {pair for a, b in self._read("adjacent", pairs=ids) for pair in ((a, b), (b, a))}

    def steps_into(self, terms: Iterable[str]) -> set[Step]:
        """The steps by which any of these entities or plain values can be reached."""
        ids = [term_id(term, literal) ^ self.state.salt for term in terms for literal in (False, True)]
        return {row["step"] ^ 1 for row in self._read("summaries", ids=ids)}

    def bindings(self, pattern: Pattern, by_type: bool, limit: int | None = None) -> list[dict[str, Term]]:
        text, parameters = pattern.binding_cypher(by_type, limited=limit is not None)
        variables = pattern.variables
        return [
            {variable: Term(*row[3 * n : 3 * n + 3]) for n, variable in enumerate(variables)}
            for row in map(tuple, self._database.read(text, load=self.state.load, limit=limit, **parameters))
        ]

    def _read(self, name: str, **parameters: Any) -> list[neo4j.Record]:
        return self._database.read(query(f"read/{name}"), first=self.state.first, load=self.state.load, **parameters)


def _tails(count: int, degree: int, repeats: bool, summaries: list[list[Step]]) -> Tails:
    frequency = Counter(itertools.chain.from_iterable(summaries))
    return Tails(count, degree, repeats, tuple(sorted(frequency, key=lambda step: (-frequency[step], step))))
