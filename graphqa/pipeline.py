"""The default system: the stages, put together."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from graphqa.answer import Answer
from graphqa.browser import Browser
from graphqa.model.features import Array
from graphqa.model.scorer import Scorer
from graphqa.stages.answering import conclude
from graphqa.stages.candidates import Proposal, propose
from graphqa.stages.linking import link_exactly, link_nearly
from graphqa.stages.mentions import read_question
from graphqa.store.graph import Graph

_BATCH = 16
_SURE = 0.95  # a reading this likely from exact links spares the full-text search


@dataclass(frozen=True, slots=True)
class Trace:
    """An answer, with what the stages made on the way to it."""

    proposal: Proposal
    probabilities: Array
    answer: Answer


def run(
    graph: Graph, scorer: Scorer, questions: Iterable[str], min_confidence: float, browser: Browser
) -> Iterator[Trace]:
    remaining = iter(questions)
    while batch := list(itertools.islice(remaining, _BATCH)):
        exact = [link_exactly(graph, read_question(text)) for text in batch]
        proposals = [propose(graph, linked) for linked in exact]
        scores = scorer.score(proposals)
        unsure = {n: link_nearly(graph, exact[n]) for n in range(len(batch)) if not _is_sure(proposals[n], scores[n])}
        wider = {n: propose(graph, linked) for n, linked in unsure.items() if len(linked.links) > len(exact[n].links)}
        for n, probabilities in zip(wider, scorer.score(list(wider.values())), strict=True):
            proposals[n], scores[n] = wider[n], probabilities
        for proposal, probabilities in zip(proposals, scores, strict=True):
            yield Trace(proposal, probabilities, conclude(graph, proposal, probabilities, min_confidence, browser))


def _is_sure(proposal: Proposal, probabilities: Array) -> bool:
    best = int(probabilities.argmax())
    return bool(proposal.candidates[best].arms and probabilities[best] >= _SURE)
