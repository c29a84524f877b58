"""A run that trains the parts of a paper's system one after another. A part that is done is not trained again."""

import json
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from safetensors.torch import save_file

from graphqa.connection import Target
from graphqa.errors import InputError
from graphqa.evaluation.questions import Labelled, read_labelled
from graphqa.loaders.files import StrPath
from graphqa.model.files import Manifest
from graphqa.papers.bert import Bert, Parts
from graphqa.papers.pairs import PairTraining
from graphqa.papers.tagger import Tagging
from graphqa.progress import track
from graphqa.store.graph import Graph
from graphqa.training import loop
from graphqa.training.folder import RunFolder, hold_out, open_graph

T = TypeVar("T")

_MEASURED = 2000  # held-out questions, after each epoch
_MEASURED_IN_TRIAL = 4
_PATIENCE = 2


class Run:
    def __init__(self, out: StrPath, manifest: Manifest, kb: Target, device: str | None) -> None:
        processes, own_device = loop.processes(device)
        self.folder, self._kb = RunFolder(out, processes), kb
        self._settings = manifest.training
        # A run with other settings has other parts.
        self.parts = Parts(self.folder.file("parts", manifest), manifest, own_device)
        self.parts.folder.mkdir(exist_ok=True)
        self.preset = self.parts.preset

    @property
    def is_trial(self) -> bool:
        return self._settings["steps"] is not None

    def bert(self) -> Bert:
        torch.manual_seed(self._settings["seed"])
        return self.parts.bert().to(self.parts.device)

    def look_up(self, file: StrPath, find: Callable[[Graph, Iterable[Labelled]], Iterable[Any]]) -> list[Any]:
        """What `find` makes of a file's questions with the KB, through JSON. A resumed run needs no server for it."""

        def write(path: Path) -> None:
            with open_graph(self._kb) as graph:
                graph.require_facts()
                found = list(find(graph, track(rows, f"Looking up {Path(file).name}", len(rows))))
            path.write_text(json.dumps(found, ensure_ascii=False), encoding="utf-8")

        rows = read_labelled(file)
        if self.is_trial:
            rows = random.Random(0).sample(rows, min(len(rows), 64 * self._settings["steps"]))
        content = [(row.question, sorted(row.pattern or ())) for row in rows]
        return list(
            json.loads(self.folder.once(self.folder.file("found.json", str(self._kb), content), write).read_bytes())
        )

    def split(
        self, read: Callable[[StrPath], list[T]], files: Sequence[StrPath], dev_files: Sequence[StrPath]
    ) -> tuple[list[T], list[T]]:
        found = [row for file in files for row in read(file)]
        if dev_files:
            return found, [row for file in dev_files for row in read(file)]
        return hold_out(found, self._settings["seed"])

    def sets(self, train: list[T], dev: list[T]) -> tuple[list[T], list[T]]:
        if not train:
            raise InputError(
                "A part has no question to learn from; check that they have gold patterns that are in the KB."
            )
        return train, random.Random(0).sample(dev, min(len(dev), _MEASURED_IN_TRIAL if self.is_trial else _MEASURED))

    def fit(self, name: str, task: Tagging | PairTraining, kind: str | None = None) -> None:
        """`kind` names the preset's settings for the part."""
        weights, figures = (self.parts.folder / f"{name}.{suffix}" for suffix in ("safetensors", "history"))
        if figures.exists():
            return
        epochs = self._settings["epochs"] or self.preset.parts[kind or name].epochs
        schedule = loop.Schedule(epochs, self._settings["seed"], _PATIENCE, self._settings["steps"])
        checkpoint = self.folder.file(f"{name}.pt", self.parts.manifest)
        history = loop.fit(task.to(self.parts.device), schedule, checkpoint, name)
        trained = {key: value.half().cpu() for key, value in loop.trainable(task.model).items()}
        self.folder.once(weights, lambda path: save_file(trained, path))
        self.write(figures.name, json.dumps(history).encode())
        checkpoint.unlink(missing_ok=True)

    def write(self, name: str, content: bytes) -> None:
        self.folder.once(self.parts.folder / name, lambda path: path.write_bytes(content))

    def finish(self) -> dict[str, Any]:
        histories = {path.stem: json.loads(path.read_bytes()) for path in sorted(self.parts.folder.glob("*.history"))}
        account = self._settings
        account["before"] = {name: figure for name, rows in histories.items() for figure in rows[0].values()}
        account["after"] = {
            n: figure for n, rows in histories.items() for figure in rows[loop.best_epoch(rows)].values()
        }

        def move(model: Path) -> None:
            for path in self.parts.folder.iterdir():
                if path.suffix != ".history":
                    path.replace(model / path.name)

        self.folder.finish(self.parts.manifest, move)
        return account
