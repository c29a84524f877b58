"""What the benchmarks share."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

import graphqa


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def load_pkubase(kb: graphqa.KB, dump: Path, replace: bool = False) -> int:
    """Return the number of rows that were read."""
    types, aliases = dump / "pkubase-types.txt", dump / "pkubase-mention2ent.txt"
    summary = kb.load(dump / "pkubase-triples.txt", types=types, aliases=aliases, replace=replace)
    return sum(source.records for source in summary.sources)


@contextlib.contextmanager
def peak_memory() -> Iterator[list[int]]:
    """The most that this process and its children, Neo4j included, held at once. Mapped files are not counted."""
    peak, ended = [0], threading.Event()

    def watch() -> None:
        while not ended.wait(0.5):
            with contextlib.suppress(psutil.Error):
                usage = [p.memory_info() for p in (psutil.Process(), *psutil.Process().children(recursive=True))]
                peak[0] = max(peak[0], sum(use.rss - getattr(use, "shared", 0) for use in usage))

    threading.Thread(target=watch, daemon=True).start()
    yield peak
    ended.set()
