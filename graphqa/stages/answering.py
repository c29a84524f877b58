"""Run the likeliest candidates, and answer with the best one or say why not."""

import dataclasses
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from graphqa.answer import Answer, Fact, Path, Reading, Status
from graphqa.browser import Browser
from graphqa.pattern import ANSWER, Term
from graphqa.stages.candidates import Candidate, Proposal
from graphqa.store.graph import Graph

DEFAULT_MIN_CONFIDENCE = 0.2
ALTERNATIVE_ROWS = 200
_READINGS = 5
_UNLIKELY = 0.01
_REFUSALS = (Status.NO_ENTITY, Status.NO_RELATION, Status.NO_MATCH)  # by how many links are recognised


def conclude(
    graph: Graph, proposal: Proposal, probabilities: NDArray[np.float32], min_confidence: float, browser: Browser
) -> Answer:
    def read(n: int, limit: int | None) -> Reading:
        return _read(graph, proposal, proposal.candidates[n], float(probabilities[n]), limit, browser)

    readings: dict[int, Reading] = {}
    for n in _worth_running(proposal, probabilities):
        reading = read(n, ALTERNATIVE_ROWS)
        # Readings that agree are one answer, so their probabilities add up.
        twin = next((m for m, other in readings.items() if _agree(reading, other)), None)
        if twin is not None:
            total = min(1.0, readings[twin].confidence + reading.confidence)
            readings[twin] = dataclasses.replace(readings[twin], confidence=total)
        # A namesake stays in view even where it gives the same values.
        if reading.values and (twin is None or _is_namesake(proposal.candidates[n], proposal.candidates[twin])):
            readings[n] = reading
    ranked = sorted(readings, key=lambda n: -readings[n].confidence)
    confidence = readings[ranked[0]].confidence if ranked else 0.0
    reasons = _reasons(proposal, probabilities)
    # A reading that drops one of the question's conditions has answers, and they are wrong.
    drops_condition = min_confidence > 0 and reasons[Status.NO_MATCH] > confidence
    if not ranked or confidence < min_confidence or drops_condition:
        status = reasons.most_common(1)[0][0]
        return Answer(proposal.question.text, status, 1 - confidence, alternatives=[readings[n] for n in ranked])
    best = readings[ranked[0]] if readings[ranked[0]].complete else read(ranked[0], None)
    return Answer(
        proposal.question.text,
        Status.ANSWERED,
        confidence,
        best.values,
        best.labels,
        best.path,
        [readings[n] for n in ranked[1:]],
        best.cypher,
        best.browser_url,
    )


def _worth_running(proposal: Proposal, probabilities: NDArray[np.float32]) -> list[int]:
    candidates = proposal.candidates
    order = [n for n in np.argsort(-probabilities, kind="stable").tolist() if candidates[n].arms]
    chosen = order[:2] + [n for n in order[2:_READINGS] if probabilities[n] >= _UNLIKELY]
    namesake = next((n for n in order if _is_namesake(candidates[n], candidates[order[0]])), None)
    return chosen if namesake is None or namesake in chosen else [*chosen, namesake]


def _is_namesake(one: Candidate, other: Candidate) -> bool:
    """Whether they take the same mention for different entities."""
    a, b = one.links[0], other.links[0]
    return a is not b and a.span == b.span and not (a.entry.literal or b.entry.literal)


def _agree(one: Reading, other: Reading) -> bool:
    return one.complete and other.complete and one.values == other.values


def _reasons(proposal: Proposal, probabilities: NDArray[np.float32]) -> Counter[Status]:
    weight: Counter[Status] = Counter()
    for candidate, probability in zip(proposal.candidates, probabilities.tolist(), strict=True):
        weight[Status.NO_RELATION if candidate.arms else _REFUSALS[len(candidate.links)]] += probability
    return weight


def _read(
    graph: Graph, proposal: Proposal, candidate: Candidate, confidence: float, limit: int | None, browser: Browser
) -> Reading:
    pattern = proposal.pattern(candidate)
    rows = graph.bindings(pattern, candidate.meets_hub, limit)
    rows.sort(key=lambda row: [term.text for term in row.values()])

    def spell(end: Term | str, row: dict[str, Term]) -> str:
        return (row[end] if isinstance(end, str) else end).text

    facts = (Fact(spell(e.subject, row), e.predicate.text, spell(e.object, row)) for row in rows for e in pattern.edges)
    labels = dict(sorted((row[ANSWER].text, row[ANSWER].name) for row in rows))
    state = graph.state
    cypher = pattern.display_cypher(state.load if state.writing > state.load else None)
    return Reading(
        values=list(labels),
        labels=list(labels.values()),
        confidence=confidence,
        path=Path(pattern.triples(), list(dict.fromkeys(facts)), str(pattern)),
        cypher=cypher,
        browser_url=browser.link(cypher),
        complete=limit is None or len(rows) < limit,
    )
