"""What a reader is told, and what it reports back."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from graphqa.errors import InputError


class BadRow(NamedTuple):
    source: str
    line: int
    cause: str
    text: str


@dataclass(frozen=True)
class Options:
    encoding: str | None = None
    columns: str | Sequence[str] | None = None  # the order of subject, predicate and object, where no header gives it
    key: str | None = None  # the column that names a table's entities
    split: Mapping[str, str] = field(default_factory=dict)  # a column, and the separator of the lists in its cells
    on_bad_row: Callable[[BadRow], None] | None = None  # without it, a bad row is an error


@dataclass
class SourceSummary:
    name: str
    format: str = ""
    encoding: str | None = None
    columns: list[str] = field(default_factory=list)
    records: int = 0  # facts, types, names and aliases that were read, repeats included
    skipped: int = 0  # bad rows
    samples: list[tuple[str, str, str]] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)  # what was left out or merged, and how often


@dataclass(frozen=True)
class Reading:
    """One source, as it is being read."""

    summary: SourceSummary
    options: Options

    def reject(self, line: int, cause: str, text: str) -> None:
        if self.options.on_bad_row is None:
            raise InputError(f"{self.summary.name}, line {line}: {cause}; fix that line, or load with --skip-bad.")
        self.summary.skipped += 1
        self.options.on_bad_row(BadRow(self.summary.name, line, cause, text.rstrip("\r\n")))

    def note(self, what: str, times: int = 1) -> None:
        self.summary.notes[what] += times

    def error(self, message: str) -> InputError:
        return InputError(f"{self.summary.name} {message}")
