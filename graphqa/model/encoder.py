"""A BERT encoder with two tops over shared lower layers.

Predicates pass through the base model unchanged, so their vectors can be cached and mean the same on any schema.
Questions pass through a trained copy of its top layers. The layers are torch's, as transformers imports slowly.
"""

import copy
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from graphqa.errors import ModelError
from graphqa.model.features import Array

_LAYER_NAMES = {
    "self_attn.out_proj": "attention.output.dense",
    "norm1": "attention.output.LayerNorm",
    "linear1": "intermediate.dense",
    "linear2": "output.dense",
    "norm2": "output.LayerNorm",
}


class Tokens(NamedTuple):
    ids: Tensor  # [texts, tokens]
    padding: Tensor
    offsets: list[Array]  # for each text, its tokens' characters


class BaseEncoder(nn.Module):
    """The frozen part."""

    def __init__(self, folder: Path, tuned_layers: int) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_bytes())
        if config["model_type"] != "bert":
            raise ModelError(f"The base model is a {config['model_type']}; use one with BERT's architecture.")
        # Memory-mapped: a question reads few of the 250,000 word vectors.
        weights = {name.removeprefix("bert."): value for name, value in load_file(folder / "model.safetensors").items()}
        self.width: int = config["hidden_size"]
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(config["max_position_embeddings"])
        self.tokenizer.enable_padding()
        self.words = nn.Embedding.from_pretrained(weights["embeddings.word_embeddings.weight"])
        places = (
            weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.places = nn.Embedding.from_pretrained(places)
        self.norm = nn.LayerNorm(self.width, config["layer_norm_eps"])
        self.norm.load_state_dict({kind: weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias")})
        layers = [_layer(config, weights, f"encoder.layer.{n}") for n in range(config["num_hidden_layers"])]
        self.shared = nn.ModuleList(layers[:-tuned_layers])
        self.top = nn.ModuleList(layers[-tuned_layers:])
        self.requires_grad_(False).eval()

    def copy_top(self) -> nn.ModuleList:
        return copy.deepcopy(self.top).requires_grad_(True)

    def tokenize(self, texts: list[str]) -> Tokens:
        encodings = self.tokenizer.encode_batch(texts)
        return Tokens(
            torch.tensor([encoding.ids for encoding in encodings]),
            torch.tensor([encoding.attention_mask for encoding in encodings]) == 0,
            [np.array(encoding.offsets[: sum(encoding.attention_mask)]) for encoding in encodings],
        )

    @torch.no_grad()
    def read(self, tokens: Tokens) -> tuple[Tensor, Tensor]:
        """The states that the shared layers leave, and their padding."""
        ids, padding = (tensor.to(self.places.weight.device) for tensor in (tokens.ids, tokens.padding))
        states = self.norm(self.words(ids) + self.places.weight[: ids.shape[1]])
        return run_layers(self.shared, states, padding), padding

    def embed(self, texts: list[str]) -> Tensor:
        """A unit vector for each text."""
        states, padding = self.read(self.tokenize(texts))
        states = run_layers(self.top, states, padding).masked_fill(padding[..., None], 0)
        return nn.functional.normalize(states.sum(1).float(), dim=-1)


def run_layers(layers: nn.ModuleList, states: Tensor, padding: Tensor) -> Tensor:
    mask = padding if len(states) > 1 else None
    for layer in layers:
        states = layer(states, src_key_padding_mask=mask)
    return states


def _layer(config: dict[str, int], weights: dict[str, Tensor], prefix: str) -> nn.TransformerEncoderLayer:
    layer = nn.TransformerEncoderLayer(
        config["hidden_size"],
        config["num_attention_heads"],
        config["intermediate_size"],
        activation="gelu",
        layer_norm_eps=config["layer_norm_eps"],
        batch_first=True,
        device="meta",
    )
    layer.dropout = nn.Dropout(0)  # BERT has none inside its feed-forward block
    state = {}
    for kind in ("weight", "bias"):
        projections = [weights[f"{prefix}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
        state[f"self_attn.in_proj_{kind}"] = torch.cat(projections)
        state |= {f"{ours}.{kind}": weights[f"{prefix}.{theirs}.{kind}"] for ours, theirs in _LAYER_NAMES.items()}
    layer.load_state_dict(state, assign=True)
    return layer
