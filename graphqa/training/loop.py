"""The one training loop, on accelerate: seeded, resumable, and keeping the best weights on held-out questions."""

import contextlib
import os
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState
from accelerate.state import AcceleratorState
from torch import Tensor, nn
from torch.utils.data import DataLoader

from graphqa.model.scorer import choose_device
from graphqa.progress import say, track

T = TypeVar("T")
Figures = dict[str, float]

_WARM_UP = 0.05
_CHECKPOINT_S = 120


@dataclass(frozen=True)
class Schedule:
    epochs: int
    seed: int = 0
    patience: int = 3  # epochs without a gain on held-out questions, after which training stops
    max_steps: int | None = None


class Task(nn.Module, ABC):
    """A model with its examples. `forward` takes what `collate` makes, and returns the mean loss."""

    items_per_pass = 1 << 30  # a larger batch is taken in parts, to fit in memory

    @abstractmethod
    def groups(self) -> list[dict[str, Any]]:
        """The parameters to train, with their learning rates."""

    @abstractmethod
    def batches(self, rng: random.Random) -> list[list[Any]]: ...

    @abstractmethod
    def collate(self, items: list[Any]) -> Any: ...

    @abstractmethod
    def measure(self) -> Figures:
        """On held-out questions. Higher is better."""


def processes(device: str | None) -> tuple[PartialState, torch.device]:
    """Under `accelerate launch`, each process has a device of its own."""
    chosen = choose_device(device)
    state = PartialState(cpu=chosen.type == "cpu" and "WORLD_SIZE" in os.environ)
    return state, state.device if state.num_processes > 1 else chosen


def fit(task: Task, schedule: Schedule, checkpoint: Path, name: str = "") -> list[Figures]:
    """Leave the best weights in the task. Return the held-out figures before training and after each epoch."""
    with _accelerator(next(task.parameters()).device) as accelerator:
        return _Run(accelerator, task, schedule, checkpoint, f"{name}, " * bool(name)).run()


def best_epoch(history: list[Figures]) -> int:
    """Ties go to the later epoch, which has learnt more of the questions that were not held out."""
    return max(range(len(history)), key=lambda epoch: (fmean(history[epoch].values() or [0]), epoch))


def shuffled_batches(items: Sequence[T], size: int, length: Callable[[T], int], rng: random.Random) -> list[list[T]]:
    """Items of like length go together, to spare padding."""
    shuffled = rng.sample(items, len(items))
    pools = (sorted(shuffled[start : start + 8 * size], key=length) for start in range(0, len(items), 8 * size))
    batches = [pool[n : n + size] for pool in pools for n in range(0, len(pool), size)]
    return rng.sample(batches, len(batches))


def half_precision(device: torch.device) -> contextlib.AbstractContextManager[Any]:
    return torch.autocast(device.type, torch.bfloat16) if _has_bfloat16(device) else contextlib.nullcontext()


def trainable(module: nn.Module) -> dict[str, Tensor]:
    return {name: weights.detach().clone() for name, weights in module.named_parameters() if weights.requires_grad}


