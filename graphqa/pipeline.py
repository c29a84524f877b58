"""The default system: the stages, put together as a beam search."""

import numpy as np

from graphqa.model.features import Array
from graphqa.model.scorer import Encoded, Scorer
from graphqa.stages.answering import DEFAULT_MIN_CONFIDENCE, Scored, softmax
from graphqa.stages.candidates import propose
from graphqa.stages.extending import extend, joined
from graphqa.stages.linking import link_exactly, link_nearly
from graphqa.stages.mentions import Question
from graphqa.stages.readings import MAX_MOVES, MORE, Candidate, Proposal
from graphqa.store.graph import Graph

_SURE = 0.95  # a reading this likely from exact links spares the full-text search
_BEAM = 4
_PROMISING = 0.02


class Default:
    min_confidence = DEFAULT_MIN_CONFIDENCE

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer

    def score(self, graph: Graph, questions: list[Question]) -> list[Scored]:
        encoded = self._scorer.read([question.text for question in questions])
        exact = [link_exactly(graph, question) for question in questions]
        proposals = {n: propose(graph, linked) for n, linked in enumerate(exact)}
        logits = self._logits(proposals, encoded)

        unsure = {n: link_nearly(graph, exact[n]) for n in proposals if not _is_sure(proposals[n], logits[n])}
        wider = {n: propose(graph, linked) for n, linked in unsure.items() if len(linked.links) > len(exact[n].links)}
        proposals |= wider
        logits |= self._logits(wider, encoded)

        for _ in range(MAX_MOVES):
            beams = {n: beam for n in proposals if (beam := _take_beam(proposals[n], logits[n]))}
            extensions = {n: extend(graph, proposals[n], beam) for n, beam in beams.items()}
            for n, more in self._logits({n: e for n, e in extensions.items() if e.candidates}, encoded).items():
                proposals[n], logits[n] = joined(proposals[n], extensions[n]), np.concatenate([logits[n], more])
        return [Scored(proposals[n], softmax(logits[n][:, :MORE])) for n in proposals]

    def _logits(self, proposals: dict[int, Proposal], encoded: list[Encoded]) -> dict[int, Array]:
        logits = self._scorer.score(list(proposals.values()), [encoded[n] for n in proposals])
        return dict(zip(proposals, logits, strict=True))


def _is_sure(proposal: Proposal, logits: Array) -> bool:
    probabilities = softmax(logits).sum(1)
    return bool(probabilities.max() >= _SURE and not proposal.candidates[probabilities.argmax()].is_refusal)


def _take_beam(proposal: Proposal, logits: Array) -> list[Candidate]:
    """The candidates that are worth extending. None is offered again."""
    promise = softmax(logits)[:, MORE]
    logits[:, MORE] = -np.inf
    return [proposal.candidates[n] for n in np.argsort(-promise, kind="stable")[:_BEAM] if promise[n] >= _PROMISING]
