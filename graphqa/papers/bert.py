"""The encoder under each of the papers' models, and the parts' files."""

import copy
from abc import ABC
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import peft
import torch
import transformers
from safetensors import SafetensorError
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from graphqa.errors import ModelError
from graphqa.model.features import Array
from graphqa.model.files import Manifest, fetch_base
from graphqa.papers.presets import Preset, presets_of

Text = str | tuple[str, str]
M = TypeVar("M", bound="BertModule")

MAX_TOKENS = 96


class Inputs(NamedTuple):
    ids: Tensor
    types: Tensor
    mask: Tensor
    offsets: list[Array]


class Bert(nn.Module):
    def __init__(self, folder: Path, adapter_rank: int | None) -> None:
        super().__init__()
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(MAX_TOKENS)
        self._tokenizer.enable_padding()
        base = _pretrained(folder)
        self.width: int = base.config.hidden_size
        if adapter_rank is None:
            self.model = copy.deepcopy(base).requires_grad_(True)
        else:
            words = base.get_input_embeddings()  # most of the weights, and frozen, so every part shares them
            config = peft.LoraConfig(r=adapter_rank, lora_alpha=2 * adapter_rank, target_modules="all-linear")
            self.model = peft.get_peft_model(copy.deepcopy(base, {id(words): words}), config)

    def tokenize(self, texts: Sequence[Text]) -> Inputs:
        encodings = self._tokenizer.encode_batch(list(texts))
        rows = ([e.ids for e in encodings], [e.type_ids for e in encodings], [e.attention_mask for e in encodings])
        ids, types, mask = (torch.from_numpy(np.array(row)) for row in rows)
        return Inputs(ids, types, mask, [np.array(e.offsets) for e in encodings if e.n_sequences == 1])

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Each token's state, and which tokens are there."""
        ids, types, mask = (tensor.to(self.model.device) for tensor in inputs[:3])
        return self.model(input_ids=ids, token_type_ids=types, attention_mask=mask).last_hidden_state, mask.bool()


class BertModule(nn.Module, ABC):
    def __init__(self, bert: Bert) -> None:
        super().__init__()
        self.bert = bert

    def groups(self, preset: Preset) -> list[dict[str, Any]]:
        head = [weights for name, weights in self.named_parameters() if not name.startswith("bert.")]
        encoder = [weights for weights in self.bert.parameters() if weights.requires_grad]
        return [{"params": encoder, "lr": preset.rate}, {"params": head, "lr": preset.head_rate}]


@dataclass(frozen=True)
class Parts:
    """A model folder of the papers' systems: one file of weights for each part."""

    folder: Path
    manifest: Manifest
    device: torch.device

    @property
    def preset(self) -> Preset:
        return presets_of(self.manifest.system)[self.manifest.training["preset"]]

    def bert(self) -> Bert:
        return Bert(fetch_base(self.manifest), self.manifest.training["adapter_rank"])

    def load(self, name: str, module: M) -> M:
        file = self.folder / f"{name}.safetensors"
        try:
            weights = load_file(file)
            if weights.keys() != {key for key, value in module.named_parameters() if value.requires_grad}:
                raise KeyError
            module.load_state_dict(weights, strict=False)
        except (OSError, KeyError, RuntimeError, SafetensorError) as error:
            raise damaged(file) from error
        if isinstance(module.bert.model, peft.PeftModel):
            module.bert.model = module.bert.model.merge_and_unload()
        return module.to(self.device).eval()


def damaged(file: Path) -> ModelError:
    return ModelError(f"{file} is missing or damaged; copy or train the model again.")


@lru_cache(maxsize=1)
def _pretrained(folder: Path) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers.AutoModel.from_pretrained(folder, add_pooling_layer=False, dtype=torch.float32)
