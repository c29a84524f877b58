"""Give each candidate of a question its probability."""

import itertools
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from graphqa.errors import ModelError
from graphqa.model.batch import Encoded, collate
from graphqa.model.encoder import BaseEncoder
from graphqa.model.features import Array, Sample, describe
from graphqa.model.files import WEIGHTS, Manifest, fetch_base
from graphqa.model.network import Network
from graphqa.stages.candidates import Proposal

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


class Scorer:
    def __init__(self, manifest: Manifest, device: str | None = None) -> None:
        """An untrained scorer."""
        self.manifest = manifest
        self.device = choose_device(device)
        self.base = _base_encoder(fetch_base(manifest), manifest.tuned_layers, self.device)
        self.network = Network(self.base.copy_top(), self.base.width).to(self.device).eval()
        self._vectors: dict[str, Tensor] = {}

    @classmethod
    def load(cls, folder: Path, device: str | None = None) -> "Scorer":
        scorer = cls(Manifest.read(folder), device)
        try:
            scorer.network.load_state_dict(load_file(folder / WEIGHTS))
        except (OSError, RuntimeError, SafetensorError) as error:
            raise ModelError(f"{folder / WEIGHTS} is missing or damaged; copy or train the model again.") from error
        return scorer

    def save(self, folder: Path) -> None:
        partial = folder / f"{WEIGHTS}.part"
        partial.write_bytes(save({name: value.half().cpu() for name, value in self.network.state_dict().items()}))
        partial.replace(folder / WEIGHTS)
        self.manifest.write(folder)

    @torch.inference_mode()
    def score(self, proposals: Sequence[Proposal]) -> list[Array]:
        samples = [describe(proposal) for proposal in proposals if proposal.links]
        logits = iter(self.logits(samples, self.encode(samples)) if samples else [])
        # With nothing linked, the one candidate is the refusal.
        return [next(logits).softmax(0).cpu().numpy() if p.links else np.ones(1, np.float32) for p in proposals]

    def logits(self, samples: Sequence[Sample], encoded: Sequence[Encoded]) -> list[Tensor]:
        batch = collate(encoded, self.vectors([wording for sample in samples for wording in sample.wordings]))
        return list(self.network(batch).split([len(sample.features.candidate_shape) for sample in samples]))

    @torch.no_grad()
    def encode(self, samples: Sequence[Sample]) -> list[Encoded]:
        tokens = self.base.read([sample.text for sample in samples])
        lengths = [sum(encoding.attention_mask) for encoding in tokens.encodings]
        return [
            Encoded(sample.features, states[:length], np.array(encoding.offsets[:length]))
            for sample, states, encoding, length in zip(samples, tokens.states, tokens.encodings, lengths, strict=True)
        ]

    @torch.no_grad()
    def vectors(self, wordings: Sequence[str]) -> Tensor:
        if len(self._vectors) > _CACHED_VECTORS:
            self._vectors = {}
        cache = self._vectors
        missing = iter(sorted({wording for wording in wordings if wording not in cache}, key=lambda w: (len(w), w)))
        while chunk := list(itertools.islice(missing, 64)):
            cache.update(zip(chunk, self.base.embed(chunk), strict=True))
        if not wordings:
            return torch.zeros(0, self.base.width, device=self.device)
        return torch.stack([cache[wording] for wording in wordings])
