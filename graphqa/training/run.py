"""A training run, from question files to a model folder."""

import dataclasses
import hashlib
import random
import shutil
from pathlib import Path
from typing import Any

import torch

from graphqa.connection import open_connection
from graphqa.errors import InputError
from graphqa.evaluation.questions import Labelled, read_labelled
from graphqa.loaders.files import StrPath
from graphqa.model.files import MANIFEST, Manifest, model_folder
from graphqa.model.scorer import Scorer
from graphqa.progress import say, track
from graphqa.store.graph import Graph
from graphqa.training import loop
from graphqa.training.cache import read_examples, write_examples
from graphqa.training.examples import Example, make_example
from graphqa.training.recipe import Recipe, Source

_WORK = "unfinished"
_MAX_HELD_OUT = 1000


def train(recipe: Recipe, out: StrPath, *, model: StrPath | None = None, device: str | None = None) -> dict[str, Any]:
    """Write a model to `out`, starting from `model` or the shipped one, and return its manifest's account of the run.

    A run that was interrupted goes on from its last epoch.
    """
    folder = Path(out).expanduser()
    work = folder / _WORK
    if folder.is_file() or (folder / MANIFEST).exists() or (any(folder.glob("*")) and not work.exists()):
        raise InputError(f"{folder} is already in use; give --out a new or empty folder.")
    splits = [_split(source, recipe.seed) for source in recipe.sources]
    torch.manual_seed(recipe.seed)
    scorer = Scorer(Manifest(), device) if recipe.from_base else Scorer.load(model_folder(model), device)

    items, dev, used, files = [], {}, {}, []
    for number, (source, split) in enumerate(zip(recipe.sources, splits, strict=True), 1):
        name = Path(source.questions).name.partition(".")[0]
        name += f"-{number}" * (name in dev)
        files += _collect(source, split, name, work)
        examples, held_out = map(read_examples, files[-2:])
        say(f"{name}: {len(examples):,} of {len(split[0]):,} training questions have a path to their answers")
        items += loop.encode(scorer, examples) * source.repeat
        dev[name], used[name] = loop.encode(scorer, held_out), len(examples)
    if not items:
        raise InputError("No question has a path to its answers; check that the answers are spelled as in the KB.")

    settings = {name: value for name, value in vars(recipe).items() if name != "sources"}
    identity = [settings, str(model), [file.name for file in files], [source.repeat for source in recipe.sources]]
    history = loop.fit(scorer, recipe, items, dev, work / f"checkpoint-{_fingerprint(identity)}.pt")
    account = {
        "settings": settings,
        "questions": used,
        "before": history[0],
        "after": history[loop.best_epoch(history)],
    }
    scorer.manifest = dataclasses.replace(scorer.manifest, training=account)
    scorer.save(folder)
    shutil.rmtree(work)
    return account


def _split(source: Source, seed: int) -> tuple[list[Labelled], list[Labelled]]:
    questions = read_labelled(source.questions)
    if source.dev:
        return questions, read_labelled(source.dev)
    random.Random(seed).shuffle(questions)
    held_out = min(len(questions) // 10, _MAX_HELD_OUT)
    return questions[held_out:], questions[:held_out]


def _collect(source: Source, split: tuple[list[Labelled], ...], name: str, work: Path) -> list[Path]:
    """The files that hold each part's examples."""
    connection = open_connection(source.kb, None, None, None)
    files = []
    with connection.resources:
        graph = Graph(connection.database, connection.database.state())
        graph.require_facts()
        work.mkdir(parents=True, exist_ok=True)
        for part in split:
            content = [(row.question, sorted(row.answers), sorted(row.pattern or ())) for row in part]
            files.append(work / f"examples-{_fingerprint([graph.state.version, content])}.safetensors")
            if not files[-1].exists():
                made = (make_example(graph, row) for row in track(part, f"Finding paths for {name}", len(part)))
                examples: list[Example] = [example for example in made if example]
                write_examples(examples, files[-1])
    return files


def _fingerprint(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
