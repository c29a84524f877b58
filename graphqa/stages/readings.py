"""A candidate reading of a question, and the pattern that it stands for.

One shape covers the eight templates of Zhang et al.'s Table 1: arms from linked terms meet at a node, and one more hop
may follow. One arm is types 1 and 2; an arm and a hop, types 3, 4 and 6; two arms, types 5, 7 and 8. Moves go further.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from graphqa.pattern import (
    ANSWER,
    Among,
    Amount,
    Bound,
    Busiest,
    Clause,
    Edge,
    Extreme,
    Namesake,
    Pattern,
    Predicate,
    Result,
    Term,
)
from graphqa.stages.linking import Link
from graphqa.stages.mentions import Question
from graphqa.stages.quantities import Quantity
from graphqa.store.graph import HUB_DEGREE, Profile, Step, Tails
from graphqa.units import factors_to, rounded

MAX_ARMS = 3
MAX_MOVES = 2
MAX_CHAIN = 3
# Each candidate is scored for each result, and for being only the start of the right reading.
MORE = len(Result)
OUTCOMES = MORE + 1


class Verb(IntEnum):
    HOP = 0
    HOP_BY_NAME = 1  # from a plain value, by way of the entity that it names
    WITH = 2  # keep the nodes from which the step leads to a linked term
    IS = 3
    GREATEST = 4
    LEAST = 5
    MOST = 6
    FEWEST = 7
    ABOVE = 8
    BELOW = 9
    AT_LEAST = 10
    AT_MOST = 11
    EQUAL = 12


HOPS = (Verb.HOP, Verb.HOP_BY_NAME)
COMPARISONS = {Verb.ABOVE: ">", Verb.BELOW: "<", Verb.AT_LEAST: ">=", Verb.AT_MOST: "<=", Verb.EQUAL: "="}


class Arm(NamedTuple):
    link: Link
    step: Step


class Move(NamedTuple):
    verb: Verb
    step: Step | None = None  # from the node at hand
    other: Link | Quantity | None = None
    unit: str | None = None  # the usual one of the step's values


class Candidate(NamedTuple):
    """Without arms, moves start from the terms in `start`, or from everything. With neither, it is a refusal that still
    recognises those terms."""

    start: tuple[Link, ...]
    arms: tuple[Arm, ...] = ()
    hop: Step | None = None
    tails: Tails = Tails()  # where the arms meet
    moves: tuple[Move, ...] = ()
    lacking: bool = False  # a refusal too: the KB has this arm's predicate, and the term doesn't

    @property
    def is_refusal(self) -> bool:
        return self.lacking or not (self.arms or self.moves)

    @property
    def links(self) -> tuple[Link, ...]:
        return self.start + tuple(move.other for move in self.moves if isinstance(move.other, Link))

    @property
    def steps(self) -> list[Step]:
        later = [self.hop, *(move.step for move in self.moves)]
        return [arm.step for arm in self.arms] + [step for step in later if step is not None]

    @property
    def chain(self) -> list[Step]:
        """The steps from the first term to the answer."""
        first = [arm.step for arm in self.arms[:1]] + ([] if self.hop is None else [self.hop])
        return first + [move.step for move in self.moves if move.verb in HOPS and move.step is not None]

    @property
    def meets_hub(self) -> bool:
        goes_on = self.hop is not None or bool(self.moves)
        largest = max([self.tails.degree * goes_on, *(link.entry.degree for link in self.links)])
        return largest > HUB_DEGREE or not self.start or len(self.chain) == MAX_CHAIN

    @property
    def outcomes(self) -> tuple[bool, bool, bool, bool]:
        """Which of them make sense."""
        if self.is_refusal:
            return True, False, False, not self.lacking
        if self.moves and (self.moves[-1].verb is Verb.IS or (len(self.start) == 1 and not self.arms)):
            return False, False, True, False
        is_choice = not self.arms and bool(self.start)
        return True, not is_choice, not is_choice, len(self.moves) < MAX_MOVES

    def after(self, moves: int) -> "Candidate":
        return self._replace(moves=self.moves[:moves])


@dataclass(frozen=True, slots=True)
class Proposal:
    """All that a model needs to score a question."""

    question: Question
    links: list[Link]
    candidates: list[Candidate]
    predicates: dict[int, Predicate]  # each under the name by which the question calls it, if it has several
    adjacent: set[tuple[int, int]] = field(default_factory=set)  # the ids of linked terms that share a fact
    steps: dict[Link, list[Step]] = field(default_factory=dict)
    named_steps: list[Step] = field(default_factory=list)
    profiles: dict[int, Profile] = field(default_factory=dict)  # of the whole schema, if that is small

    def pattern(self, candidate: Candidate, result: Result = Result.VALUES) -> Pattern:
        return Pattern(tuple(_Builder(self.predicates, candidate).clauses), result)


class _Builder:
    def __init__(self, predicates: dict[int, Predicate], candidate: Candidate) -> None:
        self.clauses: list[Clause] = []
        self._predicates = predicates
        moves = [*([] if candidate.hop is None else [Move(Verb.HOP, candidate.hop)]), *candidate.moves]
        self._nodes = iter([*"yzw"[: sum(move.verb in HOPS for move in moves)], ANSWER])
        self._spare = iter("vuts")
        self._here = next(self._nodes)
        self._measured: dict[Step, str] = {}
        for link, step in sorted(candidate.arms, key=lambda arm: arm.link.entry.degree):
            self.clauses.append(self._edge(link.entry.term, step, self._here))
        if candidate.start and not candidate.arms:
            self.clauses.append(Among(self._here, tuple(link.entry.term for link in candidate.start)))
        for move, following in zip(moves, [*moves[1:], None], strict=False):
            self._apply(move, following)

    def _apply(self, move: Move, following: Move | None) -> None:
        verb, step, other, unit = move
        if step is None:
            assert isinstance(other, Link)
            self.clauses.append(Among(self._here, (other.entry.term,)))
        elif verb in HOPS:
            if verb is Verb.HOP_BY_NAME:
                self.clauses.append(Namesake(self._here, named := next(self._spare), step))
                self._here = named
            if step in self._measured:
                self._here = self._measured[step]
            else:
                self.clauses.append(self._edge(self._here, step, end := next(self._nodes)))
                self._here = end
            self._measured = {}
        elif verb is Verb.WITH:
            assert isinstance(other, Link)
            self.clauses.append(self._edge(self._here, step, other.entry.term))
        else:
            self._measure(verb, step, other, unit, following is not None and following[:2] == (Verb.HOP, step))

    def _measure(self, verb: Verb, step: Step, other: Link | Quantity | None, unit: str | None, is_next: bool) -> None:
        """`is_next` says that the walk goes on to the very value that is measured."""
        value = self._measured.get(step) or next(self._nodes if is_next else self._spare)
        edge = self._edge(self._here, step, value, aside=True)
        if verb in (Verb.MOST, Verb.FEWEST):
            self.clauses.append(Busiest(self._here, verb is Verb.MOST, edge))
        self.clauses += [edge] * (step not in self._measured)
        self._measured[step] = value
        if isinstance(other, Link):
            self.clauses.append(self._edge(other.entry.term, step, limit := next(self._spare), aside=True))
            self.clauses.append(Bound(value, COMPARISONS[verb], limit, unit))
        elif isinstance(other, Quantity):
            low, high = (rounded(n * factors_to(unit).get(other.unit or "", 1)) for n in other.amount.numbers)
            self.clauses.append(Bound(value, COMPARISONS[verb], Amount((low, high), other.amount.dates), unit))
        elif verb in (Verb.GREATEST, Verb.LEAST):
            self.clauses.append(Extreme(value, verb is Verb.GREATEST, unit))

    def _edge(self, start: Term | str, step: Step, end: Term | str, aside: bool = False) -> Edge:
        predicate = self._predicates[step // 2]
        return Edge(end, predicate, start, aside) if step % 2 else Edge(start, predicate, end, aside)
