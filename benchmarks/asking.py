"""Latency through each interface, on questions that the process has not seen.

python benchmarks/asking.py DATA WORK
"""

import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

from common import public_kb, seconds

import graphqa
from graphqa.evaluation.questions import read_labelled

SETS = {"ccks2019": "test.txt", "metaqa": "3hop-test.jsonl.gz"}
COUNT = 200


def main(data: Path, work: Path) -> None:
    for name, test in SETS.items():
        questions = [row.question for row in read_labelled(data / name / test)]
        warming, single, batched = (questions[n::3][:COUNT] for n in range(3))
        command = [sys.executable, "-P", "-m", "graphqa"]
        with public_kb(data, work, name) as kb:
            kb.ask_many(warming)  # Java compiles Neo4j's code as it runs
            with graphqa.connect(work / name) as cold:
                cold.ask(warming[0])
                times = statistics.quantiles([1000 * seconds(partial(cold.ask, text)) for text in single], n=100)
            with graphqa.connect(work / name) as cold:
                cold.ask(warming[0])
                rate = len(batched) / seconds(partial(cold.ask_many, batched))
            ask = partial(subprocess.run, [*command, "ask", single[0], "--kb", work / name], capture_output=True)
            print(f"{name}: kb.ask p50 {times[49]:.0f} ms, p95 {times[94]:.0f} ms; kb.ask_many {rate:.0f} a second")
            print(f"  graphqa ask, with the server running: {seconds(ask):.1f} s", flush=True)
        subprocess.run([*command, "stop", "--kb", work / name], check=True, capture_output=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
