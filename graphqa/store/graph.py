"""What the stages ask of the graph. Every query but `bindings` is bounded, whatever hubs it meets."""

import itertools
import statistics
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import neo4j

from graphqa.cypher import query
from graphqa.errors import InputError
from graphqa.pattern import Pattern, Predicate, Term
from graphqa.queries import binding_cypher, quote_type
from graphqa.store.database import Database
from graphqa.store.schema import OWN_TYPES, SHARED_TYPE, State, predicate_digest, term_id
from graphqa.store.values import read_value

SAMPLED_EDGES = 100  # each way, from a term whose tail relations are wanted
HUB_DEGREE = 2_000
_NAMESAKES_SCANNED = 2_000
NAMESAKES_KEPT = 12
_CACHED_PREDICATES = 200_000
_PROFILED = 30
_SCANNED_TRIPLES = 200_000  # a KB up to this size can be searched for a predicate that has no type of its own
BOUNDS = {"first_steps": 200, "tail_steps": 48}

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


@dataclass(frozen=True, slots=True)
class Ends:
    """What lies beyond a sample of nodes."""

    steps: list[Step]  # the commonest first
    units: dict[Step, str | None]  # for each step that leads to numbers or dates, their commonest unit
    by_name: list[Step]  # those of the entities that the nodes name


@dataclass(frozen=True, slots=True)
class Profile:
    """What a sample of a predicate's facts is like."""

    numbers: float  # shares of the objects
    dates: float
    years: float
    unit: str | None
    objects: float  # of a subject, on average
    subjects: float


