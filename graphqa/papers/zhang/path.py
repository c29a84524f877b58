"""System 1: path similarity (sections 3.1 and 4.1)."""

import heapq
from statistics import fmean

from graphqa.papers.bert import Parts
from graphqa.papers.pairs import Pair, PairScorer
from graphqa.papers.ranked import ranked
from graphqa.papers.tagger import Sentence, Tagged, Tagger
from graphqa.papers.zhang.classes import Classifiers
from graphqa.papers.zhang.rules import character_similarity
from graphqa.papers.zhang.templates import Template, path_text, readings, template_of
from graphqa.stages.answering import Scored
from graphqa.stages.candidates import propose_widely
from graphqa.stages.mentions import Question
from graphqa.stages.readings import Candidate, Proposal
from graphqa.store.graph import Graph

_CATEGORISED = 0.9  # a question whose class is less likely is hard to categorise, and gets every template
_LINKS = 6
_TAGGED = 4.0
_LINKING = 0.3


class PathSystem:
    min_confidence = 0.0

    def __init__(self, parts: Parts, classifiers: Classifiers) -> None:
        self._classifiers, self._limit = classifiers, parts.preset.scored_paths
        self._tagger = parts.load("tagger", Tagger(parts.bert(), with_crf=False))
        self._one_hop = parts.load("one-hop", PairScorer(parts.bert()))
        self.multi_hop = parts.load("multi-hop", PairScorer(parts.bert()))

    def score(self, graph: Graph, questions: list[Question]) -> list[Scored]:
        return self.rank([propose_widely(graph, question) for question in questions])

    def rank(self, proposals: list[Proposal]) -> list[Scored]:
        questions = [proposal.question for proposal in proposals]
        tagged = self._tagger.tag([Sentence.of(question) for question in questions])
        return list(map(self._rank, proposals, tagged, self._classifiers.templates(questions)))

    def _rank(self, proposal: Proposal, tagged: Tagged, templates: dict[Template, float]) -> Scored:
        fit = {link: link.prior + _TAGGED * fmean(tagged.probabilities[slice(*link.span)]) for link in proposal.links}
        links = set(heapq.nlargest(_LINKS, fit, key=fit.__getitem__))
        linked = [candidate for candidate in readings(proposal) if links.issuperset(candidate.links)]
        template = max(templates, key=templates.__getitem__)
        fitting = [c for c in linked if template_of(c) is template and templates[template] >= _CATEGORISED]
        similarity = character_similarity(proposal)

        def linking(candidate: Candidate) -> float:
            return fmean(fit[link] for link in candidate.links)

        candidates = heapq.nlargest(self._limit, fitting or linked, key=lambda c: similarity(c) + linking(c))
        model = self._one_hop if fitting and template is Template.ONE_HOP else self.multi_hop
        scores = model.score([Pair((proposal.question.text, path_text(proposal, c))) for c in candidates])
        return ranked(proposal, candidates, scores + [_LINKING * linking(candidate) for candidate in candidates])
