"""The mention tagger: BERT alone, or with a BiLSTM and a CRF."""

import itertools
import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from graphqa.model.batch import pooling
from graphqa.papers.bert import Bert, BertModule, Inputs
from graphqa.papers.presets import Preset
from graphqa.stages.mentions import Question, Span
from graphqa.training.loop import Figures, Task, shuffled_batches

_OUTSIDE, _BEGINS, _INSIDE = range(3)
_LSTM_WIDTH = 128


class Sentence(NamedTuple):
    text: str
    words: Sequence[Sequence[int]]  # each one's characters
    mentions: Sequence[Sequence[int]] = ()  # each one's words

    @classmethod
    def of(cls, question: Question, mentions: Sequence[Span] = ()) -> "Sentence":
        return cls(question.text, [(word.start, word.end) for word in question.words], sorted(mentions))


class Tagged(NamedTuple):
    mentions: list[Span]
    probabilities: list[float]  # that each word is in one


class _Batch(NamedTuple):
    inputs: Inputs
    pooling: Tensor
    edges: Tensor  # whether a word starts or ends a token, since a token may span several Chinese characters
    tags: Tensor  # -1 is padding


class Tagger(BertModule):
    def __init__(self, bert: Bert, with_crf: bool) -> None:
        super().__init__(bert)
        self.lstm = nn.LSTM(bert.width + 2, _LSTM_WIDTH, batch_first=True, bidirectional=True) if with_crf else None
        self.crf = CRF(3, batch_first=True) if with_crf else None
        self.emit = nn.Linear(2 * _LSTM_WIDTH if with_crf else bert.width + 2, 3)

    def collate(self, sentences: Sequence[Sentence]) -> _Batch:
        inputs = self.bert.tokenize([sentence.text for sentence in sentences])
        words = [np.array(sentence.words) for sentence in sentences]
        edges = [
            torch.from_numpy((word[:, None] == token).any(1)) for word, token in zip(words, inputs.offsets, strict=True)
        ]
        tags = [torch.full((len(word),), _OUTSIDE) for word in words]
        for row, sentence in zip(tags, sentences, strict=True):
            for start, end in sentence.mentions:
                row[start], row[start + 1 : end] = _BEGINS, _INSIDE
        weights = torch.from_numpy(pooling(words, inputs.offsets))
        return _Batch(inputs, weights, pad_sequence(edges, True).float(), pad_sequence(tags, True, -1))

    def loss(self, batch: _Batch) -> Tensor:
        emissions = self._emissions(batch)
        tags = batch.tags.to(emissions.device)
        if self.crf is None:
            return nn.functional.cross_entropy(emissions.transpose(1, 2), tags, ignore_index=-1)
        return torch.neg(self.crf(emissions, tags.clamp(min=0), tags >= 0, "token_mean"))

    @torch.no_grad()
    def tag(self, sentences: Sequence[Sentence]) -> list[Tagged]:
        tagged = []
        for start in range(0, len(sentences), 256):
            batch = self.collate(sentences[start : start + 256])
            emissions, present = self._emissions(batch), batch.tags >= 0
            inside = 1 - emissions.softmax(-1)[..., _OUTSIDE]
            if self.crf is None:
                paths = ((emissions[..., 1:].argmax(-1) + 1) * (inside > 0.5)).tolist()
            else:
                paths = self.crf.decode(emissions, present.to(emissions.device))
            for path, row, length in zip(paths, inside.tolist(), present.sum(1).tolist(), strict=True):
                tagged.append(Tagged(_spans(path[:length]), row[:length]))
        return tagged

    def _emissions(self, batch: _Batch) -> Tensor:
        tokens, _ = self.bert(batch.inputs)
        words = torch.cat([batch.pooling.to(tokens.device) @ tokens, batch.edges.to(tokens.device)], -1)
        if self.lstm is not None:
            words = run_lstm(self.lstm, words, (batch.tags >= 0).sum(1))
        emissions: Tensor = self.emit(nn.functional.dropout(words, 0.1, self.training))
        return emissions.float()


class Tagging(Task):
    def __init__(self, tagger: Tagger, preset: Preset, train: list[Sentence], dev: list[Sentence]) -> None:
        super().__init__()
        self.model, self._preset, self._train, self._dev = tagger, preset, train, dev

    def groups(self) -> list[dict[str, Any]]:
        return self.model.groups(self._preset)

    def batches(self, rng: random.Random) -> list[list[Sentence]]:
        return shuffled_batches(self._train, self._preset.parts["tagger"].batch_size, lambda s: len(s.words), rng)

    def collate(self, items: list[Sentence]) -> _Batch:
        return self.model.collate(items)

    def forward(self, batch: _Batch) -> Tensor:
        return self.model.loss(batch)

    def measure(self) -> Figures:
        pairs = zip(self.model.tag(self._dev), self._dev, strict=True)
        hits = [tagged.mentions == list(map(tuple, gold.mentions)) for tagged, gold in pairs]
        return {"exact": fmean(hits)} if hits else {}


def run_lstm(lstm: nn.LSTM, states: Tensor, lengths: Tensor) -> Tensor:
    """Packed, so that padding changes nothing, and in float32, which is all that some devices' LSTMs take."""
    with torch.autocast(states.device.type, enabled=False):
        packed = nn.utils.rnn.pack_padded_sequence(states.float(), lengths.cpu(), True, enforce_sorted=False)
        return nn.utils.rnn.pad_packed_sequence(lstm(packed)[0], True, total_length=states.shape[1])[0]


def _spans(tags: list[int]) -> list[Span]:
    starts = [
        n for n, (last, tag) in enumerate(itertools.pairwise([_OUTSIDE, *tags])) if tag == _BEGINS or tag > last == 0
    ]
    return [Span(n, next((end for end in range(n + 1, len(tags)) if tags[end] != _INSIDE), len(tags))) for n in starts]
