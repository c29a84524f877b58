"""Several questions' features as one set of tensors. Words are padded; every other part is laid end to end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from graphqa.model.features import Array, Features


class Batch(NamedTuple):
    pooling: Tensor  # [questions, words, tokens]
    word_features: Tensor
    word_padding: Tensor
    mentions: Tensor
    mention_question: Tensor
    link_mention: Tensor
    link_features: Tensor
    link_context: Tensor
    predicate_question: Tensor
    predicate_match: Tensor
    predicate_features: Tensor
    step_mention: Tensor
    step_predicate: Tensor
    step_role: Tensor
    candidate_question: Tensor
    candidate_links: Tensor
    candidate_steps: Tensor
    candidate_shape: Tensor
    candidate_features: Tensor
    candidate_outcomes: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device, non_blocking=True) for tensor in self))


def collate(parts: Sequence[Features], token_offsets: Sequence[Array]) -> Batch:
    """`token_offsets` has the characters of each question's tokens."""
    word_counts = np.array([len(part.word_offsets) for part in parts])
    words = word_counts.max()

    def tensor(array: Array) -> Tensor:
        kind = {"f": torch.float32, "b": torch.bool}.get(array.dtype.kind, torch.int64)
        return torch.from_numpy(array).to(kind)

    def joined(arrays: Sequence[Array]) -> Tensor:
        return tensor(np.concatenate(arrays))

    def by_word(arrays: Sequence[Array]) -> Tensor:
        padded = np.zeros((sum(map(len, arrays)), words, arrays[0].shape[2]), np.float32)
        for array, end in zip(arrays, np.cumsum([len(array) for array in arrays]), strict=True):
            padded[end - len(array) : end, : array.shape[1]] = array
        return tensor(padded)

    def owner(arrays: Sequence[Array]) -> Tensor:
        return tensor(np.repeat(np.arange(len(arrays)), [len(array) for array in arrays]))

    def shifted(indices: Sequence[Array], into: Sequence[Array]) -> Tensor:
        starts = np.cumsum([0, *map(len, into[:-1])])
        return joined([np.where(i < 0, -1, i.astype(np.int64) + n) for i, n in zip(indices, starts, strict=True)])

    def widened(tables: Sequence[Array]) -> list[Array]:
        width = max(table.shape[1] for table in tables)
        return [np.hstack([table, np.full((len(table), width - table.shape[1]), -1, np.int16)]) for table in tables]

    column = dict(zip(Features._fields, zip(*parts, strict=True), strict=True))
    steps = column["steps"]
    return Batch(
        pooling=tensor(pooling(column["word_offsets"], token_offsets)),
        word_features=by_word([array[None] for array in column["word_features"]]),
        word_padding=tensor(np.arange(words) >= word_counts[:, None]),
        mentions=joined(column["mentions"]),
        mention_question=owner(column["mentions"]),
        link_mention=shifted(column["link_mention"], column["mentions"]),
        link_features=joined(column["link_features"]),
        link_context=by_word(column["link_context"]),
        predicate_question=owner(column["predicate_match"]),
        predicate_match=by_word(column["predicate_match"]),
        predicate_features=joined(column["predicate_features"]),
        step_mention=shifted([array[:, 0] for array in steps], column["mentions"]),
        step_predicate=shifted([array[:, 1] for array in steps], column["predicate_match"]),
        step_role=joined([array[:, 2] for array in steps]),
        candidate_question=owner(column["candidate_shape"]),
        candidate_links=shifted(widened(column["candidate_links"]), column["link_mention"]),
        candidate_steps=shifted(widened(column["candidate_steps"]), steps),
        candidate_shape=joined(column["candidate_shape"]),
        candidate_features=joined(column["candidate_features"]),
        candidate_outcomes=joined(column["candidate_outcomes"]),
    )


def pooling(word_offsets: Sequence[Array], token_offsets: Sequence[Array]) -> Array:
    """Weights [texts, words, tokens] that make each word the mean of the tokens that it overlaps."""
    weights = np.zeros((len(word_offsets), max(map(len, word_offsets)), max(map(len, token_offsets))), np.float32)
    for row, word, token in zip(weights, word_offsets, token_offsets, strict=True):
        overlaps = (word[:, :1] < token[:, 1]) & (token[:, 0] < word[:, 1:])
        row[: len(word), : len(token)] = overlaps / overlaps.sum(1, keepdims=True).clip(1)
    return weights
