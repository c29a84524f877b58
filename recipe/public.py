"""Graphs for the public training sets that come with none, or with only the fact that each question asks for.

Each question's entity gets other predicates that occur beside the gold one, so that there is something to rule out.
"""

import json
import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from generated import Facts, Question

from graphqa.loaders import read_triples
from graphqa.loaders.lines import read_lines
from graphqa.text import key_of

Row = tuple[str, str, str, str]  # question, entity, predicate, answer
_FREEBASE = "www.freebase.com"


def chinese(data: Path, counts: tuple[int, int], rng: random.Random) -> tuple[Facts, list[Question]]:
    """KgCLUE's and NLPCC 2016's training questions."""
    kgclue = [
        (row["question"], *row["pattern"][0][:2], row["answers"][0]) for row in _jsonl(data / "kgclue/train.jsonl.gz")
    ]
    lines = [line.rstrip().partition("\t")[2] for _, line in read_lines(data / "nlpcc2016/nlpcc2016.kbqa.train.gz")]
    triples = [[cell.strip() for cell in line.split("|||")] for line in lines[1::4]]
    nlpcc = [(q, t[0], t[1], t[2]) for q, t in zip(lines[::4], triples, strict=True) if len(t) == 3 and all(t) and q]

    predicates_of, values = defaultdict(list), defaultdict(list)
    for subject, predicate, value, *_ in read_triples(data / "kgclue/Knowledge.txt"):
        predicates_of[subject].append(predicate)
        values[predicate].append(value)
    lists = [predicates for predicates in predicates_of.values() if len(predicates) > 3]
    beside = defaultdict(list)
    for predicates in lists:
        for predicate in predicates:
            beside[predicate].append(predicates)
    rows = rng.sample(kgclue, counts[0]) + rng.sample(nlpcc, counts[1])
    return _pad(rows, lambda gold: rng.choice(beside.get(gold) or lists), lambda p: rng.choice(values[p]), rng)


def english(data: Path, count: int, rng: random.Random) -> tuple[Facts, list[Question]]:
    """SimpleQuestions' training questions. A relation counts for less the more questions it has."""
    by_relation = defaultdict(list)
    for row in _jsonl(data / "simplequestions/train.jsonl.gz"):
        if (key := key_of(row["mention"] or "")) and key in (key_of(row["question"]) or ""):
            by_relation[_FREEBASE + row["relation"]].append(row)
    weighed = [
        (rng.random() * len(rows) ** 0.6, (row["question"], row["mention"], relation))
        for relation, rows in by_relation.items()
        for row in rows
    ]
    by_prefix = defaultdict(list)
    for _, (_, _, relation) in weighed:
        for depth in (0, 2, 3):
            by_prefix[tuple(relation.split("/")[:depth])].append(relation)

    def rivals(gold: str) -> list[str]:
        pools = [by_prefix[tuple(gold.split("/")[:depth])] for depth in (3, 2, 0)]
        return [relation for pool, size in zip(pools, (8, 4, 3), strict=True) for relation in rng.choices(pool, k=size)]

    def value(relation: str) -> str:
        return f"{_FREEBASE}/m/{relation.rpartition('/')[2]}{rng.randrange(300)}"

    rows = [(*row, value(row[2])) for _, row in sorted(weighed)[:count]]
    return _pad(rows, rivals, value, rng)


def _pad(
    rows: list[Row], rivals: Callable[[str], list[str]], value: Callable[[str], str], rng: random.Random
) -> tuple[Facts, list[Question]]:
    known: dict[tuple[str, str], set[str]] = defaultdict(set)
    for _, entity, predicate, answer in rows:
        known[entity, predicate].add(answer)
    for _, entity, gold, _ in rows:
        others = sorted(set(rivals(gold)))
        for predicate in rng.sample(others, min(len(others), rng.randint(2, 14))):
            known.setdefault((entity, predicate), {value(predicate)})
    questions = [
        {"question": question, "answers": sorted(known[entity, predicate]), "pattern": [[entity, predicate, "?x"]]}
        for question, entity, predicate, _ in rows
    ]
    return [(*key, answer) for key, answers in known.items() for answer in sorted(answers)], questions


def _jsonl(path: Path) -> list[Question]:
    return [json.loads(line) for _, line in read_lines(path)]
