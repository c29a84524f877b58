"""The training loop: seeded, resumable after each epoch, and keeping the best weights on held-out questions."""

import contextlib
import copy
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import torch
from torch import Tensor

from graphqa.model.batch import Encoded
from graphqa.model.scorer import Scorer
from graphqa.progress import say, track
from graphqa.training.examples import ABSENT, RIGHT, Example
from graphqa.training.recipe import Recipe

_LABEL_WEIGHTS = (1.0, 0.2, 0.08)  # as the KB is, without the relation, without the entity
_WARM_UP = 0.05


class Item(NamedTuple):
    example: Example
    encoded: Encoded


def encode(scorer: Scorer, examples: Sequence[Example]) -> list[Item]:
    """Run the frozen layers, once."""
    ordered = sorted(examples, key=lambda example: len(example.sample.text))
    items = []
    with _mixed_precision(scorer.device):
        for start in range(0, len(ordered), 64):
            chunk = ordered[start : start + 64]
            for example, encoded in zip(chunk, scorer.encode([example.sample for example in chunk]), strict=True):
                items.append(Item(example, encoded._replace(states=encoded.states.half())))
    scorer.vectors(list({wording for example in examples for wording in example.sample.wordings}))
    return items


def fit(scorer: Scorer, recipe: Recipe, items: list[Item], dev: dict[str, list[Item]], checkpoint: Path) -> list[Any]:
    """Leave the best weights in the scorer. Return the held-out figures before training and after each epoch."""
    network = scorer.network
    head = [parameter for name, parameter in network.named_parameters() if not name.startswith("top.")]
    groups = [{"params": network.top.parameters(), "lr": recipe.encoder_rate}, {"params": head, "lr": recipe.head_rate}]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    steps = recipe.epochs * math.ceil(len(items) / recipe.batch_size)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (_WARM_UP * steps + 1), (steps - step) / ((1 - _WARM_UP) * steps), 1)
    )
    parts: dict[str, Any] = {"network": network, "optimizer": optimizer, "schedule": schedule}
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=scorer.device, weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        history, best = saved["history"], saved["best"]
        say(f"Resuming after epoch {len(history) - 1}")
    else:
        history, best = [_measure(scorer, dev, "Before")], copy.deepcopy(network.state_dict())

    for epoch in range(len(history), recipe.epochs + 1):
        torch.manual_seed(recipe.seed * 1000 + epoch)
        batches = _batches(items, recipe.batch_size, random.Random(recipe.seed * 1000 + epoch))
        network.train()
        for batch in track(batches, f"Epoch {epoch} of {recipe.epochs}", len(batches)):
            with _mixed_precision(scorer.device):
                logits, labels = _forward(scorer, batch)
            _loss(logits, labels).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        history.append(_measure(scorer, dev, f"After epoch {epoch}"))
        if best_epoch(history) == epoch:
            best = copy.deepcopy(network.state_dict())
        partial = checkpoint.with_suffix(".part")
        torch.save(
            {name: part.state_dict() for name, part in parts.items()} | {"history": history, "best": best}, partial
        )
        partial.replace(checkpoint)
    network.load_state_dict(best)
    return list(history)


def best_epoch(history: list[dict[str, float]]) -> int:
    """Ties go to the later epoch, which has learnt more of the questions that were not held out."""
    return max(range(len(history)), key=lambda epoch: (fmean(history[epoch].values() or [0]), epoch))


def _batches(items: list[Item], size: int, rng: random.Random) -> list[list[Item]]:
    """Shuffled, with questions of like length together to spare padding."""
    shuffled = rng.sample(items, len(items))
    batches = []
    for start in range(0, len(items), 8 * size):
        pool = sorted(shuffled[start : start + 8 * size], key=lambda item: len(item.encoded.states))
        batches += [pool[n : n + size] for n in range(0, len(pool), size)]
    return rng.sample(batches, len(batches))


def _forward(scorer: Scorer, batch: Sequence[Item]) -> tuple[Tensor, Tensor]:
    """Logits [questions, 1, candidates] and labels [questions, 3, candidates]."""
    pad = torch.nn.utils.rnn.pad_sequence
    logits = scorer.logits([item.example.sample for item in batch], [item.encoded for item in batch])
    labels = pad([torch.from_numpy(item.example.labels.T) for item in batch], batch_first=True, padding_value=ABSENT)
    return pad(logits, batch_first=True)[:, None], labels.transpose(1, 2).to(scorer.device)


def _loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The negative log of the probability that goes to right candidates."""
    right = labels == RIGHT
    losses = torch.where(labels != ABSENT, logits, -1e4).logsumexp(-1) - torch.where(right, logits, -1e4).logsumexp(-1)
    return (losses * right.any(-1) * losses.new_tensor(_LABEL_WEIGHTS)).sum(-1).mean()


@torch.no_grad()
def _measure(scorer: Scorer, dev: dict[str, list[Item]], when: str) -> dict[str, float]:
    """For each source, the share of held-out questions whose first candidate is right."""
    scorer.network.eval()
    figures = {name: fmean(_hits(scorer, items)) for name, items in dev.items() if items}
    say(f"{when}: " + (", ".join(f"{name} {share:.3f}" for name, share in figures.items()) or "nothing is held out"))
    return figures


def _hits(scorer: Scorer, items: list[Item]) -> Iterator[bool]:
    for start in range(0, len(items), 32):
        logits, labels = _forward(scorer, items[start : start + 32])
        first = torch.where(labels != ABSENT, logits, -1e4).argmax(-1, keepdim=True)
        yield from (labels.gather(-1, first)[:, 0, 0] == RIGHT).tolist()


def _mixed_precision(device: torch.device) -> contextlib.AbstractContextManager[Any]:
    """bfloat16, where the hardware has it: emulating it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16) if native else contextlib.nullcontext()
