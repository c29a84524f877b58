"""Path integration and answer integration (section 5)."""

import re
from collections import Counter
from collections.abc import Collection

from graphqa.papers.pairs import Pair
from graphqa.papers.ranked import ranked
from graphqa.papers.zhang.path import PathSystem
from graphqa.papers.zhang.relation import RelationSystem
from graphqa.papers.zhang.rules import RuleSystem
from graphqa.papers.zhang.templates import path_text
from graphqa.pattern import ANSWER, Among, Edge, Pattern, Result, Term
from graphqa.stages.answering import ALTERNATIVE_ROWS, Scored, run
from graphqa.stages.candidates import propose_widely
from graphqa.stages.mentions import Question
from graphqa.stages.readings import Candidate, Proposal
from graphqa.store.graph import Graph

# The paper's prompts for a place, and the like for a person. Any other type is the noun after "which".
_PROMPTS = {"哪里": "地点", "哪儿": "地点", "谁": "人物"}
_WHICH = re.compile(r"哪一?[个些位家座部本所种支]|什么")
_TYPED_ANSWERS = 5


class Ensemble:
    min_confidence = 0.0

    def __init__(self, path: PathSystem, relation: RelationSystem) -> None:
        self._path = path
        self._systems = path, relation, RuleSystem()

    def score(self, graph: Graph, questions: list[Question]) -> list[Scored]:
        proposals = [propose_widely(graph, question) for question in questions]
        results = zip(*(system.rank(proposals) for system in self._systems), strict=True)
        return [self._integrate(graph, proposal, scored) for proposal, scored in zip(proposals, results, strict=True)]

    def _integrate(self, graph: Graph, proposal: Proposal, results: tuple[Scored, ...]) -> Scored:
        best = [scored.proposal.candidates[n] for scored in results for n, _ in scored.ranked()[:1]]
        if len(set(best)) > 1:
            pairs = [Pair((proposal.question.text, path_text(proposal, candidate))) for candidate in best]
            best[0] = best[int(self._path.multi_hop.score(pairs).argmax())]
        answers = {c: _answers(graph, proposal, c) for c in dict.fromkeys(best)}
        voters = [candidate for candidate in best if answers[candidate]]
        if len(set(answers.values())) > 1 and (asked := asked_type(proposal.question)):
            voters = [c for c in voters if any(asked in name for name in _types(graph, answers[c]))] or voters
        votes = Counter(answers[candidate] for candidate in voters)
        chosen = list(dict.fromkeys(voters))
        # The path system's answer is first, and so wins a tie.
        return ranked(proposal, chosen, [2 * votes[answers[c]] - 0.5 * n for n, c in enumerate(chosen)])


def asked_type(question: Question) -> str | None:
    if which := _WHICH.search(question.text):
        rest = question.text[which.end() :]
        return next((word for word in question.segments if len(word) > 1 and rest.startswith(word)), None)
    return next((kind for prompt, kind in _PROMPTS.items() if prompt in question.text), None)


def _answers(graph: Graph, proposal: Proposal, candidate: Candidate) -> frozenset[Term]:
    return frozenset(row[ANSWER] for row in run(graph, proposal, candidate, Result.VALUES, ALTERNATIVE_ROWS).rows)


def _types(graph: Graph, answers: Collection[Term]) -> set[str]:
    some = Among("y", tuple(sorted(answers, key=lambda term: term.id)[:_TYPED_ANSWERS]))
    patterns = (Pattern((some, Edge("y", p, ANSWER))) for p in graph.schema().values() if p.gives_type)
    return {row[ANSWER].name for pattern in patterns for row in graph.bindings(pattern, True, ALTERNATIVE_ROWS)}
