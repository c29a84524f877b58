"""Turn a question whose reading is known into an example: search along the right way, and beside it."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from memory import MemoryGraph

from graphqa.pattern import Result
from graphqa.stages.answering import Choice, run
from graphqa.stages.candidates import propose_widely
from graphqa.stages.extending import extend, joined
from graphqa.stages.linking import Link
from graphqa.stages.mentions import read_question
from graphqa.stages.readings import MAX_MOVES, MORE, Candidate, Proposal, Verb
from graphqa.training.examples import Example, make_example

_MIRRORED = {Verb.ABOVE: Verb.BELOW, Verb.AT_LEAST: Verb.AT_MOST, Verb.EQUAL: Verb.EQUAL}
_MIRRORED |= {b: a for a, b in _MIRRORED.items()}
_WALKS = {Verb.HOP, Verb.WITH, Verb.EQUAL}


class Act(NamedTuple):
    verb: Verb
    predicate: str | None = None
    backward: bool | None = False  # None if the relation holds both ways
    other: str | int | None = None  # a term, or the place in the question of a number

    def reversed(self) -> "Act":
        return self._replace(backward=None if self.backward is None else not self.backward)


class Asked(NamedTuple):
    text: str
    start: tuple[str, ...]
    acts: tuple[Act, ...]
    result: Result = Result.VALUES
    is_answerable: bool = True
    kind: str = ""


class Route(NamedTuple):
    """A candidate, in terms that don't depend on the search."""

    start: frozenset[str]
    arms: frozenset[Act]
    hop: Act | None
    moves: tuple[Act, ...]


class Found(NamedTuple):
    proposal: Proposal
    right: list[Choice]
    on_the_way: list[Choice]


def teach(graph: MemoryGraph, asked: Asked, rng: random.Random) -> Example | None:
    proposal, right, on_the_way = follow(graph, asked, rng)
    if not right:
        return None
    if asked.is_answerable:
        return make_example(proposal, right, _equivalents(graph, proposal, right))
    # A lacking arm is the refusal to learn where there is one, or else the plain refusal would do for all.
    lacking = [choice for choice in right if proposal.candidates[choice[0]].lacking]
    return make_example(proposal, lacking or right, [*on_the_way, *right])


def follow(graph: MemoryGraph, asked: Asked, rng: random.Random) -> Found:
    proposal = propose_widely(graph, read_question(asked.text))
    routes, terms = set(_routes(asked)), {*asked.start, *(act.other for act in asked.acts)}
    mutual = {act.predicate for act in asked.acts if act.backward is None}
    fresh, right, way = proposal, [], []
    for done in range(MAX_MOVES + 1):
        starts = {route._replace(moves=route.moves[:done]) for route in routes if len(route.moves) > done}
        own = (c for c in fresh.candidates if all(link.entry.term.text in terms for link in c.links))
        own = {candidate: _route(proposal, candidate, asked, mutual) for candidate in own}
        found = [candidate for candidate, route in own.items() if route in routes]
        right += found
        is_done = right and asked.is_answerable and asked.result is not Result.EXISTS
        way += (beam := [] if is_done else [candidate for candidate, route in own.items() if route in starts][:3])
        if done == MAX_MOVES or not (beam or rng.random() < (0.25 if found else 0.5 * (done == 0))):
            break
        beam = dict.fromkeys(beam + found[:1] + _decoys(fresh, list(own), rng))
        fresh = extend(graph, proposal, [candidate for candidate in beam if candidate.outcomes[-1]])
        proposal = joined(proposal, fresh)
    if not asked.is_answerable:
        known = [c for c in proposal.candidates if c.is_refusal and not c.lacking and len(c.start) == 1]
        right = [c for c in right if c.lacking] + [c for c in known if c.start[0].entry.term.text in asked.start]
        right = right or [proposal.candidates[0]]
    result = asked.result if asked.is_answerable else Result.VALUES
    right = [c for c in right if c.outcomes[result] and c.is_refusal != asked.is_answerable]
    place = proposal.candidates.index
    return Found(proposal, [(place(c), result) for c in right], [(place(c), MORE) for c in way])


