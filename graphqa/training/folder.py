"""The folder that a run writes its model to, and keeps its unfinished work in."""

import contextlib
import hashlib
import random
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from accelerate import PartialState

from graphqa.connection import Target, open_connection
from graphqa.errors import InputError
from graphqa.loaders.files import StrPath
from graphqa.model.files import MANIFEST, Manifest
from graphqa.store.graph import Graph

T = TypeVar("T")

_MAX_HELD_OUT = 1000


class RunFolder:
    """Under `accelerate launch`, the first process on each machine writes, and the others wait for it."""

    def __init__(self, out: StrPath, processes: PartialState) -> None:
        self.path = Path(out).expanduser()
        self._work, self._processes = self.path / "unfinished", processes
        is_foreign = any(self.path.glob("*")) and not self._work.exists()
        if self.path.is_file() or (self.path / MANIFEST).exists() or is_foreign:
            raise InputError(f"{self.path} is already in use; give --out a new or empty folder.")
        processes.wait_for_everyone()

    def file(self, name: str, *inputs: object) -> Path:
        """For work that a resumed run can use only if it has the same inputs."""
        self._work.mkdir(parents=True, exist_ok=True)
        return self._work / f"{hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]}-{name}"

    def once(self, file: Path, write: Callable[[Path], object]) -> Path:
        with self._alone() as is_writer:
            if is_writer and not file.exists():
                write(partial := file.with_suffix(".part"))
                partial.replace(file)
        return file

    def finish(self, manifest: Manifest, save: Callable[[Path], object]) -> None:
        """The manifest comes last, because it is what marks a model as whole."""
        with self._alone() as is_writer:
            if is_writer:
                save(self.path)
                manifest.write(self.path)
                shutil.rmtree(self._work)

    @contextlib.contextmanager
    def _alone(self) -> Iterator[bool]:
        """No process reads the folder meanwhile."""
        self._processes.wait_for_everyone()
        yield self._processes.is_local_main_process
        self._processes.wait_for_everyone()


@contextlib.contextmanager
def open_graph(kb: Target) -> Iterator[Graph]:
    connection = open_connection(kb, None, None, None)
    with connection.resources:
        yield Graph(connection.database, connection.database.state())


def hold_out(rows: Sequence[T], seed: int) -> tuple[list[T], list[T]]:
    shuffled, count = random.Random(seed).sample(rows, len(rows)), min(len(rows) // 10, _MAX_HELD_OUT)
    return shuffled[count:], shuffled[:count]
