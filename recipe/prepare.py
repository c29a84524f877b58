"""Make the KBs, question files and recipe that the shipped model was trained from.

python recipe/prepare.py DATA WORK
graphqa train WORK/shipped.toml --out MODEL
"""

import csv
import json
import random
import shutil
import sys
from pathlib import Path

import contrasts
import public
from generated import Facts, Question, generate

import graphqa


def main(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    shutil.copy(Path(__file__).with_name("shipped.toml"), work)

    ccks = data / "ccks2019"
    shutil.copyfile(ccks / "train.txt", work / "ccks2019.txt")
    shutil.copyfile(ccks / "valid.txt", work / "ccks2019-dev.txt")
    types, aliases = ccks / "pkubase-types.txt", ccks / "pkubase-mention2ent.txt"
    _load(work / "ccks2019", ccks / "pkubase-triples.txt", types=types, aliases=aliases)

    freebase = data / "fb15k237"
    shutil.copyfile(freebase / "train.jsonl.gz", work / "fb15k237.jsonl.gz")
    shutil.copyfile(freebase / "dev.jsonl.gz", work / "fb15k237-dev.jsonl.gz")
    _load(work / "fb15k237", freebase / "freebase-FB15k237.txt.gz", aliases=freebase / "names.txt.gz")

    _write(work, "kgclue-nlpcc", *public.chinese(data, (13_000, 6_000), random.Random(1)))
    _write(work, "simplequestions", *public.english(data, 12_000, random.Random(2)))

    rng, taken = random.Random(3), set[str]()
    facts, questions = generate(24_000, False, rng, taken)
    held_out_facts, held_out = generate(1_000, True, rng, taken)
    _write_questions(work / "generated-dev.jsonl", held_out)
    _write(work, "generated", facts + held_out_facts, questions)

    rng, taken = random.Random(4), set[str]()
    directed, numbered = contrasts.directions(8_000, rng, taken), contrasts.numbered(900, rng, taken)
    _write(work, "contrasts", directed[0] + numbered[0], directed[1] + numbered[1])


def _write(work: Path, name: str, facts: Facts, questions: list[Question]) -> None:
    _write_questions(work / f"{name}.jsonl", questions)
    with (work / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(facts)
    _load(work / name, work / f"{name}.csv")


def _write_questions(path: Path, questions: list[Question]) -> None:
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in questions), encoding="utf-8")


def _load(folder: Path, triples: Path, types: Path | None = None, aliases: Path | None = None) -> None:
    with graphqa.connect(folder) as kb:
        if not kb.counts().triples:
            kb.load(triples, types=types, aliases=aliases)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
