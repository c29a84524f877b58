"""Run the likeliest candidates, and answer with the best one or say why not."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphqa.answer import Answer, Fact, Path, Reading, Status
from graphqa.browser import Browser
from graphqa.pattern import ANSWER, Pattern, Result, Term
from graphqa.queries import display_cypher
from graphqa.stages.readings import Candidate, Proposal
from graphqa.store.graph import Graph
from graphqa.store.values import read_value

DEFAULT_MIN_CONFIDENCE = 0.2
ALTERNATIVE_ROWS = 200
_READINGS = 5
_UNLIKELY = 0.01
_WORTH_A_SCAN = 0.1
_RESULTS = tuple(Result)
_REFUSALS = (Status.NO_ENTITY, Status.NO_RELATION, Status.NO_MATCH)  # by how many links are recognised

Choice = tuple[int, Result]  # a candidate's place in its proposal
Row = dict[str, Term]


class Scored(NamedTuple):
    proposal: Proposal
    probabilities: NDArray[Any]  # by candidate and result

    def ranked(self) -> list[Choice]:
        """The readings, best first, each with its likeliest result and any other that is worth a look."""
        probabilities, candidates = self.probabilities, self.proposal.candidates
        worthwhile = (probabilities >= _UNLIKELY) | (np.arange(len(Result)) == probabilities.argmax(1)[:, None])
        places, results = worthwhile.nonzero()
        order = np.argsort(-probabilities[worthwhile], kind="stable")
        choices = zip(places[order].tolist(), results[order].tolist(), strict=True)
        return [(n, _RESULTS[result]) for n, result in choices if not candidates[n].is_refusal]


class Outcome(NamedTuple):
    """What the KB says to a reading."""

    values: dict[str, str]  # each with its label
    pattern: Pattern
    evidence: Pattern  # which `rows` match. For a no or a zero, the part of the pattern that does hold
    rows: list[Row]
    complete: bool


def softmax(logits: NDArray[Any]) -> NDArray[Any]:
    weights: NDArray[Any] = np.exp(logits - logits.max())
    weights /= weights.sum()
    return weights


def conclude(graph: Graph, scored: Scored, min_confidence: float, browser: Browser) -> Answer:
    proposal, candidates = scored.proposal, scored.proposal.candidates

    def read(choice: Choice, limit: int | None) -> Reading:
        n, result = choice
        outcome = run(graph, proposal, candidates[n], result, None if result is Result.COUNT else limit)
        return _reading(graph, outcome, float(scored.probabilities[choice]), browser)

    readings: dict[Choice, Reading] = {}
    reasons = _reasons(scored)
    for choice in _worth_running(scored):
        reading = read(choice, ALTERNATIVE_ROWS)
        if not reading.values:
            reasons[Status.NO_MATCH] += reading.confidence
            continue
        # Readings that agree are one answer, so their probabilities add up.
        twin = next((other for other in readings if _agree(reading, readings[other])), None)
        if twin is not None:
            total = min(1.0, readings[twin].confidence + reading.confidence)
            readings[twin] = dataclasses.replace(readings[twin], confidence=total)
        # A namesake stays in view even where it gives the same values.
        if twin is None or _is_namesake(candidates[choice[0]], candidates[twin[0]]):
            readings[choice] = reading
    ranked = sorted(readings, key=lambda choice: -readings[choice].confidence)
    confidence = readings[ranked[0]].confidence if ranked else 0.0
    # The nearest relation has answers, as does a reading that drops a condition, and they are wrong.
    is_outweighed = min_confidence > 0 and sum(reasons.values()) > confidence
    if not ranked or confidence < min_confidence or is_outweighed:
        if ranked and candidates[ranked[0][0]].start and not is_outweighed:
            reasons[Status.NO_RELATION] += confidence  # a term was found, and no relation of it is likely enough
        status = max(reasons, key=reasons.__getitem__)
        return Answer(proposal.question.text, status, 1 - confidence, alternatives=[readings[n] for n in ranked])
    best = readings[ranked[0]] if readings[ranked[0]].complete else read(ranked[0], None)
    return Answer(
        proposal.question.text,
        Status.ANSWERED,
        confidence,
        best.values,
        best.labels,
        best.path,
        [readings[choice] for choice in ranked[1:]],
        best.cypher,
        best.browser_url,
    )


def run(graph: Graph, proposal: Proposal, candidate: Candidate, result: Result, limit: int | None = None) -> Outcome:
    evidence = pattern = proposal.pattern(candidate, result)
    rows = graph.bindings(pattern, candidate.meets_hub, limit)
    values = dict(sorted((row[ANSWER].text, row[ANSWER].name) for row in rows))
    complete = limit is None or len(rows) < limit
    # "How many floors" asks for the stored number, and not for how many such numbers there are.
    if result is Result.COUNT and _is_stored_number(proposal, candidate, values):
        evidence = pattern = dataclasses.replace(pattern, result=Result.VALUES)
    elif result is not Result.VALUES:
        value = str(len(values)) if result is Result.COUNT else "true" if values else "false"
        values = {value: value}
        if not rows:
            evidence = Pattern(pattern.clauses[:-1])
            rows = graph.bindings(evidence, candidate.meets_hub, ALTERNATIVE_ROWS) if evidence.edges else []
            if len(rows) in (0, ALTERNATIVE_ROWS):
                evidence, rows = pattern, []
    return Outcome(values, pattern, evidence, rows, complete)


def _is_stored_number(proposal: Proposal, candidate: Candidate, values: dict[str, str]) -> bool:
    if len(values) != 1 or not candidate.chain or candidate.chain[-1] % 2:
        return False
    profile = proposal.profiles.get(candidate.chain[-1] // 2)  # it tells a book named 1984 from a number
    return read_value(next(iter(values))).number is not None and (profile is None or profile.numbers >= 0.5)


def _worth_running(scored: Scored) -> list[Choice]:
    # An unlikely reading of everything, or of a hub's third hop, would take long to no end.
    candidates = scored.proposal.candidates
    order = [c for c in scored.ranked() if candidates[c[0]].start or scored.probabilities[c] >= _WORTH_A_SCAN]
    second = [choice for choice in order[1:2] if not candidates[choice[0]].moves]
    chosen = order[:1] + [c for c in order[1:_READINGS] if c in second or scored.probabilities[c] >= _UNLIKELY]
    namesake = next((c for c in order if _is_namesake(candidates[c[0]], candidates[order[0][0]])), None)
    return chosen if namesake is None or namesake in chosen else [*chosen, namesake]


def _is_namesake(one: Candidate, other: Candidate) -> bool:
    """Whether they take the same mention for different entities."""
    if not (one.start and other.start):
        return False
    a, b = one.start[0], other.start[0]
    return a is not b and a.span == b.span and not (a.entry.literal or b.entry.literal)


def _agree(one: Reading, other: Reading) -> bool:
    return one.complete and other.complete and one.values == other.values


def _reasons(scored: Scored) -> dict[Status, float]:
    """How likely it is that the KB can't answer, for each reason."""
    weight = dict.fromkeys(_REFUSALS, 0.0)
    for candidate, probability in zip(scored.proposal.candidates, scored.probabilities.sum(1).tolist(), strict=True):
        if candidate.is_refusal:
            weight[_REFUSALS[len(candidate.start)]] += probability
    return weight


def _reading(graph: Graph, outcome: Outcome, confidence: float, browser: Browser) -> Reading:
    def spell(end: Term | str, row: Row) -> str:
        return (row[end] if isinstance(end, str) else end).text

    rows, edges = sorted(outcome.rows, key=lambda row: [term.text for term in row.values()]), outcome.evidence.edges
    facts = (Fact(spell(e.subject, row), e.predicate.text, spell(e.object, row)) for row in rows for e in edges)
    state = graph.state
    cypher = display_cypher(outcome.evidence, state.load if state.writing > state.load else None)
    return Reading(
        values=list(outcome.values),
        labels=list(outcome.values.values()),
        confidence=confidence,
        path=Path(outcome.pattern.triples(), list(dict.fromkeys(facts)), str(outcome.pattern)),
        cypher=cypher,
        browser_url=browser.link(cypher),
        complete=outcome.complete,
    )
