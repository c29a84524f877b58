"""The entity linker of section 4.2: XGBoost on six features."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import xgboost

from graphqa.model.features import Array
from graphqa.papers.pairs import Pair, PairScorer
from graphqa.papers.tagger import Tagged
from graphqa.stages.candidates import word_overlap
from graphqa.stages.linking import Link
from graphqa.stages.mentions import Span
from graphqa.stages.readings import Proposal
from graphqa.text import word_texts

FILE = "linker.json"
_RELATIONS = 24
_ENTITIES = 8
_SETTINGS = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.1, "min_child_weight": 5, "nthread": 1}


class Entity(NamedTuple):
    """A linked term, as far as the linker needs it."""

    text: str
    key: str
    span: Sequence[int]
    order: int  # among the entities of its mention
    relations: list[str]  # those most like the question


def entities_of(proposal: Proposal) -> list[Entity]:
    overlap = word_overlap(proposal.question, proposal.predicates)

    def entity(link: Link) -> Entity:
        steps = sorted((s for s in proposal.steps[link] if s // 2 in proposal.predicates), key=overlap, reverse=True)
        names = list(dict.fromkeys(proposal.predicates[step // 2].name for step in steps))[:_RELATIONS]
        order = sum(other.span == link.span and other.prior > link.prior for other in proposal.links)
        return Entity(link.entry.term.text, link.entry.key, link.span, order, names)

    return list(map(entity, proposal.links))


def near_mentions(entities: Sequence[Entity], tagged: Tagged) -> list[int]:
    """The entities of the tagged mentions, expanded or trimmed. With none, a brute-force search gives them."""
    known = [n for n, entity in enumerate(entities) if entity.relations]
    near = [n for n in known if any(map(Span(*entities[n].span).overlaps, tagged.mentions))]
    return sorted(near or known, key=lambda n: -_mention_score(entities[n], tagged))[:_ENTITIES]


def relation_scores(scorer: PairScorer, question: str, names: Sequence[str]) -> dict[str, float]:
    names = list(dict.fromkeys(names))
    return dict(zip(names, scorer.score([Pair((question, name)) for name in names]).tolist(), strict=True))


def features(
    scorer: PairScorer, question: str, tagged: Tagged, entities: Sequence[Entity], relations: dict[str, float]
) -> Array:
    asked = set(word_texts(question))
    vectors = scorer.embed([question, *(entity.text for entity in entities)])

    def shared(text: str) -> tuple[int, int]:
        words = set(word_texts(text))
        return len(words & asked), max(1, len(words))

    return np.array(
        [
            (
                entity.order,
                _mention_score(entity, tagged),
                shared(entity.key)[0] ** 2 / shared(entity.key)[1] / len(asked),
                vector @ vectors[0],
                shared(entity.text)[0] / shared(entity.key)[1],
                max(relations[name] for name in entity.relations),
            )
            for entity, vector in zip(entities, vectors[1:], strict=True)
        ]
    )


def fit(rows: Array, is_gold: Array) -> bytes:
    return bytes(xgboost.train(_SETTINGS, xgboost.DMatrix(rows, is_gold), 120).save_raw("json"))


def _mention_score(entity: Entity, tagged: Tagged) -> float:
    """How sure the tagger is of the words, and how well they match one of its mentions."""
    start, end = entity.span
    overlaps = (
        (min(end, m.end) - max(start, m.start)) / (max(end, m.end) - min(start, m.start)) for m in tagged.mentions
    )
    return fmean(tagged.probabilities[start:end]) + max([0, *overlaps])
