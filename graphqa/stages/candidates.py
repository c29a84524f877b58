"""Enumerate the readings of one and two hops that the graph supports, and the refusals that compete with them."""

import dataclasses
import heapq
import itertools
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from graphqa.pattern import Predicate
from graphqa.stages.linking import Link, Linked, link_exactly, link_nearly
from graphqa.stages.mentions import Question
from graphqa.stages.readings import MAX_ARMS, Arm, Candidate, Proposal
from graphqa.store.graph import HUB_DEGREE, Entry, Graph, Step, Tails
from graphqa.text import spell_out, word_texts

# By the number of arms and whether a hop follows.
_KEPT = {(1, False): 200, (1, True): 300, (2, False): 60, (2, True): 80, (3, False): 20, (3, True): 20}
_PAIRS = 60
_JOIN_EDGES = 3 * HUB_DEGREE
_HUB_STEPS = 3
_SMALL_SCHEMA = 48
_LACKING_TERMS = 2


@lru_cache(maxsize=200_000)
def predicate_words(name: str) -> tuple[str, ...]:
    return tuple(word_texts(spell_out(name[:200])))


def word_overlap(question: Question, predicates: dict[int, Predicate]) -> Callable[[Step], float]:
    """A cheap guess at how well a step fits, which decides only what the model gets to see."""
    asked = {word.text[:5] for word in question.words}

    @cache
    def overlap(step: Step) -> float:
        words = predicate_words(predicates[step // 2].name)
        shared = sum(word[:5] in asked for word in words)
        return shared / max(1, len(words)) + 0.5 * min(shared, 2)

    return overlap


def propose_widely(graph: Graph, question: Question) -> Proposal:
    """From exact and near links at once."""
    return propose(graph, link_nearly(graph, link_exactly(graph, question)))


def propose(graph: Graph, linked: Linked) -> Proposal:
    question, links, named = linked.question, linked.links, linked.named_steps
    by_id = {link.entry.term.id: link for link in links}
    around = graph.neighbourhoods(by_id, named) if links else {}
    pairs = _pairs(links)
    meetings = graph.meetings(_affordable(pairs), named) if pairs else []

    renamed = graph.predicates(2 * number for number in linked.other_names)
    renamed = {n: dataclasses.replace(predicate, name=linked.other_names[n]) for n, predicate in renamed.items()}
    predicates = graph.predicates(itertools.chain(named, *around.values())) | renamed
    overlap = word_overlap(question, predicates)
    missed = [(by_id[n], step) for n, steps in around.items() for step, tails in steps.items() if not tails.count]
    for link, step in heapq.nlargest(_HUB_STEPS, missed, key=lambda arm: (overlap(arm[1]), arm[0].prior)):
        around[link.entry.term.id][step] = graph.tail_relations(link.entry.term, step, named)

    groups: list[tuple[tuple[Arm, ...], Tails]]
    groups = [((Arm(by_id[n], step),), tails) for n, steps in around.items() for step, tails in steps.items()]
    groups += _joins([([Arm(by_id[n], step) for n, step in arms], tails) for arms, tails in meetings])
    predicates |= graph.predicates(s for arms, tails in groups for s in (*tails.steps, *(arm.step for arm in arms)))
    is_small = graph.state.predicates <= _SMALL_SCHEMA
    predicates |= (graph.schema() if is_small else {}) | renamed

    ranked: dict[tuple[int, bool], list[tuple[float, tuple[Arm, ...], Step | None, Tails]]] = {key: [] for key in _KEPT}
    for arms, tails in groups:
        prior = sum(0.5 * link.prior + overlap(step) for link, step in arms)
        ranked[len(arms), False].append((prior, arms, None, tails))
        back = () if tails.repeats else {arm.step ^ 1 for arm in arms}
        hops = [
            (prior + overlap(hop) - 0.01 * n, arms, hop, tails) for n, hop in enumerate(tails.steps) if hop not in back
        ]
        ranked[len(arms), True] += hops
    candidates = [
        Candidate(tuple(arm.link for arm in arms), arms, hop, tails)
        for shape, rows in ranked.items()
        for _, arms, hop, tails in heapq.nlargest(_KEPT[shape], rows, key=lambda row: row[0])
    ]
    steps = {link: list(around[link.entry.term.id]) for link in links}
    candidates += _lacking(steps, [step // 2 for step in named] + (list(graph.schema()) if is_small else []))
    used = renamed | {step // 2: predicates[step // 2] for candidate in candidates for step in candidate.steps}
    profiles = graph.profiles(graph.schema()) if is_small else {}
    adjacent = graph.adjacent([(a.entry, b.entry) for a, b in pairs]) if pairs else set()
    return Proposal(question, links, [*_refusals(links, pairs), *candidates], used, adjacent, steps, named, profiles)


def _pairs(links: list[Link]) -> list[tuple[Link, Link]]:
    """Links that may be read together, the likeliest first, each with its smaller term first."""
    pairs = [
        (a, b) if a.entry.degree <= b.entry.degree else (b, a)
        for a, b in itertools.combinations(links, 2)
        if a.entry.degree and b.entry.degree and not a.span.overlaps(b.span)
    ]
    return heapq.nlargest(_PAIRS, pairs, key=lambda pair: pair[0].prior + pair[1].prior)


def _affordable(pairs: list[tuple[Link, Link]]) -> list[tuple[Entry, Entry]]:
    budget, chosen = _JOIN_EDGES, []
    for small, large in pairs:
        if (cost := min(small.entry.degree, HUB_DEGREE)) <= budget:
            budget -= cost
            chosen.append((small.entry, large.entry))
    return chosen


def _joins(meetings: list[tuple[list[Arm], Tails]]) -> list[tuple[tuple[Arm, ...], Tails]]:
    """Every two or three arms from separate mentions that reach one node."""
    joins: dict[tuple[Arm, ...], Tails] = {}
    for arms, tails in meetings:
        likeliest = heapq.nlargest(8, arms, key=lambda arm: arm.link.prior)
        likeliest.sort(key=lambda arm: arm.link.span)
        for size in range(2, MAX_ARMS + 1):
            for join in itertools.combinations(likeliest, size):
                if not any(a.link.span.overlaps(b.link.span) for a, b in itertools.pairwise(join)):
                    seen = joins.get(join, Tails())
                    steps = tuple(dict.fromkeys(seen.steps + tails.steps))
                    joins[join] = Tails(seen.count + tails.count, max(seen.degree, tails.degree), True, steps)
    return list(joins.items())


def _refusals(links: list[Link], pairs: list[tuple[Link, Link]]) -> Iterator[Candidate]:
    yield Candidate(())
    yield from (Candidate((link,)) for link in links)
    yield from (Candidate(pair) for pair in pairs)


def _lacking(steps: dict[Link, list[Step]], predicates: list[int]) -> Iterator[Candidate]:
    """What the question may be asking of a term in vain. Beside it, the term's nearest relation looks less near."""
    for link in heapq.nlargest(_LACKING_TERMS, steps, key=lambda link: link.prior):
        has = {step // 2 for step in steps[link]}
        for number in dict.fromkeys(predicates):
            if number not in has:
                yield from (Candidate((link,), (Arm(link, 2 * number + way),), lacking=True) for way in (0, 1))
