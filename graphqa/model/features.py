"""A proposal as arrays: lexical and link features, and which parts each candidate is made of.

A trained model depends on every number here, so a change needs a new model format.
"""

import math
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Prefix

from graphqa.pattern import Predicate
from graphqa.stages.candidates import MAX_ARMS, Candidate, Proposal, predicate_words
from graphqa.stages.linking import Link, mention_size
from graphqa.stages.mentions import Question, Span, commonness
from graphqa.store.schema import predicate_topic
from graphqa.text import is_unspaced, spell_out

Array = NDArray[Any]

WORD_FEATURES = 3
LINK_FEATURES = 18
MATCH_CHANNELS = 3  # a predicate's word, its phrase, its topic
PREDICATE_FEATURES = 3
CANDIDATE_FEATURES = 4
# An arm that answers, an arm before a hop, the hop after it, an arm of a join, the hop after a join; each both ways.
ROLES = 10
SHAPES = 3 * MAX_ARMS


class Features(NamedTuple):
    """W words, M mentions, L links, P predicates, S steps, C candidates. An index of -1 means none."""

    word_offsets: Array  # [W, 2] characters
    word_features: Array  # [W, WORD_FEATURES]
    mentions: Array  # [M, 2] words
    link_mention: Array  # [L]
    link_features: Array  # [L, LINK_FEATURES]
    link_context: Array  # [L, W, 2] the word is in the term's qualifier; it names a neighbour of the term
    predicate_match: Array  # [P, W, MATCH_CHANNELS]
    predicate_features: Array  # [P, PREDICATE_FEATURES]
    steps: Array  # [S, 3] mention, predicate, role
    candidate_links: Array  # [C, MAX_ARMS]
    candidate_steps: Array  # [C, MAX_ARMS + 1]
    candidate_shape: Array  # [C]
    candidate_features: Array  # [C, CANDIDATE_FEATURES]


class Sample(NamedTuple):
    """What the network reads for one question."""

    text: str
    wordings: list[str]  # of the P predicates
    features: Features


def wording(predicate: Predicate) -> str:
    name, topic = spell_out(predicate.name[:200]), predicate_topic(predicate.text)
    return f"{topic}: {name}" if topic else name


