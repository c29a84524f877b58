"""System 3: rules (section 3.3). It needs no model."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cache

from graphqa.papers.ranked import ranked
from graphqa.papers.zhang.templates import Template, readings, template_of
from graphqa.stages.answering import Scored
from graphqa.stages.candidates import predicate_words, propose_widely
from graphqa.stages.linking import Link
from graphqa.stages.mentions import Question, Span, commonness
from graphqa.stages.readings import Candidate, Proposal
from graphqa.store.graph import Graph, Step
from graphqa.text import is_unspaced

_THRESHOLD = 2  # characters in a row that a relation or a value must share with the question
_SHORT = 2


class RuleSystem:
    min_confidence = 0.0

    def score(self, graph: Graph, questions: list[Question]) -> list[Scored]:
        return self.rank([propose_widely(graph, question) for question in questions])

    def rank(self, proposals: list[Proposal]) -> list[Scored]:
        return list(map(_rank, proposals))


def segment(question: Question, links: list[Link]) -> set[Span]:
    """The KB's names are the dictionary, and the longest wins. A short one must be a word for jieba too."""
    words: set[Span] = set()
    spans = {link.span for link in links if link.similarity == 1 and link.entry.degree}
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        if (span.end - span.start > _SHORT or question.is_whole(span)) and not any(map(span.overlaps, words)):
            words.add(span)
    return words


def character_similarity(proposal: Proposal) -> Callable[[Candidate], float]:
    """How much of the question a path accounts for, less what it adds. Each character counts once."""
    shared = _shared_words(proposal)

    def similarity(candidate: Candidate) -> float:
        taken = {n for link in candidate.links for n in range(*link.span)}
        score = sum(_weight(proposal.question, link) for link in candidate.links)
        for step in candidate.steps:
            places, size = shared(step)
            fresh = {proposal.question.words[n].text: n for n in sorted(places - taken, reverse=True)}
            taken.update(fresh.values())
            score += len(fresh) + len(fresh) / max(1, size) - 0.15 * (size - len(fresh)) - 0.3 * (step % 2) - 1.2
        return score

    return similarity


def _rank(proposal: Proposal) -> Scored:
    question, similarity = proposal.question, character_similarity(proposal)
    words, asked = segment(question, proposal.links), [word.text for word in question.words]

    @cache
    def is_named(step: Step) -> bool:
        name = predicate_words(proposal.predicates[step // 2].name)
        run = SequenceMatcher(None, asked, name, autojunk=False).find_longest_match()
        return run.size >= _THRESHOLD or (run.size == 1 and not is_unspaced(name[run.b]))

    def is_allowed(candidate: Candidate) -> bool:
        if len(candidate.steps) > 2 or any(
            link.similarity < 1 and _size(link) < _THRESHOLD for link in candidate.links
        ):
            return False
        # With one entity the relations must be named. With two, that they meet is evidence enough.
        return template_of(candidate) is not Template.CHAIN or any(map(is_named, candidate.steps))

    candidates = list(filter(is_allowed, readings(proposal)))
    scores = (similarity(c) - sum(link.span not in words for link in c.links) * 0.8 for c in candidates)
    return ranked(proposal, candidates, scores)


def _size(link: Link) -> int:
    return link.span.end - link.span.start


def _weight(question: Question, link: Link) -> float:
    """An everyday word is a poor sign that the entity of that name is meant."""
    size = sum(1 if is_unspaced(word.text) else 2 for word in question.words[slice(*link.span)])
    return size * link.similarity**2 * (1 - 0.6 * commonness(link.entry.key)) + 0.2 * link.prior


def _shared_words(proposal: Proposal) -> Callable[[Step], tuple[set[int], int]]:
    """For a step, the places in the question of its relation's words, and how many words that has."""

    @cache
    def shared(step: Step) -> tuple[set[int], int]:
        name = set(predicate_words(proposal.predicates[step // 2].name))
        return {n for n, word in enumerate(proposal.question.words) if word.text in name}, len(name)

    return shared
