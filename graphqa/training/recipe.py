"""What to train on, and how."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from graphqa.connection import Target
from graphqa.errors import InputError
from graphqa.loaders.files import StrPath
from graphqa.loaders.lines import read_lines


@dataclass(frozen=True)
class Source:
    questions: StrPath
    kb: Target = None
    dev: StrPath | None = None  # without it, a tenth of the questions is held out
    repeat: int = 1  # times an epoch


@dataclass(frozen=True)
class Recipe:
    sources: list[Source]
    from_base: bool = False  # start from the base model, not from a trained one
    epochs: int = 6
    batch_size: int = 16
    encoder_rate: float = 3e-5
    head_rate: float = 3e-4
    seed: int = 0

    def __post_init__(self) -> None:
        counts = [self.epochs, self.batch_size, *(source.repeat for source in self.sources)]
        if not all(isinstance(count, int) and count > 0 for count in counts):
            raise InputError("Training needs epochs, batch_size and repeat of 1 or more.")

    @classmethod
    def read(cls, file: StrPath) -> "Recipe":
        """A TOML file with these fields, and a `[[sources]]` table for each source. Paths are relative to it."""

        def locate(value: str) -> str:
            return value if "://" in value else str(Path(file).parent / value)

        text = "".join(line for _, line in read_lines(file, "utf-8"))
        try:
            fields = tomllib.loads(text)
            sources = [
                Source(**table | {name: locate(table[name]) for name in ("questions", "kb", "dev") if name in table})
                for table in fields.pop("sources", [])
            ]
            return cls(sources, **fields)
        except (tomllib.TOMLDecodeError, TypeError) as error:
            raise InputError(f"{file} is not a training recipe ({error}); see docs/training.md.") from error