def describe(proposal: Proposal) -> Sample:
    question, links = proposal.question, proposal.links
    predicates = list(proposal.predicates.values())
    mention_index = {span: n for n, span in enumerate(dict.fromkeys(link.span for link in links))}
    link_index = {link: n for n, link in enumerate(links)}
    predicate_index = {predicate.id: n for n, predicate in enumerate(predicates)}

    steps: dict[tuple[int, int, int], int] = {}
    candidate_links, candidate_steps = [], []
    for candidate in proposal.candidates:
        parts = [
            steps.setdefault((mention_index[span], predicate_index[step // 2], 2 * place + step % 2), len(steps))
            for span, step, place in _placed_steps(candidate)
        ]
        candidate_steps.append(parts + [-1] * (MAX_ARMS + 1 - len(parts)))
        candidate_links.append(
            [link_index[link] for link in candidate.links] + [-1] * (MAX_ARMS - len(candidate.links))
        )

    namesakes: dict[Span, list[int]] = defaultdict(list)
    for link in links:
        namesakes[link.span].append(link.entry.degree)
    features = Features(
        _array([(word.start, word.end) for word in question.words], np.int16, 2),
        _array([_word_features(question, n) for n in range(len(question.words))], np.float16, WORD_FEATURES),
        _array(list(mention_index), np.int16, 2),
        _array([mention_index[link.span] for link in links], np.int16),
        _array([_link_features(question, link, namesakes[link.span]) for link in links], np.float16, LINK_FEATURES),
        _link_context(proposal),
        _predicate_match(question, predicates),
        _array([_predicate_features(predicate) for predicate in predicates], np.float16, PREDICATE_FEATURES),
        _array(list(steps), np.int16, 3),
        _array(candidate_links, np.int16, MAX_ARMS),
        _array(candidate_steps, np.int16, MAX_ARMS + 1),
        _array([_shape(candidate) for candidate in proposal.candidates], np.int16),
        _array([_candidate_features(candidate) for candidate in proposal.candidates], np.float16, CANDIDATE_FEATURES),
    )
    return Sample(question.text, [wording(predicate) for predicate in predicates], features)


def _array(rows: list[Any], dtype: type, *shape: int) -> Array:
    return np.array(rows, dtype).reshape(len(rows), *shape)


def _placed_steps(candidate: Candidate) -> list[tuple[Span, int, int]]:
    is_join, has_hop = len(candidate.arms) > 1, candidate.hop is not None
    placed = [(link.span, step, 3 if is_join else int(has_hop)) for link, step in candidate.arms]
    if candidate.hop is not None:
        placed.append((placed[-1][0], candidate.hop, 4 if is_join else 2))
    return placed


def _shape(candidate: Candidate) -> int:
    if not candidate.arms:
        return len(candidate.links)
    return MAX_ARMS + 2 * (len(candidate.arms) - 1) + (candidate.hop is not None)


def _candidate_features(candidate: Candidate) -> tuple[float, ...]:
    if not candidate.arms:
        return (0,) * CANDIDATE_FEATURES
    count = candidate.tails.count or 100  # a hub's sample missed the step
    turns_back = candidate.hop is not None and candidate.hop ^ 1 == candidate.arms[0].step
    return math.log(min(count, 100)) / 3, count == 1, turns_back, len({arm.step for arm in candidate.arms}) == 1


def _word_features(question: Question, n: int) -> tuple[float, ...]:
    return n in question.boundaries, n + 1 in question.boundaries, is_unspaced(question.words[n].text)


def _link_features(question: Question, link: Link, namesake_degrees: list[int]) -> tuple[float, ...]:
    entry, quoted = link.entry, question.quote(link.span)
    return (
        link.similarity,
        link.similarity == 1,
        math.log(mention_size(question, link.span)) / 2,
        link.span.start in question.boundaries,
        link.span.end in question.boundaries,
        commonness(entry.key),
        entry.literal,
        entry.by_name,
        1 / (entry.rank or 1000),
        quoted in entry.spellings or quoted == entry.term.text,
        bool(link.qualifier),
        entry.degree == 0,
        math.log1p(min(entry.degree, 200)) / 4,
        (entry.degree + 1) / (max(namesake_degrees) + 1),
        entry.degree == max(namesake_degrees),
        1 / len(namesake_degrees),
        entry.key.replace(".", "").isdigit(),
        link.similarity < 1 and all(word.text in entry.key for word in question.words[slice(*link.span)]),
    )


def _link_context(proposal: Proposal) -> Array:
    words = proposal.question.words
    context = np.zeros((len(proposal.links), len(words), 2), np.float16)
    for row, link in zip(context, proposal.links, strict=True):
        if link.qualifier:
            row[:, 0] = [word.text in link.qualifier for word in words]
        for other in proposal.links:
            if (link.entry.term.id, other.entry.term.id) in proposal.adjacent:
                row[slice(*other.span), 1] = other.similarity
        row[slice(*link.span)] = 0
    return context


def _predicate_features(predicate: Predicate) -> tuple[float, ...]:
    words = predicate_words(predicate.name)
    return 1 / max(1, len(words)), predicate.gives_type, bool(words) and is_unspaced(words[0])


def _predicate_match(question: Question, predicates: list[Predicate]) -> Array:
    """How well each word of the question matches some word of each predicate's name, or of its topic."""
    asked = [word.text for word in question.words]
    match = np.zeros((len(predicates), len(asked), MATCH_CHANNELS), np.float16)
    if not match.size:
        return match
    names = [predicate_words(predicate.name) or ("",) for predicate in predicates]
    topics = [predicate_words(predicate_topic(predicate.text)) or ("",) for predicate in predicates]
    name_words, name_starts = _word_similarity(names, asked)
    match[..., 0] = np.maximum.reduceat(name_words, name_starts)
    match[..., 2] = np.maximum.reduceat(*_word_similarity(topics, asked))
    # Two words in a row in both, or a name's only word.
    pairs = np.minimum(name_words[:-1, :-1], name_words[1:, 1:])
    pairs[name_starts[1:] - 1] = 0
    phrase = np.maximum(np.pad(pairs, ((0, 1), (0, 1))), np.pad(pairs, ((0, 1), (1, 0))))
    is_single = np.array([len(name) == 1 for name in names])[:, None]
    match[..., 1] = np.where(is_single, match[..., 0], np.maximum.reduceat(phrase, name_starts))
    return match


def _word_similarity(names: list[tuple[str, ...]], asked: list[str]) -> tuple[Array, Array]:
    """A row for each word of each name, and where each name's rows start. A shared stem counts, as in direct(or|ed)."""
    words = [word for name in names for word in name]
    shared = process.cdist(words, asked, scorer=Prefix.similarity, dtype=np.float32)
    longer = np.maximum.outer([len(word) for word in words], [len(word) for word in asked])
    similarity = np.where((shared >= 4) | (shared == longer), shared / longer, 0)
    return similarity, np.cumsum([0, *map(len, names[:-1])])
