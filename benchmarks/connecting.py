"""How long `connect` takes on a running server, and Python's memory after it, for KBs of any size.

python benchmarks/connecting.py KB...
"""

import subprocess
import sys

import graphqa

PROGRAM = """import sys, time, graphqa, psutil
started = time.perf_counter()
kb = graphqa.connect(sys.argv[1])
taken, memory = time.perf_counter() - started, psutil.Process().memory_info().rss
print(f"{kb.counts().triples:,} triples: {1000 * taken:.0f} ms, {memory / 1e6:.0f} MB")"""

if __name__ == "__main__":
    for folder in sys.argv[1:]:
        with graphqa.connect(folder):
            runs = [subprocess.check_output([sys.executable, "-P", "-c", PROGRAM, folder], text=True) for _ in range(3)]
            print(runs[-1], end="")
