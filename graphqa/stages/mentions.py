"""Every run of a question's words that could name something."""

import logging
import math
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from graphqa.errors import InputError
from graphqa.paths import cache_dir
from graphqa.text import MAX_KEY_LENGTH, Word, fold, is_unspaced, words_of

MAX_QUESTION_LENGTH = 300
_MAX_MENTION_WORDS = 60


class Span(NamedTuple):
    """Words `start` up to `end`."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    words: list[Word]
    mentions: dict[str, Span]  # by key; a repeated one keeps its first place
    boundaries: frozenset[int]  # the places between words where a dictionary word starts or ends
    segments: list[str]  # the dictionary words

    def quote(self, span: Span) -> str:
        return self.text[self.words[span.start].start : self.words[span.end - 1].end]

    def is_whole(self, span: Span) -> bool:
        return span.start in self.boundaries and span.end in self.boundaries


def check_question(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(f"A question must be a str, not {type(text).__name__}.")
    if not (text := text.strip()):
        raise InputError("The question is empty; type one.")
    if len(text) > MAX_QUESTION_LENGTH:
        raise InputError(f"The question has {len(text):,} characters; shorten it to {MAX_QUESTION_LENGTH} at most.")
    if any("\ud800" <= char <= "\udfff" for char in text):
        raise InputError("The question is not valid Unicode; check your terminal's encoding.")
    return text


def read_question(text: str) -> Question:
    text = check_question(text)
    words = words_of(text)[:MAX_QUESTION_LENGTH]
    unspaced = [is_unspaced(word.text) for word in words]
    mentions: dict[str, Span] = {}
    for start in range(len(words)):
        key = ""
        for last in range(start, min(len(words), start + _MAX_MENTION_WORDS)):
            spaced = key and not (unspaced[last] or unspaced[last - 1])
            key += f" {words[last].text}" if spaced else words[last].text
            if len(key) > MAX_KEY_LENGTH:
                break
            mentions.setdefault(key, Span(start, last + 1))
    if not any(unspaced):
        return Question(text, words, mentions, frozenset(range(len(words) + 1)), [word.text for word in words])
    same_length = "".join(folded if len(folded := fold(char)) == 1 else char for char in text)
    segments = list(_segmenter().tokenize(same_length))
    starts = {start for _, start, _ in segments}
    boundaries = {n for n, word in enumerate(words) if word.start in starts or not unspaced[n]} | {0, len(words)}
    return Question(text, words, mentions, frozenset(boundaries), [word for word, _, _ in segments if word.isalnum()])


def commonness(key: str) -> float:
    """From 0 to about 1: how ordinary a word this is in Chinese text."""
    return math.log1p(_segmenter().FREQ.get(key, 0)) / 14 if is_unspaced(key) else 0.0


@cache
def _segmenter() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba's source predates Python 3.12
        import jieba

    jieba.setLogLevel(logging.WARNING)
    segmenter = jieba.Tokenizer()
    segmenter.tmp_dir = str(cache_dir())  # by default it trusts a file in the shared temporary folder
    segmenter.initialize()
    return segmenter
