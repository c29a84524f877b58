"""Link mentions to the KB's terms: by exact key, and by full-text search as the fallback."""

import dataclasses
import math
import re
from collections import Counter
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from graphqa.stages.mentions import Question, Span, commonness
from graphqa.store.graph import NAMESAKES_KEPT, Entry, Graph, Step
from graphqa.text import is_unspaced, key_of, local_name, split_qualifier, word_texts

_EXACT_LINKS = 16
_NEAR_LINKS = 5
_SEARCH_HITS = 20
_SINGULAR = 0.95
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    entry: Entry
    span: Span
    similarity: float  # of the mention to the entry's key; 1 is exact
    qualifier: frozenset[str]  # the words that tell the term from its namesakes
    prior: float  # a cheap guess that decides only what the model gets to see


@dataclass(frozen=True, slots=True)
class Linked:
    question: Question
    links: list[Link]
    named_steps: list[Step]  # of the predicates that the question names outright
    other_names: dict[int, str] = dataclasses.field(default_factory=dict)  # of those that it calls by another name


def link_exactly(graph: Graph, question: Question) -> Linked:
    named = graph.named_steps(list(question.mentions))
    matches = _singulars(question) | {key: (span, 1.0) for key, span in question.mentions.items()}
    links = links_to(graph, question, named, matches)
    other_names = _other_names(graph, question, links)
    named += [2 * number + backward for number in other_names for backward in (0, 1)]
    return Linked(question, _shortlist(links, _EXACT_LINKS), named, other_names)


def link_nearly(graph: Graph, exact: Linked) -> Linked:
    """Add names that the question gives in part, or with a slip."""
    question, clauses = exact.question, _search_clauses(exact.question)
    keys = [key for key in graph.search(clauses, _SEARCH_HITS) if key not in question.mentions] if clauses else []
    matches = {key: match for key in keys if (match := _nearest_mention(question, key))}
    linked = {link.entry.term.id for link in exact.links}
    links = links_to(graph, question, exact.named_steps, matches) if matches else []
    near = _shortlist([link for link in links if link.entry.term.id not in linked], _NEAR_LINKS)
    return dataclasses.replace(exact, links=exact.links + near)


def mention_size(question: Question, span: Span) -> float:
    """Roughly in Chinese characters, so that both languages weigh alike."""
    return sum(
        min(2.5, 0.6 + len(word.text) * 0.4) - 0.5 * word.text.isascii() for word in question.words[slice(*span)]
    )


def links_to(
    graph: Graph,
    question: Question,
    named: list[Step],
    matches: dict[str, tuple[Span, float]],
    kept: int = NAMESAKES_KEPT,
) -> list[Link]:
    """`matches` gives each key's mention, and how alike the two are."""
    clues = [segment for segment in question.segments if len(segment) > 1]
    links = []
    for entry in graph.entries(list(matches), clues, named, kept):
        span, similarity = matches[entry.key]
        qualifier = frozenset(() if entry.literal else word_texts(split_qualifier(local_name(entry.term.text))[1]))
        outside = {word.text for n, word in enumerate(question.words) if not span.start <= n < span.end}
        prior = (
            2.2 * math.log(mention_size(question, span)) * similarity**2
            + 1.0 * question.is_whole(span)
            - 2.0 * commonness(entry.key)
            + 0.3 * math.log1p(min(entry.degree, 100))
            - 3.0 * (entry.degree == 0)
            + 1.0 * min(entry.named_steps, 1)
            + 0.5 * min(len(qualifier & outside), 4)
            + 0.3 * (entry.by_name or entry.rank == 1)
            - 3.0 * (1 - similarity)
        )
        links.append(Link(entry, span, similarity, qualifier, prior))
    return links


def _shortlist(links: list[Link], size: int) -> list[Link]:
    """The best link of each term. Each further namesake counts for less, so that one name can't fill the list."""
    best: dict[int, tuple[float, Link]] = {}
    namesakes: Counter[Span] = Counter()
    for link in sorted(links, key=lambda link: (-link.prior, link.entry.term.id)):
        if link.entry.term.id not in best:
            best[link.entry.term.id] = link.prior - 0.4 * namesakes[link.span], link
            namesakes[link.span] += 1
    return [link for _, link in sorted(best.values(), key=lambda pair: -pair[0])[:size]]


def _singulars(question: Question) -> dict[str, tuple[Span, float]]:
    """A KB says `City` and `comedy` where a question says cities and comedies."""
    return {
        key.removesuffix(plural) + singular: (span, _SINGULAR)
        for key, span in question.mentions.items()
        if key.endswith("s") and span.end - span.start <= 3 and len(question.words[span.end - 1].text) > 3
        for plural, singular in (("s", ""), ("es", ""), ("ies", "y"))
        if key.endswith(plural)
    }


def _other_names(graph: Graph, question: Question, links: list[Link]) -> dict[int, str]:
    """Ranked aliases are left out: they come from an entity linker's table, where a predicate is there by chance."""
    aliases = [link for link in links if not link.entry.rank and link.entry.key != key_of(link.entry.term.name)]
    behind = graph.predicates_behind([link.entry.term for link in aliases])
    aliases.sort(key=lambda link: link.span.end - link.span.start)
    return {number: question.quote(link.span) for link in aliases for number in behind[link.entry.term.id]}


def _search_clauses(question: Question) -> list[str]:
    """Lucene clauses of letters and digits alone. Chinese is indexed as pairs of characters."""
    words = [word.text for word in question.words]
    clauses = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if is_unspaced(word):
            clauses += [word + following] if is_unspaced(following) else []
        elif word.isalnum():
            clauses += [word, f"{word}~1"] if word.isalpha() and 5 <= len(word) <= 30 else [word]
    # Lucene allows 1,024 clauses, and a fuzzy one stands for up to 50.
    fuzzy = [clause for clause in clauses if "~" in clause][:12]
    return list(dict.fromkeys([clause for clause in clauses if "~" not in clause] + fuzzy))


def _nearest_mention(question: Question, key: str) -> tuple[Span, float] | None:
    numbers, asked = set(_DIGITS.findall(key)), set(_DIGITS.findall(" ".join(word.text for word in question.words)))
    if numbers and asked and not (numbers <= asked or asked <= numbers):
        return None  # Room 12 is no slip for Room 13
    mention, score, _ = process.extract(key, list(question.mentions), scorer=fuzz.ratio, limit=1)[0]
    span = question.mentions[mention]
    is_part = mention in key and question.is_whole(span)
    return (span, score / 100) if mention_size(question, span) >= 2 and score >= (35 if is_part else 60) else None
