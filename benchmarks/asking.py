"""Accuracy and latency of the shipped model on the public test sets.

python benchmarks/asking.py DATA WORK
"""

import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

from common import load_pkubase, seconds

import graphqa
from graphqa.evaluation.questions import read_labelled

SETS = {
    "ccks2019": (
        "test.txt",
        load_pkubase,
        "a subgraph cut for these questions: optimistic, and not the published task",
    ),
    "kgclue": (
        "test.jsonl",
        lambda kb, data: kb.load(data / "Knowledge.txt"),
        "a re-split with filler values, not the leaderboard's test set",
    ),
    "fb15k237": (
        "test.jsonl.gz",
        lambda kb, data: kb.load(data / "freebase-FB15k237.txt.gz", aliases=data / "names.txt.gz"),
        "popular entities only, and not SimpleQuestions on FB2M",
    ),
}


def main(data: Path, work: Path) -> None:
    for name, (test, load, caveat) in SETS.items():
        file, command = data / name / test, [sys.executable, "-P", "-m", "graphqa"]
        questions = [row.question for row in read_labelled(file)]
        with graphqa.connect(work / name) as kb:
            if not kb.counts().triples:
                load(kb, data / name)
            print(f"{name} ({caveat})", flush=True)
            # Another process, which warms Neo4j's code and leaves this one's caches empty.
            subprocess.run([*command, "eval", file, "--json", "--kb", work / name], check=True)
            kb.ask("预热 warm up")
            times = statistics.quantiles([1000 * seconds(partial(kb.ask, text)) for text in questions], n=100)
            print(f"  kb.ask: p50 {times[49]:.1f} ms, p95 {times[94]:.1f} ms")
        with graphqa.connect(work / name) as kb:
            kb.ask("预热 warm up")
            print(f"  kb.ask_many: {len(questions) / seconds(partial(kb.ask_many, questions)):.0f} questions a second")
            ask = partial(subprocess.run, [*command, "ask", questions[0], "--kb", work / name], capture_output=True)
            print(f"  graphqa ask, with the server running: {seconds(ask):.1f} s", flush=True)
        subprocess.run([*command, "stop", "--kb", work / name], check=True, capture_output=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
