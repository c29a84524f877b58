"""The shapes of question that the systems tell apart, and a path as the text that BERT reads."""

from enum import StrEnum

from graphqa.pattern import ANSWER, Term
from graphqa.stages.readings import Candidate, Proposal


class Template(StrEnum):
    ONE_HOP = "one-hop"  # types 1 and 2 of Table 1
    CHAIN = "chain"  # types 3, 4 and 6
    MULTI_LIMIT = "multi-limit"  # types 5, 7 and 8, and the hop after them that the paper leaves unsolved


def template_of(candidate: Candidate) -> Template:
    if len(candidate.arms) > 1:
        return Template.MULTI_LIMIT
    return Template.ONE_HOP if candidate.hop is None else Template.CHAIN


def readings(proposal: Proposal) -> list[Candidate]:
    return [candidate for candidate in proposal.candidates if not candidate.is_refusal]


def path_text(proposal: Proposal, candidate: Candidate) -> str:
    """`姚明-妻子-Y，Y-星座-PAD`."""

    def spell(end: Term | str) -> str:
        return end.text[:32] if isinstance(end, Term) else "PAD" if end == ANSWER else "Y"

    edges = proposal.pattern(candidate).edges
    return "，".join(f"{spell(edge.subject)}-{edge.predicate.name}-{spell(edge.object)}" for edge in edges)
