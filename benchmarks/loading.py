"""Load rates, from files to the first answer, beside the two usual recipes. WORK must be a new folder.

python benchmarks/loading.py DUMP WORK [--bulk-only]

DUMP holds PKUBASE's three files. The recipes are timed on the start of the dump in an empty database, which flatters
them: they slow down as it fills.
"""

import itertools
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import py2neo
from common import load_pkubase, peak_memory, seconds

import graphqa
from graphqa.loaders import read_triples
from graphqa.server.folder import Folder

QUESTION = "姚明的妻子是谁？"
UNWIND = """UNWIND $rows AS row MERGE (s:Entity {name: row[0]}) MERGE (o:Entity {name: row[2]})
            MERGE (s)-[:FACT {name: row[1]}]->(o)"""


def first_answer(kb: graphqa.KB, dump: Path, label: str) -> float:
    started = time.perf_counter()
    with peak_memory() as peak:
        rows = load_pkubase(kb, dump)
        kb.ask(QUESTION)
    taken = time.perf_counter() - started
    print(f"{label}: {rows:,} rows in {taken:.0f} s, {rows / taken:,.0f} a second, {peak[0] / 1e9:.1f} GB", flush=True)
    return rows / taken


def add_time(kb: graphqa.KB) -> float:
    """The median of five additions of 1,000 triples, a tenth of them to a well-known entity."""
    rounds = [
        [(f"新实体{r}-{n}", f"新关系{n % 20}", f"新值{r}-{n}" if n % 10 else "北京大学") for n in range(1000)]
        for r in range(8)
    ]
    return sorted([seconds(partial(kb.add, triples)) for triples in rounds][3:])[2]


def recipes(dump: Path, folder: Folder) -> Iterator[tuple[str, float]]:
    rows = (triple[:3] for triple in read_triples(dump / "pkubase-triples.txt"))
    with graphqa.connect(folder.home) as kb:
        kb.driver.execute_query("CREATE CONSTRAINT FOR (n:Entity) REQUIRE n.name IS UNIQUE")

        def unwind(batches: int) -> None:
            for _ in range(batches):
                kb.driver.execute_query(UNWIND, rows=list(itertools.islice(rows, 10_000)))

        def merge(count: int) -> None:
            for subject, predicate, target in itertools.islice(rows, count):
                ends = py2neo.Node("Entity", name=subject), py2neo.Node("Entity", name=target)
                graph.merge(py2neo.Relationship(ends[0], predicate, ends[1]), "Entity", "name")

        unwind(10)  # warms the JVM
        yield "batched UNWIND … MERGE", 500_000 / seconds(partial(unwind, 50))
        graph = py2neo.Graph(folder.uri, auth=folder.auth)
        merge(1000)
        yield "a MERGE a row through py2neo", 3000 / seconds(partial(merge, 3000))


def main(dump: Path, work: Path, bulk_only: bool) -> None:
    work.mkdir()
    with graphqa.connect(work / "bulk") as kb:
        bulk = first_answer(kb, dump, "bulk load into a folder")
        if bulk_only:
            return
        add_large = add_time(kb)
    rates = dict(recipes(dump, Folder(work / "recipes")))
    for name, rate in rates.items():
        print(f"{name}: {rate:,.0f} a second, and bulk is {bulk / rate:.1f}× that", flush=True)
    with graphqa.connect(work / "small") as kb:
        kb.add([("姚明", "毕业院校", "北京大学")])
        print(f"adding 1,000 triples: {add_large:.2f} s, against {add_time(kb):.2f} s on a small KB", flush=True)
    server = Folder(work / "server")
    with server.joined(), graphqa.connect(server.uri, auth=server.auth) as kb:
        uri = first_answer(kb, dump, "load into a URI")
    print(f"a URI is {uri / max(rates.values()):.1f}× the batched recipe")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), "--bulk-only" in sys.argv)
