"""Take readings one move further: a hop, a condition, a superlative or a comparison."""

import dataclasses
import heapq
import itertools
from collections.abc import Callable, Collection, Iterator, Sequence

from graphqa.pattern import ANSWER, Bound, Busiest, Extreme, Pattern
from graphqa.stages.candidates import word_overlap
from graphqa.stages.linking import Link
from graphqa.stages.quantities import Quantity, read_quantities
from graphqa.stages.readings import COMPARISONS, MAX_CHAIN, Candidate, Move, Proposal, Verb
from graphqa.store.graph import Ends, Graph, Step
from graphqa.text import spell_out, word_texts
from graphqa.units import is_unit

_SAMPLED_MATCHES = 120
_SAMPLED_NODES = 40
_HOPS = 48
_MEASURES = 12
_OTHERS = 4
_PREDICATES_OF_ALL = 64


def extend(graph: Graph, proposal: Proposal, beam: Sequence[Candidate]) -> Proposal:
    """A proposal of the new candidates alone."""
    samples = graph.ends([_sample(graph, proposal, candidate) for candidate in beam])
    predicates = dict(proposal.predicates)
    overlap = word_overlap(proposal.question, predicates)
    if not all(candidate.start or candidate.moves for candidate in beam):
        predicates.update(graph.schema() | predicates)
        likeliest = heapq.nlargest(_PREDICATES_OF_ALL, graph.schema(), key=lambda number: overlap(2 * number))
        everything = graph.ends_of_all(likeliest)
        samples = [ends if c.start or c.moves else everything for c, ends in zip(beam, samples, strict=True)]
    predicates.update(graph.predicates(s for ends in samples for s in (*ends.steps, *ends.by_name)) | predicates)

    quantities, joins = read_quantities(proposal.question), {frozenset(c.arms) for c in proposal.candidates}
    whole = dataclasses.replace(proposal, predicates=predicates)
    candidates = [
        candidate._replace(moves=(*candidate.moves, move))
        for candidate, ends in zip(beam, samples, strict=True)
        for move in _moves(whole, candidate, ends, quantities, overlap)
        if not (move.verb is Verb.WITH and _is_join(candidate, move, joins))
    ]
    used = {step // 2: predicates[step // 2] for candidate in candidates for step in candidate.steps}
    return dataclasses.replace(proposal, candidates=candidates, predicates=used)


def joined(proposal: Proposal, extension: Proposal) -> Proposal:
    candidates, predicates = proposal.candidates + extension.candidates, proposal.predicates | extension.predicates
    return dataclasses.replace(proposal, candidates=candidates, predicates=predicates)


def _sample(graph: Graph, proposal: Proposal, candidate: Candidate) -> list[int]:
    """Some of the nodes that a reading ends at. Filters are left out: they don't change what kind those are."""
    if candidate.is_refusal:
        return [link.entry.term.id for link in candidate.start]
    clauses = [c for c in proposal.pattern(candidate).clauses if not isinstance(c, Bound | Extreme | Busiest)]
    rows = graph.bindings(Pattern(tuple(clauses)), candidate.meets_hub, _SAMPLED_MATCHES)
    return list(dict.fromkeys(row[ANSWER].id for row in rows))[:_SAMPLED_NODES]


def _moves(
    proposal: Proposal, candidate: Candidate, ends: Ends, quantities: list[Quantity], overlap: Callable[[Step], float]
) -> Iterator[Move]:
    def likeliest(steps: Sequence[Step], count: int) -> list[Step]:
        return heapq.nlargest(count, steps, key=overlap)

    used = [part.span for part in (*candidate.start, *(move.other for move in candidate.moves)) if part]
    free = (link for link in proposal.links if link.entry.degree and not any(map(link.span.overlaps, used)))
    others = heapq.nlargest(_OTHERS, free, key=lambda link: link.prior)
    is_bare = candidate.is_refusal and bool(candidate.start)  # named things, to be compared

    if not is_bare and len(candidate.chain) < MAX_CHAIN:
        if candidate.hop is not None or candidate.moves or not candidate.arms:
            yield from (Move(Verb.HOP, step) for step in likeliest(ends.steps, _HOPS))
        yield from (Move(Verb.HOP_BY_NAME, step) for step in likeliest(ends.by_name, _HOPS // 2))
    if not candidate.is_refusal:
        for link in others:
            yield Move(Verb.IS, None, link)
            shared = [step ^ 1 for step in proposal.steps[link] if step ^ 1 in ends.steps]
            yield from (Move(Verb.WITH, step, link) for step in likeliest(shared, _MEASURES))

    is_one, is_two = (is_bare and len(candidate.start) == count for count in (1, 2))
    chooses = not is_one and not any(Verb.GREATEST <= move.verb <= Verb.FEWEST for move in candidate.moves)
    for step in likeliest(ends.steps, 2 * _MEASURES) if chooses else ():
        profile = proposal.profiles.get(step // 2)
        is_single = (
            profile is not None and not candidate.start and (profile.subjects if step % 2 else profile.objects) == 1
        )
        yield from (Move(verb, step) for verb in (Verb.MOST, Verb.FEWEST) if step not in ends.units and not is_single)
    for step in likeliest(list(ends.units), _MEASURES):
        # A column such as `height_cm` holds bare numbers.
        named = word_texts(spell_out(proposal.predicates[step // 2].name))[1:][-1:]
        unit = next(filter(is_unit, [ends.units[step], *named, *_unit_of_heading(proposal, step)]), None)
        yield from (Move(verb, step, None, unit) for verb in (Verb.GREATEST, Verb.LEAST) if chooses)
        limits: list[Link | Quantity] = [link for link in others if step in proposal.steps[link]]
        limits += [quantity for quantity in quantities if not any(map(quantity.span.overlaps, used))]
        if not is_two:
            yield from (Move(verb, step, limit, unit) for limit, verb in itertools.product(limits, COMPARISONS))


def _unit_of_heading(proposal: Proposal, step: Step) -> list[str]:
    """What stands in brackets, as in 身高（厘米）."""
    name = proposal.predicates[step // 2].name.replace("（", "(").replace("）", ")")
    return [name.rpartition("(")[2].removesuffix(")")] if name.endswith(")") else []


def _is_join(candidate: Candidate, move: Move, joins: Collection[object]) -> bool:
    assert move.step is not None
    is_at_arms = candidate.hop is None and not candidate.moves
    return is_at_arms and frozenset([*candidate.arms, (move.other, move.step ^ 1)]) in joins
