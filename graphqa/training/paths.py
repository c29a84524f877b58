"""Find the readings of a labelled question that are right: by its gold pattern, or else by its answers."""

from collections import Counter

import numpy as np

from graphqa.evaluation.measures import f1, gold_candidates
from graphqa.evaluation.questions import Labelled
from graphqa.pattern import Result
from graphqa.stages.answering import Choice, run
from graphqa.stages.candidates import propose_widely
from graphqa.stages.extending import extend, joined
from graphqa.stages.mentions import read_question
from graphqa.stages.readings import Candidate, Proposal, Verb
from graphqa.store.graph import Graph, Step, Tails
from graphqa.systems import System
from graphqa.training.examples import Example, make_example, refusals

_TRIED = 12
_STARTS = 6
_CLOSE_ENOUGH = 0.8


def find_example(graph: Graph, labelled: Labelled, guide: System | None = None) -> Example | None:
    """None where no candidate gives the gold answers. Superlatives and comparisons are found only with a guide."""
    question = read_question(labelled.question)
    if not question.words:
        return None
    if guide and not labelled.pattern:
        proposal, probabilities = guide.score(graph, [question])[0]
    else:
        proposal = propose_widely(graph, question)
        probabilities = np.zeros((len(proposal.candidates), len(Result)))
    if not labelled.answers:
        return make_example(proposal, refusals(proposal))

    # The steps that leave the answers, and those that leave their neighbours.
    behind: dict[Step, Tails] = {}
    for steps in graph.neighbourhoods(graph.ids_of(sorted(labelled.answers)[:3]), []).values():
        behind |= {step: tails for step, tails in steps.items() if step not in behind}
    gold = gold_candidates(proposal, labelled)
    if not gold and (starts := _starts_of_longer(proposal, labelled, behind)):
        proposal = joined(proposal, extend(graph, proposal, starts))
        gold = gold_candidates(proposal, labelled)
    likelihood = np.pad(probabilities, ((0, len(proposal.candidates) - len(probabilities)), (0, 0)))

    def promise(choice: Choice) -> tuple[float, ...]:
        candidate = proposal.candidates[choice[0]]
        weakest = min((link.prior for link in candidate.links), default=0)
        return -round(likelihood[choice], 2), -round(weakest), len(candidate.steps)

    possible = [
        (n, Result.VALUES)
        for n, candidate in enumerate(proposal.candidates)
        if not candidate.is_refusal and n not in gold and _may_reach(candidate, behind) and candidate.outcomes[0]
    ]
    guessed = [(int(n), Result(result)) for n, result in zip(*(likelihood > 0.01).nonzero(), strict=True)]
    tried = sorted(possible, key=promise)[: _TRIED // 3 if gold else _TRIED] + guessed
    equivalent = _giving_the_answers(graph, proposal, labelled, list(dict.fromkeys(tried)))
    if gold:
        # Beside a gold pattern, another that happens to give its answers is neither taught nor punished.
        return make_example(proposal, [(n, _result(graph, proposal, n, labelled)) for n in gold], equivalent)
    return make_example(proposal, equivalent) if equivalent else None


def _may_reach(candidate: Candidate, behind: dict[Step, Tails]) -> bool:
    chain = candidate.chain
    if any(move.verb is not Verb.HOP for move in candidate.moves) or chain[-1] ^ 1 not in behind:
        return False
    tails = behind[chain[-1] ^ 1]
    return len(chain) == 1 or not tails.count or chain[-2] ^ 1 in tails.steps


def _starts_of_longer(proposal: Proposal, labelled: Labelled, behind: dict[Step, Tails]) -> list[Candidate]:
    """The readings of two hops from which a third may reach the answers."""
    extended = {candidate.after(0) for candidate in proposal.candidates if candidate.moves}
    middles = {step ^ 1 for tails in behind.values() for step in tails.steps}
    wanted = Counter(predicate for _, predicate, _ in labelled.pattern or ())
    starts = [
        candidate
        for candidate in proposal.candidates
        if candidate.hop in middles and not candidate.moves and candidate not in extended
        if not wanted or Counter(proposal.predicates[step // 2].text for step in candidate.steps) < wanted
    ]
    return sorted(starts, key=lambda candidate: -min(link.prior for link in candidate.links))[:_STARTS]


def _giving_the_answers(graph: Graph, proposal: Proposal, labelled: Labelled, choices: list[Choice]) -> list[Choice]:
    scores = {}
    for n, result in choices:
        if not proposal.candidates[n].is_refusal:
            limit = 20 * len(labelled.answers) + 200 if result is Result.VALUES else None
            scores[n, result] = f1(run(graph, proposal, proposal.candidates[n], result, limit).values, labelled.answers)
    return [choice for choice, score in scores.items() if score >= max(_CLOSE_ENOUGH, *scores.values())]


def _result(graph: Graph, proposal: Proposal, n: int, labelled: Labelled) -> Result:
    """A gold pattern doesn't say whether its matches are to be counted."""
    (first, *rest), candidate = labelled.answers, proposal.candidates[n]
    is_counted = not rest and first.isdecimal() and first not in run(graph, proposal, candidate, Result.VALUES).values
    return (
        Result.COUNT if is_counted and first in run(graph, proposal, candidate, Result.COUNT).values else Result.VALUES
    )
