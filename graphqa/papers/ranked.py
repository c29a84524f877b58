"""Give a paper's scores the form that the answering stage takes."""

import dataclasses
from collections.abc import Iterable, Sequence

import numpy as np

from graphqa.pattern import Result
from graphqa.stages.answering import Scored, softmax
from graphqa.stages.readings import Candidate, Proposal


def ranked(proposal: Proposal, candidates: Sequence[Candidate], scores: Iterable[float]) -> Scored:
    """The papers' systems refuse only when they have no candidate."""
    if not candidates:
        candidates, scores = [Candidate(tuple(proposal.links[:1]))], [0]
    probabilities = np.zeros((len(candidates), len(Result)))
    probabilities[:, Result.VALUES] = softmax(np.array(list(scores), float))
    return Scored(dataclasses.replace(proposal, candidates=list(candidates)), probabilities)
