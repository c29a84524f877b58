"""The measures that evaluation and training share."""

from collections.abc import Collection

from graphqa.evaluation.questions import Labelled, canonical
from graphqa.stages.readings import Proposal, Verb


def f1(found: Collection[str], gold: Collection[str]) -> float:
    """Answer-set F1, as CCKS defines it."""
    found, gold = set(found), set(gold)
    return 2 * len(found & gold) / (len(found) + len(gold)) if found or gold else 1.0


def gold_candidates(proposal: Proposal, labelled: Labelled) -> list[int]:
    """The candidates whose pattern is the gold one."""
    terms, predicates = labelled.terms, sorted(predicate for _, predicate, _ in labelled.pattern or ())
    return [
        n
        for n, candidate in enumerate(proposal.candidates)
        if not candidate.is_refusal
        and all(link.entry.term.text in terms for link in candidate.links)
        and all(move.verb in (Verb.HOP, Verb.WITH) for move in candidate.moves)
        and sorted(proposal.predicates[step // 2].text for step in candidate.steps) == predicates
        and canonical(proposal.pattern(candidate).triples()) == labelled.pattern
    ]