def _routes(asked: Asked) -> Iterator[Route]:
    start, acts = asked.start, asked.acts
    yield from _splits(start, acts)
    *walk, last = acts
    if asked.result is Result.EXISTS and isinstance(last.other, str) and start:
        if last.verb is Verb.IS and all(act.verb is Verb.HOP for act in walk):
            yield from _splits((last.other,), (*(act.reversed() for act in walk[::-1]), last._replace(other=start[0])))
        elif last.verb in _MIRRORED and not walk:
            yield from _splits((last.other,), (last._replace(verb=_MIRRORED[last.verb], other=start[0]),))
    if not asked.is_answerable and start and acts[0].verb is Verb.HOP:
        yield from _splits(start, acts[:1])  # the term may lack the very first step


def _splits(start: tuple[str, ...], acts: tuple[Act, ...]) -> Iterator[Route]:
    """Conditions are arms where the first round finds that they meet, and otherwise moves."""
    if not start or acts[0].verb is not Verb.HOP:
        yield Route(frozenset(start), frozenset(), None, acts)
        return
    size = next((n for n, act in enumerate(acts) if n and act.verb is not Verb.WITH), len(acts))
    arms = [acts[0].reversed()._replace(verb=Verb.WITH, other=start[0]), *acts[1:size]]
    rest = acts[size:]
    has_hop = bool(rest) and rest[0].verb is Verb.HOP
    yield Route(frozenset(), frozenset(arms), rest[0] if has_hop else None, rest[has_hop:])
    for late in arms if size > 1 else ():
        yield Route(frozenset(), frozenset(arms) - {late}, None, (late, *rest))


def _route(proposal: Proposal, candidate: Candidate, asked: Asked, mutual: set[str]) -> Route:
    def act(verb: Verb, step: int | None, other=None) -> Act:
        if isinstance(other, Link):
            other = other.entry.term.text
        elif other:
            start, end = (
                proposal.question.words[other.span.start].start,
                proposal.question.words[other.span.end - 1].end,
            )
            other = next((a.other for a in asked.acts if isinstance(a.other, int) and start <= a.other < end), -1)
        if step is None:
            return Act(verb, other=other)
        predicate = proposal.predicates[step // 2].text
        return Act(verb, predicate, None if predicate in mutual else bool(step % 2), other)

    return Route(
        frozenset(() if candidate.arms else (link.entry.term.text for link in candidate.start)),
        frozenset(act(Verb.WITH, step ^ 1, link) for link, step in candidate.arms),
        None if candidate.hop is None else act(Verb.HOP, candidate.hop),
        tuple(act(*move[:3]) for move in candidate.moves),
    )


def _decoys(proposal: Proposal, own: list[Candidate], rng: random.Random) -> list[Candidate]:
    """What a beam may hold by mistake. Of each shape, the first candidates are the likeliest."""
    readings = [candidate for candidate in own if not candidate.is_refusal]
    pools = [[c for c in readings if c.hop is None][:3], [c for c in readings if c.hop is not None][:5], readings]
    pools += [[c for c in own if c.is_refusal and not c.lacking]] * 2 + [proposal.candidates]
    return [rng.choice(pool) for pool in rng.sample(pools, 2) if pool]


def _equivalents(graph: MemoryGraph, proposal: Proposal, right: list[Choice]) -> list[Choice]:
    """Readings that differ only by a type that holds anyway, or by finding a value as a name, are not wrong."""
    n, result = right[0]
    gold = proposal.candidates[n]

    def essence(candidate: Candidate) -> tuple[list[int], set[Verb]]:
        predicates = sorted(step // 2 for step in candidate.steps if not proposal.predicates[step // 2].gives_type)
        return predicates, {move.verb for move in candidate.moves} - _WALKS

    values, wanted = run(graph, proposal, gold, Result.VALUES).values, essence(gold)
    if not values:  # so to say that the terms don't meet is right too
        return [(m, Result.VALUES) for m, c in enumerate(proposal.candidates) if c.is_refusal and len(c.start) == 2]
    if result is Result.EXISTS:
        return []
    alike = [
        m for m, c in enumerate(proposal.candidates) if not c.is_refusal and c.outcomes[result] and essence(c) == wanted
    ]
    same = [m for m in alike[:12] if run(graph, proposal, proposal.candidates[m], Result.VALUES).values == values]
    counts_itself = (
        gold.outcomes[Result.COUNT] and run(graph, proposal, gold, Result.COUNT).pattern.result is Result.VALUES
    )
    return [(m, each) for m in same for each in ((Result.VALUES, Result.COUNT) if counts_itself else (result,))]
