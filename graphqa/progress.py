"""Progress on stderr: a live line in a terminal. Elsewhere, a step that takes long says so now and then."""

import contextlib
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_QUIET_S = 2
_REPEAT_S = 30


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextlib.contextmanager
def step(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yield a function that counts what is done."""
    done, started, ended = 0, time.monotonic(), threading.Event()

    def advance(count: int) -> None:
        nonlocal done
        done += count

    def line() -> str:
        count = f": {done:,} of {total:,}" if total else f": {done:,}" if done else ""
        return f"{description}{count} ({time.monotonic() - started:.0f} s)"

    def report() -> None:
        if ended.wait(_QUIET_S):
            return
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.markup import escape

            with Console(stderr=True).status(escape(line())) as status:
                while not ended.wait(0.25):
                    status.update(escape(line()))
        else:
            say(line())
            while not ended.wait(_REPEAT_S):
                say(line())

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield advance
    finally:
        ended.set()
        reporter.join()


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    with step(description, total) as advance:
        for item in items:
            yield item
            advance(1)