class _Run:
    def __init__(self, accelerator: Accelerator, task: Task, schedule: Schedule, checkpoint: Path, label: str) -> None:
        self._accelerator, self._task, self._schedule = accelerator, task, schedule
        self._checkpoint, self._label = checkpoint, label
        self._device = next(task.parameters()).device
        optimizer = torch.optim.AdamW(task.groups(), weight_decay=0.01, fused=True)
        self._rates = [group["lr"] for group in optimizer.param_groups]
        self._model, self._optimizer = accelerator.prepare(task, optimizer)
        self._history: list[Figures] = []
        self._best: dict[str, Tensor] = {}
        self._done = 0  # steps
        self._saved_at = time.monotonic()

    def run(self) -> list[Figures]:
        schedule = self._schedule
        if self._checkpoint.exists():
            self._resume()
        else:
            self._measure("before")
        for epoch in range(len(self._history), schedule.epochs + 1):
            if epoch - best_epoch(self._history) > schedule.patience or self._done == schedule.max_steps:
                break
            batches = self._task.batches(random.Random(schedule.seed * 1000 + epoch))
            total = min(schedule.epochs * len(batches), schedule.max_steps or 1 << 60)
            left = batches[self._done - (epoch - 1) * len(batches) :][: total - self._done]
            self._task.train()
            for parts in track(self._prefetched(left), f"{self._label}epoch {epoch} of {schedule.epochs}", len(left)):
                self._step(parts, total)
                if time.monotonic() - self._saved_at > _CHECKPOINT_S:
                    self._save()
            self._measure(f"after epoch {epoch}")
            self._save()
        self._task.load_state_dict(self._best, strict=False)
        self._accelerator.unwrap_model(self._model, keep_fp32_wrapper=False)
        self._accelerator.wait_for_everyone()
        return self._history

    def _prefetched(self, batches: Any) -> Any:
        # A GPU would wait for Python to collate.
        workers = min(4, (os.cpu_count() or 1) // 4) if self._device.type == "cuda" and len(batches) > 50 else 0
        return DataLoader(batches, batch_size=None, collate_fn=self._parts, num_workers=workers)

    def _parts(self, batch: list[Any]) -> list[tuple[Any, float]]:
        """This process's share of a batch, in parts, each with its weight."""
        size = self._task.items_per_pass
        share = batch[self._accelerator.process_index :: self._accelerator.num_processes] or batch[:1]
        parts = [share[start : start + size] for start in range(0, len(share), size)]
        return [(self._task.collate(part), len(part) / len(share)) for part in parts]

    def _step(self, parts: list[tuple[Any, float]], total: int) -> None:
        accelerator, done = self._accelerator, self._done
        torch.manual_seed(hash((self._schedule.seed, done, accelerator.process_index)))
        factor = min((done + 1) / (_WARM_UP * total + 1), (total - done) / ((1 - _WARM_UP) * total), 1)
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * factor
        for n, (inputs, weight) in enumerate(parts, 1):
            with accelerator.no_sync(self._model) if n < len(parts) else contextlib.nullcontext():
                accelerator.backward(self._model(inputs) * weight)
        accelerator.clip_grad_norm_([p for group in self._optimizer.param_groups for p in group["params"]], 1.0)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self._done += 1

    @torch.no_grad()
    def _measure(self, when: str) -> None:
        self._task.eval()
        self._history.append(figures := self._task.measure())
        if best_epoch(self._history) == len(self._history) - 1:
            self._best = trainable(self._task)
        if self._accelerator.is_main_process:
            spelled = ", ".join(f"{name} {figure:.3f}" for name, figure in figures.items())
            say(f"{self._label}{when}: {spelled or 'nothing is held out'}")

    def _save(self) -> None:
        self._saved_at = time.monotonic()
        if self._accelerator.is_local_main_process:
            state = {"weights": trainable(self._task), "optimizer": self._optimizer.state_dict(), "best": self._best}
            torch.save(state | {"history": self._history, "done": self._done}, self._checkpoint.with_suffix(".part"))
            self._checkpoint.with_suffix(".part").replace(self._checkpoint)

    def _resume(self) -> None:
        saved = torch.load(self._checkpoint, map_location=self._device, weights_only=True)
        self._task.load_state_dict(saved["weights"], strict=False)
        self._optimizer.load_state_dict(saved["optimizer"])
        self._history, self._best, self._done = saved["history"], saved["best"], saved["done"]
        say(f"{self._label}resuming after step {self._done}")


@contextlib.contextmanager
def _accelerator(device: torch.device) -> Iterator[Accelerator]:
    precision = "no"
    if device.type == PartialState().device.type:
        precision = "bf16" if _has_bfloat16(device) else "fp16" if device.type == "cuda" else "no"
    handlers = [DistributedDataParallelKwargs(find_unused_parameters=True)]
    try:
        yield Accelerator(device_placement=False, mixed_precision=precision, kwargs_handlers=handlers)
    finally:
        AcceleratorState._reset_state()  # it is global, and the next run may be on another device


def _has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulating it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
