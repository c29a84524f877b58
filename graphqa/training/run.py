"""A training run of the default system, from question files to a model folder."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from graphqa import systems
from graphqa.errors import InputError
from graphqa.evaluation.questions import Labelled, read_labelled
from graphqa.loaders.files import StrPath
from graphqa.model.files import DEFAULT_SYSTEM, MODEL_FORMAT, Manifest
from graphqa.model.scorer import Scorer
from graphqa.pipeline import Default
from graphqa.progress import say, track
from graphqa.store.graph import Graph
from graphqa.training import loop
from graphqa.training.cache import read_examples, write_examples
from graphqa.training.examples import Example
from graphqa.training.folder import RunFolder, hold_out, open_graph
from graphqa.training.paths import find_example
from graphqa.training.ranking import Ranking
from graphqa.training.recipe import Recipe, Source


def train(recipe: Recipe, out: StrPath, *, model: StrPath | None = None, device: str | None = None) -> dict[str, Any]:
    """Write a model to `out`, starting from `model` or the shipped one, and return its manifest's account of the run.

    A run that was interrupted goes on from its last checkpoint.
    """
    if not recipe.sources:
        raise InputError("Training needs a source; see docs/training.md.")
    processes, own_device = loop.processes(device)
    folder = RunFolder(out, processes)
    splits = [_split(source, recipe.seed) for source in recipe.sources]
    trained = Scorer.load(systems.choose(DEFAULT_SYSTEM, model).model, str(own_device))

    examples, dev, used, files = [], {}, {}, []
    for number, (source, split) in enumerate(zip(recipe.sources, splits, strict=True), 1):
        name = Path(source.questions).name.partition(".")[0]
        name += f"-{number}" * (name in dev)
        with open_graph(source.kb) as graph:
            graph.require_facts()
            files += [_collect(folder, graph, Default(trained), part, name) for part in split]
        found, dev[name] = map(read_examples, files[-2:])
        say(f"{name}: {len(found):,} of {len(split[0]):,} training questions have a path to their answers")
        examples += found * source.repeat
        used[name] = len(found)
    if not examples:
        raise InputError("No question has a path to its answers; check that the answers are spelled as in the KB.")

    torch.manual_seed(recipe.seed)
    scorer = Scorer(Manifest(), str(own_device)) if recipe.from_base else trained
    inputs = [str(model), [file.name for file in files], [source.repeat for source in recipe.sources]]
    return fit_scorer(scorer, recipe, folder, examples, dev, [e for part in dev.values() for e in part], used, inputs)


def fit_scorer(
    scorer: Scorer,
    recipe: Recipe,
    folder: RunFolder,
    examples: list[Example],
    dev: dict[str, list[Example]],
    calibrating: Sequence[Example],
    used: dict[str, int],
    inputs: object,
) -> dict[str, Any]:
    settings = {name: value for name, value in vars(recipe).items() if name != "sources"}
    task, checkpoint = Ranking(scorer, recipe, examples, dev), folder.file("checkpoint.pt", settings, inputs)
    history = loop.fit(task, loop.Schedule(recipe.epochs, recipe.seed), checkpoint)
    account = {
        "settings": settings,
        "questions": used,
        "before": history[0],
        "after": history[loop.best_epoch(history)],
    }
    if scorer.manifest.training:
        account["started_from"] = scorer.manifest.training
    changes: dict[str, Any] = {"training": account, **task.calibration(calibrating)}
    folder.finish(dataclasses.replace(scorer.manifest, **changes), scorer.save)
    return account


def _split(source: Source, seed: int) -> tuple[list[Labelled], list[Labelled]]:
    questions = read_labelled(source.questions)
    return (questions, read_labelled(source.dev)) if source.dev else hold_out(questions, seed)


def _collect(folder: RunFolder, graph: Graph, guide: Default, rows: list[Labelled], name: str) -> Path:
    def write(path: Path) -> None:
        found = (find_example(graph, row, guide) for row in track(rows, f"Finding paths for {name}", len(rows)))
        write_examples([example for example in found if example], path)

    content = [(row.question, sorted(row.answers), sorted(row.pattern or ())) for row in rows]
    return folder.once(folder.file("examples.safetensors", MODEL_FORMAT, graph.state.version, content), write)
