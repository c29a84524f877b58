"""The pair scorer: BERT reads a question with a candidate, or alone to classify it, and a head gives one score."""

import random
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from graphqa.model.features import Array
from graphqa.papers.bert import Bert, BertModule, Inputs, Text
from graphqa.papers.presets import Part, Preset
from graphqa.training.loop import Figures, Task, half_precision, shuffled_batches

_MEASURED_RIVALS = 48
_PAIRS_PER_PASS = {"cuda": 2048, "cpu": 128}


class Pair(NamedTuple):
    text: Text
    tail_relations: Sequence[int] = ()


class Group(NamedTuple):
    """One question's right pairs, and where its wrong ones come from."""

    right: list[Pair]
    wrong: Callable[[int | None, random.Random], list[Pair]]  # draws this many, or with None, all to be measured on


class FirstToken(nn.Linear):
    """BERT's own way to classify."""

    def __init__(self, width: int) -> None:
        super().__init__(width, 1)

    def forward(self, states: Tensor, *_: Tensor) -> Tensor:
        return super().forward(nn.functional.dropout(states[:, 0], 0.1, self.training))[:, 0]


class PairScorer(BertModule):
    def __init__(self, bert: Bert, head: nn.Module | None = None) -> None:
        super().__init__(bert)
        self.head = head or FirstToken(bert.width)

    @property
    def pairs_per_pass(self) -> int:
        """Fewer for a wider encoder, to fit in memory."""
        return _PAIRS_PER_PASS.get(self.bert.model.device.type, 128) * 384 // max(384, self.bert.width)

    def groups(self, preset: Preset) -> list[dict[str, Any]]:
        encoder, head = super().groups(preset)
        embeddings = [module.weight for module in self.head.modules() if isinstance(module, nn.Embedding)]
        head["params"] = [weights for weights in head["params"] if not any(weights is other for other in embeddings)]
        return [encoder, head, {"params": embeddings, "lr": 1e-3}]

    def collate(self, pairs: Sequence[Pair]) -> tuple[Inputs, Tensor]:
        relations = np.full((len(pairs), max(len(pair.tail_relations) for pair in pairs)), -1)
        for row, pair in zip(relations, pairs, strict=True):
            row[: len(pair.tail_relations)] = pair.tail_relations
        return self.bert.tokenize([pair.text for pair in pairs]), torch.from_numpy(relations)

    def forward(self, inputs: Inputs, relations: Tensor) -> Tensor:
        states, mask = self.bert(inputs)
        with torch.autocast(states.device.type, enabled=False):  # in half precision, near scores would tie
            scores: Tensor = self.head(states.float(), mask, relations.to(states.device))
        return scores

    @torch.no_grad()
    def score(self, pairs: Sequence[Pair]) -> Array:
        order = sorted(range(len(pairs)), key=lambda n: sum(map(len, pairs[n].text)))  # like lengths spare padding
        scores, size = np.zeros(len(pairs), np.float32), self.pairs_per_pass // 2
        for start in range(0, len(order), size):
            chunk = order[start : start + size]
            with half_precision(self.bert.model.device):
                scores[chunk] = self(*self.collate([pairs[n] for n in chunk])).cpu().numpy()
        return scores

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Array:
        states, mask = self.bert(self.bert.tokenize(texts))
        return nn.functional.normalize((states * mask[..., None]).sum(1).float(), dim=-1).cpu().numpy()


def two_class_loss(scores: Tensor, is_right: Tensor, groups: Tensor) -> Tensor:
    return nn.functional.binary_cross_entropy_with_logits(scores, is_right.float())


def margin_loss(scores: Tensor, is_right: Tensor, groups: Tensor) -> Tensor:
    """Luo et al.'s equation 15, with a margin of 1. Each group has one right pair."""
    return ((1 + scores - scores[is_right][groups]).relu() * ~is_right).mean()


class PairTraining(Task):
    """With `margin_loss` each group needs a right pair. A classifier's group has one pair, right or wrong."""

    def __init__(
        self,
        scorer: PairScorer,
        preset: Preset,
        part: Part,
        loss: Callable[[Tensor, Tensor, Tensor], Tensor],
        train: list[Group],
        dev: list[Group],
    ) -> None:
        super().__init__()
        self.model, self._preset, self._part, self._loss = scorer, preset, part, loss
        self._train, self._dev = train, dev
        self.items_per_pass = max(1, scorer.pairs_per_pass // (1 + part.negatives))

    def groups(self) -> list[dict[str, Any]]:
        return self.model.groups(self._preset)

    def batches(self, rng: random.Random) -> list[list[tuple[Group, float]]]:
        seeded = [(group, rng.random()) for group in self._train]
        return shuffled_batches(seeded, self._part.batch_size, lambda item: _length(item[0]), rng)

    def collate(self, items: list[tuple[Group, float]]) -> tuple[tuple[Inputs, Tensor], Tensor, Tensor]:
        rows = []
        for n, (group, seed) in enumerate(items):
            rng = random.Random(seed)
            rows += [(pair, True, n) for pair in rng.sample(group.right, min(1, len(group.right)))]
            rows += [(pair, False, n) for pair in group.wrong(max(1, self._part.negatives), rng)]
        pairs, is_right, groups = zip(*rows, strict=True)
        return self.model.collate(pairs), torch.tensor(is_right), torch.tensor(groups)

    def forward(self, batch: tuple[tuple[Inputs, Tensor], Tensor, Tensor]) -> Tensor:
        scores = self.model(*batch[0])
        return self._loss(scores, batch[1].to(scores.device), batch[2].to(scores.device))

    def measure(self) -> Figures:
        return {"accuracy": accuracy(self.model, self._dev, not self._part.negatives)} if self._dev else {}


def listed(right: list[Pair], wrong: list[Pair]) -> Group:
    """Half of the wrong pairs are drawn from the first of the list, which should be the hardest."""

    def draw(count: int | None, rng: random.Random) -> list[Pair]:
        if count is None or count >= len(wrong):
            return wrong[: count or _MEASURED_RIVALS]
        hard = rng.sample(range(min(len(wrong), 2 * count)), count // 2)
        rest = rng.sample(sorted(set(range(len(wrong))) - set(hard)), count - len(hard))
        return [wrong[n] for n in hard + rest]

    return Group(right, draw)


def accuracy(scorer: PairScorer, groups: Sequence[Group], classifies: bool = False) -> float:
    """How often a right pair comes first, or for a classifier, how often a score has the right sign."""
    rng = random.Random(0)
    pairs = [[*group.right, *group.wrong(None, rng)] for group in groups]
    ends = np.cumsum([len(row) for row in pairs])
    scores = np.split(scorer.score([pair for row in pairs for pair in row]), ends[:-1])
    return fmean(
        (row[0] > 0) == bool(group.right) if classifies else row[::-1].argmax() >= len(row) - len(group.right)
        for row, group in zip(scores, groups, strict=True)
    )


def _length(group: Group) -> int:
    return sum(map(len, (group.right or group.wrong(1, random.Random(0)))[0].text))
