"""Turn a question's candidates, and which of them are right, into what the scorer learns from."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from graphqa.model.features import Array, Sample, describe
from graphqa.pattern import Result
from graphqa.stages.answering import Choice
from graphqa.stages.readings import MAX_MOVES, MORE, Candidate, Proposal

WRONG, RIGHT, ABSENT = 0, 1, -1
# A row for each round of the search that may go on; the final choice; and that choice as if the KB lacked the relation
# that is asked for, or the entity. The last two teach the model to refuse. A row with nothing RIGHT teaches nothing.
FINAL, WITHOUT_RELATION, WITHOUT_ENTITY = range(MAX_MOVES, MAX_MOVES + 3)
ROW_WEIGHTS = (0.6, 0.6, 0.6, 0.25, 0.08)


class Example(NamedTuple):
    sample: Sample
    labels: Array  # [candidates, rows, outcomes]


def make_example(proposal: Proposal, right: Sequence[Choice], neutral: Collection[Choice] = ()) -> Example:
    """A neutral choice is neither taught nor punished."""
    candidates = proposal.candidates
    rounds = np.array([len(candidate.moves) for candidate in candidates])
    labels = np.where([candidate.outcomes for candidate in candidates], WRONG, ABSENT).astype(np.int8)
    for choice in neutral:
        labels[choice] = ABSENT
    for choice in right:
        labels[choice] = RIGHT
    rows = np.repeat(labels[:, None], len(ROW_WEIGHTS), 1)
    for done in range(MAX_MOVES):
        starts = {candidates[n].after(done) for n, _ in right if rounds[n] > done}
        if starts:
            rows[[n for n in np.flatnonzero(rounds == done) if candidates[n] in starts], done, MORE] = RIGHT
        rows[rounds > done, done] = ABSENT
        rows[rounds < done, done, MORE] = ABSENT
    rows[:, FINAL:, MORE] = ABSENT
    if not (rounds == 1).any():
        rows[:, 1] = ABSENT
    gold = candidates[right[0][0]]
    taught = [n for n, _ in (*right, *neutral)]
    rows[taught, WITHOUT_RELATION:] = ABSENT
    if gold.is_refusal:
        rows[:, WITHOUT_RELATION:] = ABSENT
    else:
        _without_relation(rows[:, WITHOUT_RELATION], candidates, gold)
        _without_entity(rows[:, WITHOUT_ENTITY], candidates, gold)
    return Example(describe(proposal), rows)


def refusals(proposal: Proposal) -> list[Choice]:
    return [(n, Result.VALUES) for n, candidate in enumerate(proposal.candidates) if candidate.is_refusal]


def _without_relation(labels: Array, candidates: list[Candidate], gold: Candidate) -> None:
    is_join = len(gold.arms) > 1 and gold.hop is None and not gold.moves
    links, last = set(gold.links), gold.steps[-1]
    for n, candidate in enumerate(candidates):
        if candidate.is_refusal and not candidate.lacking:
            if set(candidate.start) <= links and len(candidate.start) == (2 if is_join else min(1, len(links))):
                labels[n, Result.VALUES] = RIGHT
        elif is_join:
            # Each condition alone still has its matches, and they are wrong.
            if len(links.intersection(candidate.links)) > 1:
                labels[n] = ABSENT
        elif gold.moves or gold.hop is None:
            if last // 2 in [step // 2 for step in candidate.steps] and (gold.moves or candidate.steps[0] != last ^ 1):
                labels[n] = ABSENT
        elif candidate.hop == last and candidate.arms[0] in gold.arms:
            labels[n] = ABSENT


def _without_entity(labels: Array, candidates: list[Candidate], gold: Candidate) -> None:
    if len(gold.links) != 1:
        return
    span = gold.links[0].span
    for n, candidate in enumerate(candidates):
        if not candidate.start and not candidate.moves:
            labels[n, Result.VALUES] = RIGHT
        elif any(link is gold.links[0] or (link.span == span and link.similarity == 1) for link in candidate.links):
            labels[n] = ABSENT
