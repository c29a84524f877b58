"""The question classifiers of sections 4.1 and 3.2."""

import math
from functools import cache

from graphqa.papers.bert import Parts
from graphqa.papers.pairs import Pair, PairScorer
from graphqa.papers.zhang.templates import Template
from graphqa.stages.mentions import Question

MULTI_HOP, CHAIN, FORWARD = "is-multi-hop", "is-chain", "is-forward"


class Classifiers:
    def __init__(self, parts: Parts) -> None:
        self._model = cache(lambda name: parts.load(name, PairScorer(parts.bert())))

    def probabilities(self, name: str, questions: list[Question]) -> list[float]:
        scores = self._model(name).score([Pair(question.text) for question in questions])
        return [1 / (1 + math.exp(-score)) for score in scores.tolist()]

    def templates(self, questions: list[Question]) -> list[dict[Template, float]]:
        """The chain classifier decides among the questions of several hops."""
        return [
            {Template.ONE_HOP: 1 - multi, Template.CHAIN: multi * chain, Template.MULTI_LIMIT: multi * (1 - chain)}
            for multi, chain in zip(*(self.probabilities(name, questions) for name in (MULTI_HOP, CHAIN)), strict=True)
        ]
