"""How fast each format is read, on the same 300,000 generated facts.

python benchmarks/readers.py WORK
"""

import gzip
import json
import sys
import time
from pathlib import Path

import pandas
import pyoxigraph

from graphqa.loaders import Dump

ENTITIES, COLUMNS = 50_000, 6


def write_files(work: Path) -> None:
    table = pandas.DataFrame(
        {f"属性{c}": [f"值{n * c % 9973}号" for n in range(ENTITIES)] for c in range(1, COLUMNS + 1)}
    )
    table.insert(0, "name", [f"实体{n}" for n in range(ENTITIES)])
    triples = table.melt("name").set_axis(["subject", "predicate", "object"], axis=1)
    table.to_csv(work / "table.csv", index=False)
    table.to_excel(work / "table.xlsx", index=False)
    table.to_json(work / "table.jsonl", orient="records", lines=True)
    triples.to_csv(work / "triples.tsv", index=False, sep="\t")
    triples.to_csv(work / "quoted.csv", index=False, quoting=1)
    triples.to_parquet(work / "triples.parquet")
    rows = list(triples.itertuples(index=False))
    lines = {
        "pkubase.txt": '<{}>\t<{}>\t"{}" .\n',
        "nlpcc.kb": "{} ||| {} ||| {}\n",
        "freebase.txt": "www.freebase.com/m/{}\twww.freebase.com/{}\twww.freebase.com/m/{}\n",
        "rdf.nt": '<http://e.org/{}> <http://e.org/{}> "{}" .\n',
    }
    for name, line in lines.items():
        (work / name).write_text("".join(line.format(*row) for row in rows), encoding="utf-8")
    (work / "triples.jsonl").write_text("".join(json.dumps(row._asdict()) + "\n" for row in rows), encoding="utf-8")
    (work / "pkubase.txt.gz").write_bytes(gzip.compress((work / "pkubase.txt").read_bytes()))
    for suffix in ("ttl", "nq", "rdf", "jsonld"):
        pyoxigraph.serialize(pyoxigraph.parse(path=work / "rdf.nt"), work / f"rdf.{suffix}")


def main(work: Path) -> None:
    if not work.exists():
        work.mkdir()
        write_files(work)
    for file in sorted(work.iterdir()):
        started = time.perf_counter()
        count = sum(map(len, Dump(file).batches()))
        print(f"{file.name}: {count / (time.perf_counter() - started):,.0f} facts a second")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
