"""A proposal as arrays: lexical and link features, and which parts each candidate is made of.

A trained model depends on every number here, so a change needs a new model format and a migration.
"""

import math
from collections import defaultdict
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Prefix

from graphqa.pattern import Predicate
from graphqa.stages.candidates import predicate_words
from graphqa.stages.linking import Link, mention_size
from graphqa.stages.mentions import Question, Span, commonness
from graphqa.stages.quantities import Quantity
from graphqa.stages.readings import HOPS, MAX_ARMS, OUTCOMES, Candidate, Proposal, Verb
from graphqa.store.graph import Profile
from graphqa.store.schema import predicate_topic
from graphqa.text import is_unspaced, spell_out

Array = NDArray[Any]

WORD_FEATURES = 3
LINK_FEATURES = 23
MATCH_CHANNELS = 3  # a predicate's word, its phrase, its topic
PREDICATE_FEATURES = 14
CANDIDATE_FEATURES = 9 + len(Verb)
REACH = 12  # words further than this from a mention are equally far
_NO_MENTION = Span(-REACH - 1, -REACH)
_PREPOSITIONS = {"in", "at", "to", "for", "from", "on", "with", "于", "在", "自"}


class Place(IntEnum):
    """Where a step stands in its candidate."""

    ONLY_ARM = 0
    ARM_BEFORE_HOP = 1
    SECOND_HOP = 2
    ARM_OF_JOIN = 3
    HOP_AFTER_JOIN = 4
    THIRD_HOP = 5
    SECOND_HOP_BACK = 6  # by the predicate that it came by, as to a co-author
    THIRD_HOP_BACK = 7
    HOP_AFTER_MOVE = 8
    HOP_FROM_ALL = 9
    LATE_ARM = 10
    MEASURE = 11  # and on, one for each verb from GREATEST


ROLES = 2 * (Place.MEASURE + len(Verb) - Verb.GREATEST)  # each place, both ways
# Refusals by their terms; arms with and without a hop; a lacking arm; moves from no, one or two terms.
_LACKING_SHAPE = 3 * MAX_ARMS
SHAPES = _LACKING_SHAPE + 4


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
    candidate_links: Array  # [C, the most links of one]; a quantity counts as a link
    candidate_steps: Array  # [C, the most steps of one]
    candidate_shape: Array  # [C]
    candidate_features: Array  # [C, CANDIDATE_FEATURES]
    candidate_outcomes: Array  # [C, OUTCOMES]


class Sample(NamedTuple):
    """What the network reads for one question."""

    text: str
    wordings: list[str]  # of the P predicates
    features: Features


def wording(predicate: Predicate) -> str:
    name, topic = spell_out(predicate.name[:200]), predicate_topic(predicate.text)
    return f"{topic}: {name}" if topic else name


