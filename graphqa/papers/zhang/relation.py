"""System 2: relation similarity (sections 3.2 and 4.2)."""

import heapq
import math

import numpy as np
import xgboost

from graphqa.papers.bert import Parts, damaged
from graphqa.papers.pairs import PairScorer
from graphqa.papers.ranked import ranked
from graphqa.papers.tagger import Sentence, Tagged, Tagger
from graphqa.papers.zhang import linker
from graphqa.papers.zhang.classes import FORWARD, Classifiers
from graphqa.papers.zhang.templates import Template, readings, template_of
from graphqa.stages.answering import Scored
from graphqa.stages.candidates import propose_widely
from graphqa.stages.mentions import Question
from graphqa.stages.readings import Candidate, Proposal
from graphqa.store.graph import Graph

_FIRST_HOPS = 3
_POSSIBLE = 0.02
_DOUBT = 0.02  # no classifier is trusted further than this


class RelationSystem:
    min_confidence = 0.0

    def __init__(self, parts: Parts, classifiers: Classifiers) -> None:
        self._classifiers, self._limit = classifiers, parts.preset.scored_paths
        self._tagger = parts.load("crf-tagger", Tagger(parts.bert(), with_crf=True))
        self._relations = parts.load("relations", PairScorer(parts.bert()))
        try:
            self._linker = xgboost.Booster({"nthread": 1}, model_file=parts.folder / linker.FILE)
        except xgboost.core.XGBoostError as error:
            raise damaged(parts.folder / linker.FILE) from error

    def score(self, graph: Graph, questions: list[Question]) -> list[Scored]:
        return self.rank([propose_widely(graph, question) for question in questions])

    def rank(self, proposals: list[Proposal]) -> list[Scored]:
        questions = [proposal.question for proposal in proposals]
        tagged = self._tagger.tag([Sentence.of(question) for question in questions])
        forward = self._classifiers.probabilities(FORWARD, questions)
        return list(map(self._rank, proposals, tagged, self._classifiers.templates(questions), forward))

    def _rank(self, proposal: Proposal, tagged: Tagged, templates: dict[Template, float], forward: float) -> Scored:
        question, entities = proposal.question.text, linker.entities_of(proposal)
        if not (near := linker.near_mentions(entities, tagged)):
            return ranked(proposal, [], [])
        relations = linker.relation_scores(self._relations, question, [r for n in near for r in entities[n].relations])
        rows = linker.features(self._relations, question, tagged, [entities[n] for n in near], relations)
        linking = dict(zip([proposal.links[n] for n in near], np.log(self._linker.inplace_predict(rows)), strict=True))

        def names(candidate: Candidate) -> list[str]:
            return [proposal.predicates[step // 2].name for step in candidate.steps]

        def fit(candidate: Candidate) -> float:
            """The log probability of its entities, its direction and its relations."""
            is_backward = candidate.arms[0].step % 2
            direction = math.log(_DOUBT + (1 - forward if is_backward else forward)) * (len(candidate.arms) == 1)
            similarity = -sum(np.logaddexp(0, -relations[name]) for name in names(candidate))
            return float(sum(linking[link] for link in candidate.links) + direction + similarity)

        linked = [candidate for candidate in readings(proposal) if all(link in linking for link in candidate.links)]
        one_hop = [c for c in linked if template_of(c) is Template.ONE_HOP and names(c)[0] in relations]
        # A chain is followed hop by hop, and an intersection needs an entity from each mention.
        first_hops = {candidate.arms for candidate in heapq.nlargest(_FIRST_HOPS, one_hop, key=fit)}
        longer = [
            candidate
            for template in (Template.CHAIN, Template.MULTI_LIMIT)
            if templates[template] >= _POSSIBLE
            for candidate in [
                c for c in linked if template_of(c) is template and (len(c.arms) > 1 or c.arms in first_hops)
            ][: 2 * self._limit]
        ]
        unscored = [name for candidate in longer for name in names(candidate) if name not in relations]
        relations |= linker.relation_scores(self._relations, question, unscored)
        candidates = [c for c in one_hop + longer if c.hop is None or names(c)[-1] not in names(c)[:-1]]
        scores = (fit(c) / len(c.steps) + math.log(_DOUBT / 4 + templates[template_of(c)]) for c in candidates)
        return ranked(proposal, candidates, scores)
