"""`graphqa train --system NAME`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from graphqa import systems
from graphqa.connection import Target
from graphqa.errors import InputError
from graphqa.evaluation.questions import filled_lines
from graphqa.loaders.files import StrPath
from graphqa.model.files import DEFAULT_SYSTEM, Manifest
from graphqa.papers.luo import training as luo
from graphqa.papers.luo.head import ABLATIONS
from graphqa.papers.presets import presets_of
from graphqa.papers.run import Run
from graphqa.papers.zhang import training as zhang


def train(
    system: str,
    files: Sequence[StrPath],
    out: StrPath,
    *,
    dev: Sequence[StrPath] = (),
    kb: Target = None,
    preset: str = "light",
    ablation: str | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
    steps: int | None = None,
    seed: int = 0,
    device: str | None = None,
) -> dict[str, Any]:
    """Write a model of one of the papers' systems to `out`, and return its manifest's account of the run."""
    if systems.check_name(system) in (DEFAULT_SYSTEM, systems.RULES):
        raise InputError(f"{system} is not a system of the papers' that is trained; see docs/papers.md.")
    if preset not in presets_of(system):
        raise InputError(f"There is no preset named {preset}; choose {' or '.join(presets_of(system))}.")
    if ablation and (system != "luo2020" or ablation not in ABLATIONS):
        raise InputError(f"The ablations are luo2020's, and are {', '.join(ABLATIONS)}; choose one of those.")
    if any(count is not None and count < 1 for count in (epochs, steps)):
        raise InputError("Training needs epochs and steps of 1 or more.")
    chosen = presets_of(system)[preset]
    base, revision = (encoder, "main") if encoder else (chosen.encoder, chosen.revision)
    settings = {"preset": preset, "ablation": ablation, "epochs": epochs, "steps": steps, "seed": seed}
    sizes = [[Path(file).name, len(filled_lines(file))] for file in (*files, *dev)]
    training = settings | {"adapter_rank": chosen.adapter_rank, "lines": sizes}
    base = str(Path(base).absolute()) if encoder and Path(base).is_dir() else base
    run = Run(out, Manifest(base, revision, system=system, training=training), kb, device)
    (luo if system == "luo2020" else zhang).train(run, files, dev)
    return run.finish()