def describe(proposal: Proposal) -> Sample:
    question, links, candidates = proposal.question, proposal.links, proposal.candidates
    predicates = list(proposal.predicates.values())
    others = (move.other for candidate in candidates for move in candidate.moves)
    quantities = list(dict.fromkeys(other for other in others if isinstance(other, Quantity)))
    parts: list[Link | Quantity] = [*links, *quantities]
    mentions = {span: n for n, span in enumerate(dict.fromkeys(part.span for part in parts))} or {_NO_MENTION: 0}
    link_index = {part: n for n, part in enumerate(parts)}
    predicate_index = {predicate.id: n for n, predicate in enumerate(predicates)}

    steps: dict[tuple[Span, int, int], int] = {}
    candidate_steps = [[steps.setdefault(placed, len(steps)) for placed in _placed_steps(c)] for c in candidates]
    candidate_links = [
        [link_index[part] for part in (*c.start, *(move.other for move in c.moves)) if part] for c in candidates
    ]
    step_rows = [
        (mentions.setdefault(span, len(mentions)), predicate_index[step // 2], 2 * place + step % 2)
        for span, step, place in steps
    ]

    namesakes: dict[Span, list[int]] = defaultdict(list)
    for link in links:
        namesakes[link.span].append(link.entry.degree)
    link_features = [_link_features(question, link, namesakes[link.span]) for link in links]
    features = Features(
        _array([(word.start, word.end) for word in question.words], np.int16, 2),
        _array([_word_features(question, n) for n in range(len(question.words))], np.float16, WORD_FEATURES),
        _array(list(mentions), np.int16, 2),
        _array([mentions[part.span] for part in parts], np.int16),
        _array(link_features + [_quantity_features(quantity) for quantity in quantities], np.float16, LINK_FEATURES),
        _link_context(proposal, len(parts)),
        _predicate_match(question, predicates),
        _array(
            [(*_name_features(p), *_profile_features(proposal.profiles.get(p.id))) for p in predicates],
            np.float16,
            PREDICATE_FEATURES,
        ),
        _array(step_rows, np.int16, 3),
        _ragged(candidate_links),
        _ragged(candidate_steps),
        _array([_shape(candidate) for candidate in candidates], np.int16),
        _candidate_features(proposal),
        _array([candidate.outcomes for candidate in candidates], np.bool_, OUTCOMES),
    )
    return Sample(question.text, [wording(predicate) for predicate in predicates], features)


def is_refusal(shapes: Any) -> Any:
    return (shapes < MAX_ARMS) | (shapes == _LACKING_SHAPE)


def _array(rows: list[Any], dtype: type, *shape: int) -> Array:
    return np.array(rows, dtype).reshape(len(rows), *shape)


def _ragged(rows: list[list[int]]) -> Array:
    width = max([1, *map(len, rows)])
    return _array([row + [-1] * (width - len(row)) for row in rows], np.int16, width)


def _placed_steps(candidate: Candidate) -> list[tuple[Span, int, int]]:
    """Each step, with the mention that it is read from."""
    start, arms, hop, _, moves, _ = candidate
    first = Place.ARM_OF_JOIN if len(arms) > 1 else Place.ONLY_ARM if hop is None else Place.ARM_BEFORE_HOP
    placed: list[tuple[Span, int, int]] = [(link.span, step, first) for link, step in arms]
    span = start[-1].span if start else _NO_MENTION
    if hop is not None:
        second = Place.SECOND_HOP_BACK if hop ^ 1 == arms[0].step else Place.SECOND_HOP
        placed.append((span, hop, Place.HOP_AFTER_JOIN if len(arms) > 1 else second))
    for n, (verb, step, other, _) in enumerate(moves):
        if step is None:
            continue
        if verb is Verb.WITH and other:
            placed.append((other.span, step ^ 1, Place.ARM_OF_JOIN if hop is None else Place.LATE_ARM))
        elif verb not in HOPS:
            placed.append((other.span if other else span, step, Place.MEASURE + verb - Verb.GREATEST))
        elif n:
            placed.append((span, step, Place.HOP_AFTER_MOVE))
        elif hop is None:
            placed.append((span, step, Place.SECOND_HOP if arms else Place.HOP_FROM_ALL))
        else:
            placed.append((span, step, Place.THIRD_HOP_BACK if step ^ 1 == hop else Place.THIRD_HOP))
    return placed


def _shape(candidate: Candidate) -> int:
    if candidate.lacking:
        return _LACKING_SHAPE
    if not candidate.arms:
        return len(candidate.start) + (_LACKING_SHAPE + 1) * bool(candidate.moves)
    return MAX_ARMS + 2 * (len(candidate.arms) - 1) + (candidate.hop is not None)


def _candidate_features(proposal: Proposal) -> Array:
    rows = np.zeros((len(proposal.candidates), CANDIDATE_FEATURES), np.float32)
    for row, candidate in zip(rows, proposal.candidates, strict=True):
        _, arms, hop, tails, moves, lacking = candidate
        if lacking:
            row[4:6] = bool(proposal.profiles), arms[0].step in proposal.named_steps
        elif arms:
            count = tails.count or 100  # a hub's sample missed the step
            turns_back, is_one_step = hop == arms[0].step ^ 1, len(arms) == 1 or len({arm.step for arm in arms}) == 1
            row[:4] = math.log(min(count, 100)) / 3, count == 1, turns_back, is_one_step
        elif not moves:
            row[6] = bool(proposal.profiles)
        if moves:
            row[7] = len(moves) > 1 and moves[0].step == moves[1].step
            row[8] = moves[-1].verb is Verb.IS and _can_end_at(proposal, candidate)
            for move in moves:
                row[9 + move.verb] += 1
    return rows.astype(np.float16)


def _can_end_at(proposal: Proposal, candidate: Candidate) -> bool:
    """Whether the term that a yes or no hangs on is of the kind that the walk reaches."""
    return any(step ^ 1 in proposal.steps[candidate.links[-1]] for step in candidate.chain[-1:])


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
        entry.term.name[:1].isupper() and quoted[:1].islower() and question.text[1:] != question.text[1:].lower(),
        *(0, 0, 0, 0),
    )


def _quantity_features(quantity: Quantity) -> tuple[float, ...]:
    dates = quantity.amount.dates
    is_year = dates is not None and (dates[1] - dates[0]).days >= 364
    return (
        *(0,) * (LINK_FEATURES - 4),
        1,
        is_year and 1400 < quantity.amount.numbers[0] < 2100,
        bool(dates) and not is_year,
        bool(quantity.unit),
    )


def _link_context(proposal: Proposal, rows: int) -> Array:
    words = proposal.question.words
    context = np.zeros((rows, len(words), 2), np.float16)
    for row, link in zip(context, proposal.links, strict=False):
        if link.qualifier:
            row[:, 0] = [word.text in link.qualifier for word in words]
        for other in proposal.links:
            if (link.entry.term.id, other.entry.term.id) in proposal.adjacent:
                row[slice(*other.span), 1] = other.similarity
        row[slice(*link.span)] = 0
    return context


def _profile_features(profile: Profile | None) -> tuple[float, ...]:
    if profile is None:
        return (0,) * 7
    fans = [math.log(min(max(fan, 1), 20)) / 2 for fan in (profile.objects, profile.subjects)]
    return 1, profile.numbers, profile.dates, profile.years, profile.unit is not None, *fans


def _name_features(predicate: Predicate) -> tuple[float, ...]:
    """A name's vector says little of the small words that give its direction, as in `parent_of` and `has_parent`."""
    words = predicate_words(predicate.name) or ("",)
    direction = words[-1] == "of", words[-1] == "by" or words[0] == "被", words[-1] in _PREPOSITIONS, words[0] == "has"
    return 1 / len(words), predicate.gives_type, is_unspaced(words[0]), *direction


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