class Graph:
    """The KB as of one committed load."""

    def __init__(self, database: Database, state: State) -> None:
        self.state = state
        self._database = database
        self._predicates: dict[int, Predicate] = {}
        self._schema: dict[int, Predicate] | None = None
        self._profiles: dict[int, Profile] = {}
        self._stands_for: dict[int, list[int]] = {}

    def require_facts(self) -> None:
        if not self.state.entities:
            raise InputError("The KB is empty; load the dump that the questions are about first.")

    def predicates(self, steps: Iterable[Step]) -> dict[int, Predicate]:
        ids = {step // 2 for step in steps}
        if len(self._predicates) > _CACHED_PREDICATES:
            self._predicates = {}
        cache = self._predicates
        if missing := [number for number in ids if number not in cache]:
            cache.update({row[0]: Predicate(*row) for row in self._read("predicates", ids=missing)})
        return {number: cache[number] for number in ids}

    def schema(self) -> dict[int, Predicate]:
        """The KB's first predicates, which are the commonest of its first load."""
        if self._schema is None:
            ids = range(self.state.first_predicate, self.state.next_predicate)[:OWN_TYPES]
            self._schema = {row[0]: Predicate(*row) for row in self._read("predicates", ids=list(ids))}
        return self._schema

    def predicates_behind(self, terms: Collection[Term]) -> dict[int, list[int]]:
        """The predicates that each term stands for. A predicate's other names are such a term's aliases."""
        if len(self._stands_for) > _CACHED_PREDICATES:
            self._stands_for = {}
        cache = self._stands_for
        if missing := [[predicate_digest(term.text, True), term.id] for term in terms if term.id not in cache]:
            rows = self._read("renamed_predicates", rows=missing)
            cache.update({term: [number for other, number in rows if other == term] for _, term in missing})
        return {term.id: cache[term.id] for term in terms}

    def named_steps(self, keys: Sequence[str]) -> list[Step]:
        return [2 * row[0] + backward for row in self._read("named_predicates", keys=keys) for backward in (0, 1)]

    def entries(self, keys: Sequence[str], words: Sequence[str], named: Sequence[Step], kept: int) -> list[Entry]:
        rows = self._read("link", keys=keys, words=words, named_steps=named, scanned=_NAMESAKES_SCANNED, kept=kept)
        return [Entry(key, Term(number, text, name), *rest) for key, number, text, name, *rest in rows]

    def search(self, clauses: Sequence[str], limit: int) -> list[str]:
        return [row[0] for row in self._read("search", search=" ".join(clauses), limit=limit)]

    def neighbourhoods(self, ids: Collection[int], named: Sequence[Step]) -> dict[int, dict[Step, Tails]]:
        """Each term's steps. Where a hub's sample of edges missed a step, its tails are empty."""
        rows = self._read("neighbourhood", ids=list(ids), named_steps=named, edges=SAMPLED_EDGES, **BOUNDS)
        return {
            number: dict.fromkeys(steps, Tails()) | {step: _tails(*sample) for step, *sample in reached}
            for number, steps, reached in rows
        }

    def tail_relations(self, term: Term, step: Step, named: Sequence[Step]) -> Tails:
        predicate, bounds = self.predicates([step])[step // 2], {"scanned": 5 * HUB_DEGREE, "edges": SAMPLED_EDGES}
        rows = self._read("tail_relations", predicate, id=term.id, step=step, named_steps=named, **bounds, **BOUNDS)
        return _tails(*rows[0][0][1:]) if rows else Tails()

    def meetings(
        self, pairs: Sequence[tuple[Entry, Entry]], named: Sequence[Step]
    ) -> list[tuple[list[tuple[int, Step]], Tails]]:
        """For each group of nodes where terms meet, the ids and steps that lead there. A pair is (smaller, larger)."""
        ids = [[small.term.id, large.term.id, large.degree <= HUB_DEGREE] for small, large in pairs]
        rows = self._read("meetings", pairs=ids, named_steps=named, edges=HUB_DEGREE, met=300, **BOUNDS)
        return [
            ([(number, step) for number, step in arms], _tails(count, degree, False, summaries))
            for arms, count, degree, summaries in sorted(rows, key=lambda row: row[0])
        ]

    def adjacent(self, pairs: Sequence[tuple[Entry, Entry]]) -> set[tuple[int, int]]:
        ids = [[small.term.id, large.term.id] for small, large in pairs if small.degree <= HUB_DEGREE]
        return {pair for a, b in self._read("adjacent", pairs=ids) for pair in ((a, b), (b, a))}

    def ends(self, samples: Sequence[Sequence[int]]) -> list[Ends]:
        ids = list(dict.fromkeys(itertools.chain.from_iterable(samples)))
        rows = self._read("ends", ids=ids, edges=SAMPLED_EDGES, namesakes=NAMESAKES_KEPT, **BOUNDS) if ids else []
        by_id = {number: rest for number, *rest in rows}
        return [_ends([by_id[number] for number in sample]) for sample in samples]

    def ends_of_all(self, predicates: Iterable[int]) -> Ends:
        """The same for a question that names no term, and so is about every fact of some predicate in the schema."""
        profiles = self.profiles(predicates)
        units = {2 * n: profile.unit for n, profile in profiles.items() if profile.numbers + profile.dates >= 0.5}
        return Ends([2 * n + backward for n in profiles for backward in (0, 1)], units, [])

    def profiles(self, predicates: Iterable[int]) -> dict[int, Profile]:
        """Of those in the schema whose facts can be found without a search of a large KB."""
        schema, is_small = self.schema(), self.state.triples <= _SCANNED_TRIPLES
        known = [n for n in predicates if n in schema and (is_small or schema[n].type != SHARED_TYPE)]
        for number in known:
            if number not in self._profiles:
                self._profiles[number] = _profile(self._read("profile", schema[number], p=number, edges=_PROFILED))
        return {number: self._profiles[number] for number in known}

    def has(self, term: str) -> bool:
        """As an entity or as a predicate."""
        number = self.ids_of([term])[0]
        return bool(self.neighbourhoods([number], []) or self.predicates_behind([Term(number, term, term)])[number])

    def keys_of(self, term: str) -> list[str]:
        return [row[0] for row in self._read("keys_of", ids=self.ids_of([term]))]

    def ids_of(self, terms: Iterable[str]) -> list[int]:
        """Of these texts as entities and as plain values, whether the KB has them or not."""
        return [term_id(term, literal) ^ self.state.salt for term in terms for literal in (False, True)]

    def bindings(self, pattern: Pattern, by_type: bool, limit: int | None = None) -> list[dict[str, Term]]:
        text, parameters = binding_cypher(pattern, by_type, limited=limit is not None)
        variables = pattern.variables
        return [
            {variable: Term(*row[3 * n : 3 * n + 3]) for n, variable in enumerate(variables)}
            for row in map(tuple, self._database.read(text, load=self.state.load, limit=limit, **parameters))
        ]

    def _read(self, name: str, predicate: Predicate | None = None, /, **parameters: Any) -> list[neo4j.Record]:
        text = query(f"read/{name}")
        if predicate:
            text = text.replace(f"r:{SHARED_TYPE}", f"r:{quote_type(predicate.type)}")
        return self._database.read(text, first=self.state.first, load=self.state.load, **parameters)


def _profile(rows: Sequence[Sequence[Any]]) -> Profile:
    values, size = [read_value(row[0]) for row in rows], max(1, len(rows))
    return Profile(
        numbers=sum(value.number is not None for value in values) / size,
        dates=sum(value.date is not None for value in values) / size,
        years=sum(1500 < (value.number or 0) < 2100 and not value.unit for value in values) / size,
        unit=statistics.mode([value.unit for value in values] or [None]),
        objects=sum(row[1] for row in rows) / size,
        subjects=sum(row[2] for row in rows) / size,
    )


def _tails(count: int, degree: int, repeats: bool, summaries: list[list[Step]]) -> Tails:
    return Tails(count, degree, repeats, tuple(_by_frequency(summaries)))


def _ends(rows: list[list[Any]]) -> Ends:
    """Each row has a node's steps, its measures with their units, and its namesakes' summaries."""
    steps = _by_frequency(row[0] for row in rows)
    measures = Counter((step, unit) for row in rows for step, unit in row[1])
    units = dict(sorted(measures, key=lambda measure: (measures[measure], measure[1] or "")))
    by_name = _by_frequency(summary for row in rows for summary in row[2])
    return Ends(steps, dict(sorted(units.items())), [step for step in by_name if step not in steps])


def _by_frequency(summaries: Iterable[list[Step]]) -> list[Step]:
    frequency = Counter(itertools.chain.from_iterable(summaries))
    return sorted(frequency, key=lambda step: (-frequency[step], step))
