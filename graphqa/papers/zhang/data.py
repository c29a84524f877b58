"""What the systems' models learn from: labels read off each question's gold query."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from graphqa.evaluation.measures import gold_candidates
from graphqa.evaluation.questions import Labelled
from graphqa.papers.tagger import Sentence
from graphqa.papers.zhang.linker import Entity, entities_of
from graphqa.papers.zhang.rules import character_similarity
from graphqa.papers.zhang.templates import Template, path_text, readings, template_of
from graphqa.stages.candidates import propose_widely
from graphqa.stages.mentions import read_question
from graphqa.store.graph import Graph

_RIVALS = 100


class Record(NamedTuple):
    question: str
    template: str
    is_forward: bool
    terms: list[str]
    relations: list[str]
    sentence: Sentence | None  # the rest needs every gold term to be linked
    entities: list[Entity]
    rival_relations: list[str]
    paths: list[str]
    rival_paths: list[tuple[str, str]]  # each with its template, the hardest first

    @classmethod
    def from_json(cls, row: list[Any]) -> "Record":
        record = cls(*row)
        entities = [Entity(*entity) for entity in record.entities]
        return record._replace(sentence=record.sentence and Sentence(*record.sentence), entities=entities)


def look_up(graph: Graph, rows: Iterable[Labelled]) -> Iterator[Record]:
    return (_record(graph, labelled) for labelled in rows if labelled.pattern and labelled.terms)


def _record(graph: Graph, labelled: Labelled) -> Record:
    pattern, terms = sorted(labelled.pattern or ()), labelled.terms
    template = Template.ONE_HOP if len(pattern) == 1 else Template.CHAIN if len(terms) == 1 else Template.MULTI_LIMIT
    is_forward, relations = any(subject in terms for subject, _, _ in pattern), [p for _, p, _ in pattern]
    record = Record(labelled.question, template, is_forward, sorted(terms), relations, None, [], [], [], [])
    question = read_question(labelled.question)
    proposal = propose_widely(graph, question)
    links = [link for link in proposal.links if link.entry.term.text in terms]
    if {link.entry.term.text for link in links} != terms:
        return record

    gold = [proposal.candidates[n] for n in gold_candidates(proposal, labelled)]
    paths, similarity = [path_text(proposal, candidate) for candidate in gold], character_similarity(proposal)
    rivals = sorted(readings(proposal), key=lambda c: -similarity(c) - 0.5 * min(link.prior for link in c.links))
    by_template = {kind: [c for c in rivals if template_of(c) is kind][:_RIVALS] for kind in Template}
    kept = [c for n, c in enumerate(rivals) if n < _RIVALS or c in by_template[template]]
    texts = {path_text(proposal, candidate): template_of(candidate).value for candidate in kept}
    own = [c for c in rivals if set(c.links) <= set(links) and (c.hop is None or any(c.arms == g.arms for g in gold))]
    names = dict.fromkeys(proposal.predicates[step // 2].name for candidate in own for step in candidate.steps)
    return record._replace(
        sentence=Sentence.of(question, list({link.span for link in links})),
        entities=entities_of(proposal),
        rival_relations=[name for name in names if name not in relations],
        paths=paths,
        rival_paths=[(text, kind) for text, kind in texts.items() if text not in paths],
    )
