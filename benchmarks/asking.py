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


def refusals(kb: graphqa.KB, file: Path) -> None:
    """Take each one-hop question's own facts out of the KB, and see how many are then refused."""
    gold = read_labelled(file)
    facts = [(s, p, answer) for row in gold for s, p, _ in row.pattern for answer in row.answers]
    kb.remove(facts)
    answers = kb.ask_many([row.question for row in gold], min_confidence=0)
    kb.add(facts)
    for threshold in (0.2, 0.5, 0.8):
        refused = statistics.fmean(not answer or answer.confidence < threshold for answer in answers)
        print(f"  without the gold facts, min_confidence {threshold} refuses {refused:.0%}")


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
        with graphqa.connect(work / name) as kb:  # with empty caches again
            kb.ask("预热 warm up")
            print(f"  kb.ask_many: {len(questions) / seconds(partial(kb.ask_many, questions)):.0f} questions a second")
            ask = partial(subprocess.run, [*command, "ask", questions[0], "--kb", work / name], capture_output=True)
            print(f"  graphqa ask, with the server running: {seconds(ask):.1f} s", flush=True)
            if name == "kgclue":
                refusals(kb, file)
        subprocess.run([*command, "stop", "--kb", work / name], check=True, capture_output=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
