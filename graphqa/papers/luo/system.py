"""Entity linking, then relation detection."""

import json
from collections.abc import Sequence

from graphqa.papers.bert import Parts, damaged
from graphqa.papers.luo import facts, linking
from graphqa.papers.luo.head import fact_scorer
from graphqa.papers.ranked import ranked
from graphqa.papers.tagger import Sentence, Tagger
from graphqa.stages.answering import Scored
from graphqa.stages.mentions import Question, Span
from graphqa.store.graph import Graph

VOCABULARY = "relations.json"


class LuoSystem:
    min_confidence = 0.0

    def __init__(self, parts: Parts) -> None:
        try:
            relations = json.loads((parts.folder / VOCABULARY).read_bytes())
        except (OSError, ValueError) as error:
            raise damaged(parts.folder / VOCABULARY) from error
        self.vocabulary = {relation: n for n, relation in enumerate(relations, 1)}
        self.tagger = parts.load("tagger", Tagger(parts.bert(), with_crf=False))
        self.scorer = parts.load(
            "facts", fact_scorer(parts.bert(), len(relations), parts.manifest.training["ablation"])
        )

    def mentions(self, sentences: Sequence[Sentence]) -> list[Span | None]:
        tagged = self.tagger.tag([lower_case(sentence) for sentence in sentences])
        return [linking.last_span([p > 0.5 for p in each.probabilities]) for each in tagged]

    def score(self, graph: Graph, questions: list[Question]) -> list[Scored]:
        spans = self.mentions([Sentence.of(question) for question in questions])
        return [self._score(graph, question, span) for question, span in zip(questions, spans, strict=True)]

    def _score(self, graph: Graph, question: Question, span: Span | None) -> Scored:
        links = linking.link(graph, question, span)
        proposal, candidates, found = facts.candidate_facts(graph, question, links)
        if not candidates:
            return ranked(proposal, [], [])
        start, end = links[0].span
        text = facts.masked(question.text, question.words[start].start, question.words[end - 1].end)
        scores = self.scorer.score([facts.pair(text, fact, self.vocabulary) for fact in found])
        # Namesakes with like facts score alike, and then the best known wins.
        return ranked(
            proposal, candidates, [2 * s + 0.01 * c.start[0].prior for s, c in zip(scores, candidates, strict=True)]
        )


def lower_case(sentence: Sentence) -> Sentence:
    """As the paper's encoder reads, and the training files mostly are. Offsets stay as they are."""
    return sentence._replace(text="".join(char.lower()[0] for char in sentence.text))
