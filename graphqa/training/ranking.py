"""Train the default scorer, and calibrate it."""

import itertools
import random
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from graphqa.model.batch import Batch, collate
from graphqa.model.encoder import Tokens
from graphqa.model.features import is_refusal
from graphqa.model.network import IMPOSSIBLE
from graphqa.model.scorer import Scorer
from graphqa.stages.readings import OUTCOMES
from graphqa.training.examples import ABSENT, FINAL, RIGHT, ROW_WEIGHTS, Example
from graphqa.training.loop import Figures, Task, shuffled_batches
from graphqa.training.recipe import Recipe

Inputs = tuple[Tokens, Batch, Tensor, Tensor, list[int]]

_CALIBRATED_FROM = 300  # held-out questions


class Ranking(Task):
    def __init__(self, scorer: Scorer, recipe: Recipe, examples: list[Example], dev: dict[str, list[Example]]) -> None:
        super().__init__()
        self.network = scorer.network
        self._scorer, self._recipe, self._examples, self._dev = scorer, recipe, examples, dev
        everything = itertools.chain(examples, *dev.values())
        wordings = sorted({wording for example in everything for wording in example.sample.wordings})
        self._rows = {wording: n for n, wording in enumerate(wordings)}
        self._vectors = scorer.vectors(wordings)

    def groups(self) -> list[dict[str, Any]]:
        head = [weights for name, weights in self.network.named_parameters() if not name.startswith("top.")]
        top = list(self.network.top.parameters())
        return [{"params": top, "lr": self._recipe.encoder_rate}, {"params": head, "lr": self._recipe.head_rate}]

    def batches(self, rng: random.Random) -> list[list[Example]]:
        return shuffled_batches(self._examples, self._recipe.batch_size, lambda e: len(e.sample.features[0]), rng)

    def collate(self, items: list[Example]) -> Inputs:
        samples = [example.sample for example in items]
        tokens = self._scorer.base.tokenize([sample.text for sample in samples])
        rows = torch.tensor(
            [self._rows[wording] for sample in samples for wording in sample.wordings], dtype=torch.long
        )
        labels = pad_sequence([torch.from_numpy(example.labels) for example in items], True, ABSENT)
        batch = collate([sample.features for sample in samples], tokens.offsets)
        return tokens, batch, rows, labels.permute(0, 2, 1, 3).flatten(2), [len(example.labels) for example in items]

    def forward(self, inputs: Inputs) -> Tensor:
        logits, labels = self._logits(inputs)
        return (_surprise(logits[:, None], labels) * logits.new_tensor(ROW_WEIGHTS)).sum(-1).mean()

    def measure(self) -> Figures:
        """For each source, the share of held-out questions whose first candidate is right."""
        figures: Figures = {}
        for name, examples in self._dev.items():
            hits = []
            for logits, labels, _ in self._held_out(examples):
                first = logits.masked_fill(labels == ABSENT, IMPOSSIBLE).argmax(-1, keepdim=True)
                hits += (labels.gather(-1, first)[:, 0] == RIGHT).tolist()
            figures |= {name: fmean(hits)} if hits else {}
        return figures

    @torch.no_grad()
    def calibration(self, examples: Sequence[Example]) -> dict[str, float]:
        """The temperature and the bias of refusals under which these held-out questions' labels are likeliest."""
        if len(examples) < _CALIBRATED_FROM:
            return {}
        self.eval()
        scored = list(self._held_out(examples))

        def surprise(setting: tuple[float, float]) -> float:
            temperature, bias = setting
            return sum(
                float(_surprise((logits + bias * refusals) / temperature, labels).sum())
                for logits, labels, refusals in scored
            )

        bias, temperature = 0.0, 1.0
        for _ in range(2):
            temperature, _ = min(((tenths / 10, bias) for tenths in range(7, 26)), key=surprise)
            _, bias = min(((temperature, quarters / 4) for quarters in range(-12, 13)), key=surprise)
        return {"temperature": temperature, "refusal_bias": bias}

    def _held_out(self, examples: Sequence[Example]) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """Logits, final labels, and which candidates are refusals."""
        for start in range(0, len(examples), 64):
            inputs = self.collate(list(examples[start : start + 64]))
            logits, labels = self._logits(inputs)
            refusals = pad_sequence(list(is_refusal(inputs[1].candidate_shape).split(inputs[-1])), True)
            yield logits, labels[:, FINAL], refusals.repeat_interleave(OUTCOMES, 1).to(logits.device)

    def _logits(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Logits [questions, candidates × outcomes], and labels with a dimension for their rows between those."""
        tokens, batch, rows, labels, sizes = inputs
        device = self._scorer.device
        states = self.network.read(*self._scorer.base.read(tokens))
        with torch.autocast(device.type, enabled=False):
            logits = self.network(batch.to(device), states, self._vectors[rows.to(device)])
        present = (torch.arange(max(sizes)) < torch.tensor(sizes)[:, None]).to(device)
        padded = logits.new_zeros(*present.shape, OUTCOMES).masked_scatter(present[..., None], logits)
        return padded.flatten(1), labels.to(device)


def _surprise(logits: Tensor, labels: Tensor) -> Tensor:
    """The negative log of the probability that goes to right candidates, or 0 where there is none."""
    right = labels == RIGHT
    total = torch.where(labels != ABSENT, logits, IMPOSSIBLE).logsumexp(-1)
    return (total - torch.where(right, logits, IMPOSSIBLE).logsumexp(-1)) * right.any(-1)
