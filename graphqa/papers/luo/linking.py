"""Algorithm 1: from the tagger's labels to candidate entities."""

import dataclasses
from collections.abc import Sequence

from graphqa.stages.linking import Link, links_to
from graphqa.stages.mentions import Question, Span
from graphqa.store.graph import Graph
from graphqa.text import key_of

_SLIDES = (0, 1, -1, 2, -2)
_NAMESAKES = 400


def last_span(positive: Sequence[bool]) -> Span | None:
    """A word between two positive ones is positive too, and of several runs the last is kept."""
    padded = [False, *positive, False]
    filled = [n for n, word in enumerate(positive) if word or (padded[n] and padded[n + 2])]
    if not filled:
        return None
    return Span(next(n for n in reversed(filled) if n - 1 not in filled), filled[-1] + 1)


def link(graph: Graph, question: Question, span: Span | None) -> list[Link]:
    """The entities of the first window that names any, those with the most facts first."""
    for window in [Span(span.start + slide, span.end + slide) for slide in _SLIDES] if span else []:
        if window.start >= 0 and window.end <= len(question.words) and (key := key_of(question.quote(window))):
            found = links_to(graph, question, [], {key: (window, 1.0)}, _NAMESAKES)
            if links := [each for each in found if each.entry.degree and not each.entry.literal]:
                links.sort(key=lambda each: (-each.entry.degree, each.entry.term.id))
                return [dataclasses.replace(each, prior=-n / _NAMESAKES) for n, each in enumerate(links)]
    return []
