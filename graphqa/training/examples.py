"""Turn a labelled question into its candidates, and mark the right ones."""

from typing import NamedTuple

import numpy as np

from graphqa.evaluation.measures import f1, gold_candidates
from graphqa.evaluation.questions import Labelled
from graphqa.model.features import Array, Sample, describe
from graphqa.pattern import ANSWER
from graphqa.stages.candidates import Candidate, Proposal, propose
from graphqa.stages.linking import link_exactly, link_nearly
from graphqa.stages.mentions import read_question
from graphqa.store.graph import Graph

WRONG, RIGHT, ABSENT = 0, 1, -1
_TRIED = 12
_CLOSE_ENOUGH = 0.8


class Example(NamedTuple):
    sample: Sample
    # [3, candidates]: in the KB as it is; as if it lacked the relation asked for; as if it lacked the entity.
    # The last two teach the model to refuse. A row with nothing RIGHT teaches nothing.
    labels: Array


def make_example(graph: Graph, labelled: Labelled) -> Example | None:
    """None where no candidate gives the gold answers."""
    proposal = propose(graph, link_nearly(graph, link_exactly(graph, read_question(labelled.question))))
    if not proposal.links:
        return None
    candidates = proposal.candidates
    labels = np.full((3, len(candidates)), WRONG, np.int8)
    if not labelled.answers:
        labels[0] = [WRONG if candidate.arms else RIGHT for candidate in candidates]
        return Example(describe(proposal), labels)

    gold = gold_candidates(proposal, labelled)
    equivalent = _giving_the_answers(graph, proposal, labelled, skip=gold)
    if not (right := gold or equivalent):
        return None
    # Beside a gold pattern, another that happens to give its answers is neither taught nor punished.
    labels[:, gold + equivalent] = ABSENT
    labels[0, right] = RIGHT
    best = candidates[right[0]]
    _without_relation(labels[1], candidates, best)
    _without_entity(labels[2], candidates, best)
    return Example(describe(proposal), labels)


def _giving_the_answers(graph: Graph, proposal: Proposal, labelled: Labelled, skip: list[int]) -> list[int]:
    """Run only the candidates whose last step can reach a gold answer."""
    into = graph.steps_into(sorted(labelled.answers)[:5])
    candidates = proposal.candidates
    possible = [n for n, c in enumerate(candidates) if c.arms and c.steps[-1] in into and n not in skip]
    possible.sort(key=lambda n: (len(candidates[n].steps) > 2, -min(link.prior for link in candidates[n].links)))
    scores = {}
    for n in possible[: _TRIED // 3 if skip else _TRIED]:
        rows = graph.bindings(proposal.pattern(candidates[n]), candidates[n].meets_hub, 4 * len(labelled.answers) + 20)
        scores[n] = f1({row[ANSWER].text for row in rows}, labelled.answers)
    return [n for n, score in scores.items() if score >= max(_CLOSE_ENOUGH, *scores.values())]


def _without_relation(labels: Array, candidates: list[Candidate], gold: Candidate) -> None:
    is_join = len(gold.arms) > 1 and gold.hop is None
    last = gold.steps[-1]
    for n, candidate in enumerate(candidates):
        if not candidate.arms:
            recognised = set(candidate.links) <= set(gold.links) and len(candidate.links) == (2 if is_join else 1)
            labels[n] = RIGHT if recognised else WRONG
        elif is_join:
            # Each condition alone still has its matches, and they are wrong.
            if len(set(candidate.links) & set(gold.links)) > 1:
                labels[n] = ABSENT
        elif gold.hop is not None:
            if candidate.hop == last and candidate.arms[0] in gold.arms:
                labels[n] = ABSENT
        elif any(arm.step == last and arm.link.span.overlaps(gold.links[0].span) for arm in candidate.arms):
            labels[n] = ABSENT


def _without_entity(labels: Array, candidates: list[Candidate], gold: Candidate) -> None:
    if len(gold.links) > 1:
        return
    span = gold.links[0].span
    for n, candidate in enumerate(candidates):
        if not candidate.links:
            labels[n] = RIGHT
        elif any(link is gold.links[0] or (link.span == span and link.similarity == 1) for link in candidate.links):
            labels[n] = ABSENT
