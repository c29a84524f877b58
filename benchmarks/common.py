"""What the benchmarks share."""

import contextlib
import json
import random
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

import graphqa
from graphqa.loaders.lines import read_lines


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def load_pkubase(kb: graphqa.KB, dump: Path, replace: bool = False) -> int:
    """Return the number of rows that were read."""
    types, aliases = dump / "pkubase-types.txt", dump / "pkubase-mention2ent.txt"
    summary = kb.load(dump / "pkubase-triples.txt", types=types, aliases=aliases, replace=replace)
    return sum(source.records for source in summary.sources)


_LOADERS = {
    "ccks2019": load_pkubase,
    "kgclue": lambda kb, data: kb.load(data / "Knowledge.txt"),
    "fb15k237": lambda kb, data: kb.load(data / "freebase-FB15k237.txt.gz", aliases=data / "names.txt.gz"),
    "metaqa": lambda kb, data: kb.load(data / "kb.txt"),
    "pathquestion": lambda kb, data: kb.load(data / "fb13.tsv.gz"),
    "movies-zh": lambda kb, data: kb.load(data / "kb.tsv"),
}


@contextlib.contextmanager
def public_kb(data: Path, work: Path, name: str, **options: object) -> Iterator[graphqa.KB]:
    """The KB of one of DATA's folders, loaded into WORK the first time."""
    with graphqa.connect(work / name, **options) as kb:
        if not kb.counts().triples:
            _LOADERS[name](kb, data / name)
        yield kb


def sample(file: Path, size: int, out: Path, answers_only: bool = False) -> Path:
    """A seeded sample of a JSONL file, or the file if it is no larger."""
    lines = [line for _, line in read_lines(file)]
    if ".jsonl" not in file.name or (len(lines) <= size and not answers_only):
        return file
    rows = map(json.loads, random.Random(0).sample(lines, min(size, len(lines))))
    kept = ({name: row[name] for name in ("question", "answers")} if answers_only else row for row in rows)
    out.write_text("".join(json.dumps(row) + "\n" for row in kept), encoding="utf-8")
    return out


def print_figures(label: str, report: object, *names: str) -> None:
    figures = ((name, getattr(report, name)) for name in names)
    spelled = ", ".join(f"{name} {figure:.3f}" for name, figure in figures if figure is not None)
    low, high = report.f1_interval
    print(f"{label} ({report.questions}): f1 {report.f1:.3f} ({low:.3f} to {high:.3f}), {spelled}", flush=True)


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
