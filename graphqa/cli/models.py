"""Commands that measure and train the scorer."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer

from graphqa import InputError
from graphqa.cli.options import AsJson, Device, Kb, MinConfidence, Model, open_kb
from graphqa.cli.output import print_fields, to_json


def evaluate(
    file: Annotated[Path, typer.Argument(help="JSONL with questions and answers, or a CCKS file.")],
    errors: Annotated[Path | None, typer.Option(help="Write each question with an F1 below 1 here, as JSONL.")] = None,
    as_json: AsJson = False,
    min_confidence: MinConfidence = None,
    kb: Kb = None,
    model: Model = None,
    device: Device = None,
) -> None:
    """Report mean answer-set F1, and each stage's share where the file has gold patterns."""
    if errors and errors.exists() and file.exists() and errors.samefile(file):
        raise InputError("--errors would overwrite the questions; give it another file.")
    with open_kb(kb, model=model, device=device) as base:
        report = base.evaluate(file, min_confidence=min_confidence)
    print_fields(report.figures(), as_json)
    if errors:
        errors.write_text("".join(f"{to_json(error)}\n" for error in report.errors), encoding="utf-8")


def train(
    file: Annotated[Path, typer.Argument(help="Questions and answers as for `eval`, or a .toml recipe.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="A new folder, or that of an interrupted run.")],
    dev: Annotated[Path | None, typer.Option(help="Questions to choose the epoch on. Default: a tenth.")] = None,
    epochs: Annotated[int | None, typer.Option()] = None,
    kb: Kb = None,
    model: Annotated[Path | None, typer.Option(help="The model to start from. Default: the shipped one.")] = None,
    device: Device = None,
) -> None:
    """Train the scorer on questions about the KB."""
    from graphqa import training

    if file.suffix.lower() != ".toml":
        recipe = training.Recipe([training.Source(file, kb, dev)])
    elif kb or dev:
        raise InputError("A recipe names its own KBs and dev files; leave out --kb and --dev.")
    else:
        recipe = training.Recipe.read(file)
    if epochs is not None:
        recipe = dataclasses.replace(recipe, epochs=epochs)
    account = training.train(recipe, out, model=model, device=device)
    print_fields({"model": str(out), "held-out accuracy before": account["before"], "after": account["after"]}, False)
