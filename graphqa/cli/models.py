"""Commands that measure and train the scorer."""

import dataclasses
import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graphqa import InputError, systems
from graphqa.cli.options import AsJson, Device, Kb, MinConfidence, Model, System, open_kb
from graphqa.cli.output import print_fields, to_json
from graphqa.model.files import DEFAULT_SYSTEM

if TYPE_CHECKING:
    from graphqa.training import Recipe


def _for_papers(description: str) -> Any:
    return typer.Option(help=description, rich_help_panel="The papers' systems")


def evaluate(
    file: Annotated[Path, typer.Argument(help="JSONL with questions and answers, or a CCKS file.")],
    errors: Annotated[Path | None, typer.Option(help="Write each question with an F1 below 1 here, as JSONL.")] = None,
    as_json: AsJson = False,
    min_confidence: MinConfidence = None,
    kb: Kb = None,
    model: Model = None,
    system: System = None,
    device: Device = None,
) -> None:
    """Report mean answer-set F1, and each stage's share where the file has gold patterns."""
    if errors and errors.exists() and file.exists() and errors.samefile(file):
        raise InputError("--errors would overwrite the questions; give it another file.")
    with open_kb(kb, model=model, system=system, device=device) as base:
        report = base.evaluate(file, min_confidence=min_confidence)
    print_fields(report.figures(), as_json)
    if errors:
        errors.write_text("".join(f"{to_json(error)}\n" for error in report.errors), encoding="utf-8")


def train(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Questions as for `eval`, or a .toml recipe.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="A new folder, or that of an interrupted run.")],
    dev: Annotated[list[Path] | None, typer.Option(help="Questions to choose the epoch on. Default: a tenth.")] = None,
    epochs: Annotated[int | None, typer.Option(min=1)] = None,
    kb: Kb = None,
    model: Annotated[Path | None, typer.Option(help="The model to start from. Default: the shipped one.")] = None,
    system: Annotated[str, typer.Option(metavar="NAME", help=f"{', '.join(systems.NAMES)}.")] = DEFAULT_SYSTEM,
    preset: Annotated[str | None, _for_papers("light, the default, or paper.")] = None,
    ablation: Annotated[str | None, _for_papers("For luo2020: bert, no-attention, no-lstm, linear or mean.")] = None,
    encoder: Annotated[str | None, _for_papers("A BERT's folder or name on the hub, in place of the preset's.")] = None,
    steps: Annotated[int | None, _for_papers("Stop each part after this many steps, to try a command out.")] = None,
    device: Device = None,
) -> None:
    """Train a system on questions about the KB."""
    if systems.check_name(system) == systems.RULES:
        raise InputError(f"{system} needs no training; give it to `graphqa ask` or `graphqa eval` as --system.")
    options = {"preset": preset, "ablation": ablation, "encoder": encoder, "steps": steps}
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if system == DEFAULT_SYSTEM:
        if given:
            raise InputError(f"--{next(iter(given))} is for the papers' systems; name one with --system.")
        from graphqa import training

        account = training.train(_recipe(files, dev or [], kb, epochs), out, model=model, device=device)
    elif model:
        raise InputError("The papers' systems start from their encoder; leave out --model.")
    else:
        with systems.papers_extra():
            from graphqa.papers.training import train as train_paper
        account = train_paper(system, files, out, dev=dev or [], kb=kb, epochs=epochs, device=device, **given)
    print_fields({"model": str(out), "held-out accuracy before": account["before"], "after": account["after"]}, False)


def _recipe(files: list[Path], dev: list[Path], kb: str | None, epochs: int | None) -> "Recipe":
    from graphqa.training import Recipe, Source

    if all(file.suffix.lower() != ".toml" for file in files):
        if dev and len(dev) != len(files):
            raise InputError("Give one --dev for each file of questions, or none.")
        recipe = Recipe([Source(file, kb, held_out) for file, held_out in itertools.zip_longest(files, dev)])
    elif kb or dev or len(files) > 1:
        raise InputError("A recipe names its own questions, KBs and dev files; give it alone, without --kb and --dev.")
    else:
        recipe = Recipe.read(files[0])
    return recipe if epochs is None else dataclasses.replace(recipe, epochs=epochs)
