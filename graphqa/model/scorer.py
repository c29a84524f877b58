"""Load a model, and score questions' candidates with it."""

import dataclasses
import itertools
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from graphqa.errors import ModelError
from graphqa.model.batch import collate
from graphqa.model.encoder import BaseEncoder
from graphqa.model.features import Array, describe, is_refusal
from graphqa.model.files import MODEL_FORMAT, WEIGHTS, Manifest, fetch_base
from graphqa.model.migration import from_format_1
from graphqa.model.network import Network
from graphqa.stages.readings import Proposal

_CACHED_VECTORS = 100_000


def choose_device(name: str | None) -> torch.device:
    if name in (None, "auto"):
        return torch.device("cuda" if torch.cuda.is_available() else "mps" if torch.mps.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise ModelError(f"The device {name} is not available here; use cpu, or leave the device out.") from error


@lru_cache(maxsize=2)
def _base_encoder(folder: Path, tuned_layers: int, device: torch.device) -> BaseEncoder:
    """Shared by every KB and model in the process."""
    return BaseEncoder(folder, tuned_layers).to(device)


class Encoded(NamedTuple):
    """A question as BERT read it. Every round of the search shares this."""

    states: Tensor
    offsets: Array


class Scorer:
    def __init__(self, manifest: Manifest, device: str | None = None) -> None:
        """An untrained scorer."""
        self.manifest = manifest
        self.device = choose_device(device)
        self.base = _base_encoder(fetch_base(manifest), manifest.tuned_layers, self.device)
        self.network = Network(self.base.copy_top(), self.base.width, manifest.head_width).to(self.device).eval()
        self._vectors: dict[str, Tensor] = {}

    @classmethod
    def load(cls, folder: Path, device: str | None = None) -> "Scorer":
        manifest = Manifest.read(folder)
        scorer = cls(dataclasses.replace(manifest, format=MODEL_FORMAT), device)
        try:
            weights = load_file(folder / WEIGHTS)
            scorer.network.load_state_dict(from_format_1(weights, scorer.network) if manifest.format == 1 else weights)
        except (OSError, KeyError, RuntimeError, SafetensorError) as error:
            raise ModelError(f"{folder / WEIGHTS} is missing or damaged; copy or train the model again.") from error
        return scorer

    def save(self, folder: Path) -> None:
        (folder / WEIGHTS).write_bytes(save({n: value.half().cpu() for n, value in self.network.state_dict().items()}))

    @torch.inference_mode()
    def read(self, questions: list[str]) -> list[Encoded]:
        tokens = self.base.tokenize(questions)
        states = self.network.read(*self.base.read(tokens))
        return [Encoded(row[: len(offsets)], offsets) for row, offsets in zip(states, tokens.offsets, strict=True)]

    @torch.inference_mode()
    def score(self, proposals: Sequence[Proposal], encoded: Sequence[Encoded]) -> list[Array]:
        """For each proposal, calibrated logits by candidate and outcome."""
        if not proposals:
            return []
        samples = [describe(proposal) for proposal in proposals]
        batch = collate([sample.features for sample in samples], [question.offsets for question in encoded])
        tokens = torch.nn.utils.rnn.pad_sequence([question.states for question in encoded], batch_first=True)
        vectors = self.vectors([wording for sample in samples for wording in sample.wordings])
        logits = self.network(batch.to(self.device), tokens, vectors).cpu()
        logits[:, 0] += self.manifest.refusal_bias * is_refusal(batch.candidate_shape)
        ends = np.cumsum([len(proposal.candidates) for proposal in proposals])
        return np.split((logits / self.manifest.temperature).numpy(), ends[:-1])

    @torch.no_grad()
    def vectors(self, wordings: Sequence[str]) -> Tensor:
        if len(self._vectors) > _CACHED_VECTORS:
            self._vectors = {}
        cache = self._vectors
        missing = iter(sorted({wording for wording in wordings if wording not in cache}, key=lambda w: (len(w), w)))
        while chunk := list(itertools.islice(missing, 64 if self.device.type == "cpu" else 1024)):
            cache.update(zip(chunk, self.base.embed(chunk), strict=True))
        if not wordings:
            return torch.zeros(0, self.base.width, device=self.device)
        return torch.stack([cache[wording] for wording in wordings])
