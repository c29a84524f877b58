"""Candidate facts, and the question–fact pairs that BERT reads."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from graphqa.papers.pairs import Pair
from graphqa.stages.candidates import propose
from graphqa.stages.linking import Link, Linked
from graphqa.stages.mentions import Question
from graphqa.stages.readings import Candidate, Proposal
from graphqa.store.graph import Graph, Step

PLACEHOLDER = "#head_entity#"  # as in Yu et al.'s relation detection files
BACKWARD = "~"
_TAIL_RELATIONS = 32


class Fact(NamedTuple):
    """Relations are named by `relation_name`, after `BACKWARD` if they are followed that way."""

    relation: str
    tail_relations: Sequence[str] = ()


def relation_name(predicate: str) -> str:
    return predicate.removeprefix("www.freebase.com")


def candidate_facts(
    graph: Graph, question: Question, links: list[Link]
) -> tuple[Proposal, list[Candidate], list[Fact]]:
    proposal = propose(graph, Linked(question, links, []))
    candidates = [c for c in proposal.candidates if not c.is_refusal and len(c.steps) == 1]
    tails = [candidate.tails.steps[:_TAIL_RELATIONS] for candidate in candidates]
    predicates = proposal.predicates | graph.predicates(step for steps in tails for step in steps)

    def name(step: Step) -> str:
        return BACKWARD * (step % 2) + relation_name(predicates[step // 2].text)

    facts = [Fact(name(c.steps[0]), [*map(name, steps)]) for c, steps in zip(candidates, tails, strict=True)]
    return proposal, candidates, facts


def masked(question: str, start: int, end: int) -> str:
    return question[:start] + PLACEHOLDER + question[end:]


def pair(masked_question: str, fact: Fact, vocabulary: Mapping[str, int]) -> Pair:
    """The tail always has the fact's own relation, the other way."""
    is_backward, path = fact.relation.startswith(BACKWARD), fact.relation.removeprefix(BACKWARD)
    words = "inverse of " * is_backward + " / ".join(path.strip("/").replace("_", " ").split("/"))
    tails = dict.fromkeys([path if is_backward else BACKWARD + path, *fact.tail_relations])
    question = masked_question.lower().replace(PLACEHOLDER, "X").rstrip(" ?")
    return Pair((question, words), [vocabulary.get(relation, 0) for relation in tails])
