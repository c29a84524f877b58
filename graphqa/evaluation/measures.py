"""The measures that evaluation and training share."""

from collections.abc import Collection

from graphqa.evaluation.questions import Labelled, canonical
from graphqa.stages.candidates import Proposal


def f1(found: Collection[str], gold: Collection[str]) -> float:
    """Answer-set F1, as CCKS defines it."""
    found, gold = set(found), set(gold)
    return 2 * len(found & gold) / (len(found) + len(gold)) if found or gold else 1.0


def gold_candidates(proposal: Proposal, labelled: Labelled) -> list[int]:
    """The candidates whose pattern is the gold one."""
    terms = labelled.terms
    return [
        n
        for n, candidate in enumerate(proposal.candidates)
        if candidate.arms
        and all(link.entry.term.text in terms for link in candidate.links)
        and canonical(proposal.pattern(candidate).triples()) == labelled.pattern
    ]
