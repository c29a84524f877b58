"""Open models of earlier formats. Each scores the readings that it knew as it did, and never proposes newer kinds."""

import torch
from torch import Tensor, nn

from graphqa.model.features import LINK_FEATURES, Place

_NEVER = -100.0
_OLD_LINK_FEATURES = 18


def from_format_1(old: dict[str, Tensor], network: nn.Module) -> dict[str, Tensor]:
    """Format 2 appends inputs, roles, shapes and outcomes, so the old weights are a corner of the new."""
    new = {name: torch.zeros_like(weights, device="cpu") for name, weights in network.state_dict().items()}
    new["shape_prior.bias"][:] = _NEVER
    new["outcome_prior.bias"][1:] = _NEVER
    # A link's features are followed by two numbers about its context.
    features, context = old["link.0.weight"][:, :-2], old["link.0.weight"][:, -2:]
    link = torch.cat([nn.functional.pad(features, (0, LINK_FEATURES - _OLD_LINK_FEATURES)), context], 1)
    for name, weights in (old | {"link.0.weight": link}).items():
        new[name][tuple(slice(size) for size in weights.shape)] = weights
    roles = new["role.weight"].unflatten(0, (-1, 2))
    roles[Place.SECOND_HOP_BACK] = roles[Place.SECOND_HOP]
    return new
